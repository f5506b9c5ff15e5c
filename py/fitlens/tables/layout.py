"""Find the table in the first rows of a file: its names, its units, and where the data begin."""

import re
from collections import Counter
from itertools import islice, pairwise
from operator import sub, truediv
from typing import NamedTuple

from fitlens.tables.cells import UNIT, is_value, tidy
from fitlens.tables.record import TableError
from fitlens.tables.survey import NAME, Row, Survey, is_blank, is_comment, is_rule

_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|in (.+)|<.*>|\d+[sdn]")  # and column types
_PLAINLY_A_UNIT = re.compile(rf"[°%].?|(?:{UNIT.pattern})/.+")
_MORE_OFTEN_A_NAME = re.compile(r"(?i)year|month|week|day|hour|count|cell|point|unit|degree")
_YEAR = re.compile(r"(1[89]|2[01])\d\d(\.0)?")


class Layout(NamedTuple):
    """Where the names, the units and the data are."""

    names: list[str]  # as written: they may be blank or repeated
    units: list[str]
    value_columns: list[int]  # those that hold numbers, dates or times
    text_columns: list[int]
    header: int | None  # the index of the row of names
    heading: list[int]  # that and any other rows that gave names or units
    start: int  # the index of the first row of data
    doubtful: bool = False  # the header might be data
    shifted: bool = False  # the header has no name for the first column


def runs_across(rows: list[Row]) -> bool:
    """Whether these are a row of x and a row of y, as textbooks print them."""
    filled = list(islice((row for row in rows if not is_blank(row) and not is_rule(row)), 3))
    values = [[is_value(cell) for cell in row if cell.strip()] for row in filled]
    if len(values) != 2 or values[0] != values[1]:
        return False
    return all(values[0][1:]) and len(values[0]) >= (5 if values[0][0] else 4)


def with_names_apart(rows: list[Row], written: list[str], separator: str) -> list[Row]:
    """Names may be parted otherwise than the values under them: by commas, or by one space."""
    survey = Survey(rows, None, separator)
    above = survey.filled[: survey.filled.index(survey.run[0])] if survey.value_columns else []
    for i in reversed(above[-3:]):
        if survey.values(i) or not (survey.spaced or len(rows[i]) == 1):
            break
        text = " ".join(rows[i]).lstrip("#%!/ ")
        by_commas, by_spaces = re.split(r"\s*[,;]\s*", text.rstrip(",;")), NAME.findall(text)
        # A header that begins past the first column leaves it unnamed, as pandas does.
        first_cell = re.match(r"\s*\S*", written[survey.run[0]])
        indented = first_cell and written[i][: first_cell.end()].isspace()
        if len(by_commas) == survey.width > 1 and all(
            0 < len(NAME.findall(n)) < 3 for n in by_commas
        ):
            return [*rows[:i], by_commas, *rows[i + 1 :]]
        marked = rows[i][0].startswith("%") and i == above[-1] and len(rows[i]) != survey.width
        if len(survey.labels(i)) == survey.width and not _is_units(survey, i):
            break
        if (
            len(by_spaces) == survey.width
            and (marked or 1 < len(rows[i]) < survey.width)
            and not indented
        ):
            return [*rows[:i], by_spaces, *rows[i + 1 :]]
    return rows


def find_layout(
    rows: list[Row], header: int | None, headless: bool, separator: str, edition: int
) -> Layout:
    """Lay out `rows`. The user may have named the `header` row, or said that there is none."""
    survey = Survey(rows, header, separator)
    if not survey.filled:
        raise TableError("There are no data: the file or text is empty.")
    if header is not None:
        below = survey.following(header)
        units = below if below is not None and _is_units(survey, below) else None
        return _headed(survey, header, units, [], chosen=True)
    labels = [] if headless else _label_rows(survey, edition)
    if not labels and not headless and (resplit := _with_names_split(survey)):
        survey, labels = resplit, _label_rows(resplit, edition)
    if not labels:
        blank = [""] * survey.width
        columns = survey.value_columns, survey.text_columns
        return Layout(blank, blank, *columns, None, [], _first_of_data(survey))
    units = next((i for i in labels[1:] if _is_units(survey, i)), None)
    named = [i for i in labels if units is None or i < units]
    header = next((i for i in reversed(named) if survey.covers(i)), named[-1])
    neighbours = [i for i in labels if abs(i - header) == 1 and i != units]
    if survey.spaced and edition > 1:  # A short row does not say which columns it is over.
        neighbours = [i for i in neighbours if len(survey.labels(i)) == survey.width or i > header]
    return _headed(survey, header, units, neighbours, chosen=False)


def _headed(
    survey: Survey, header: int, units_at: int | None, neighbours: list[int], chosen: bool
) -> Layout:
    names = survey.labels(header)
    unnamed = _unnamed_column(survey, names)
    width = max(survey.width, *(at + 1 for at, name in enumerate(names) if name), 1)
    if unnamed is None and not chosen and _commas_split_numbers(survey, names):
        width = len(names)

    def aligned(i: int) -> list[str]:
        labels = survey.labels(i)
        if unnamed is not None and len(labels) < width:
            labels.insert(unnamed, "")
        return (labels + [""] * width)[:width]

    names, heading = aligned(header), [header]
    for i in neighbours:
        if (merged := _merged(names, aligned(i), above=i < header)) != names:
            names = merged
            heading.append(i)
    units = [""] * width
    # Between spaces, a short row of units does not say which columns have none.
    fewest = width - (unnamed is not None) if survey.spaced else 0
    if units_at is not None and len(survey.labels(units_at)) >= fewest:
        units = list(map(_unit, aligned(units_at)))
        heading.append(units_at)
    start = max(*heading, units_at or 0) + 1
    if survey.following(start - 1) == start and survey.words(start) >= max(2, survey.values(start)):
        start += 1  # one more row about the columns, such as their types
    return Layout(
        names,
        units,
        [at for at in survey.value_columns if at < width],
        [at for at in survey.text_columns if at < width],
        header,
        heading,
        start,
        doubtful=not chosen
        and survey.values(header) >= max(1, survey.words(header))
        and not _is_years(survey, header),
        shifted=unnamed == 0,
    )


def _label_rows(survey: Survey, edition: int) -> list[int]:
    """The rows of labels that stand together above the data."""
    if not survey.value_columns:
        return [next(i for i in survey.filled if len(survey.rows[i]) == survey.width)]
    last = next((i for i in survey.above_run() if _names_columns(survey, i)), None)
    first = _first_of_data(survey) if last is None else survey.following(last)
    for i in (first, survey.run[0]):
        if i is not None and _has_numeric_names(survey, i, last is not None and i == first):
            last = i
            break
    if last is None and edition > 1:
        last = _odd_first_row(survey)
    if last is None:
        return []
    labels = [survey.rows.index(survey.rows[last])]  # it may have come again on each page
    after = survey.following(labels[0])
    while len(labels) < 4 and (before := survey.previous(labels[0])) is not None:
        apart = before < labels[0] - 1 and not _is_units(survey, labels[0])
        if apart or survey.fits(before):
            break
        labels.insert(0, before)
    if after is not None:
        partial = not survey.values(after) and not survey.covers(after)
        labels += [after] if partial or _is_units(survey, after) else []
    return labels


def _with_names_split(survey: Survey) -> Survey | None:
    """Right-aligned columns leave only one space before a name that is wider than its numbers."""
    i = survey.previous(survey.run[0])
    if survey.separator != "  " or i != survey.run[0] - 1 or i is None or survey.values(i):
        return None
    words = " ".join(survey.rows[i]).split()
    resplit = Survey([*survey.rows[:i], words, *survey.rows[i + 1 :]], None, survey.separator)
    fitting = len(words) == survey.width or _unnamed_column(resplit, words) is not None
    return resplit if fitting and not is_comment(words) else None


def _first_of_data(survey: Survey) -> int:
    def is_data(i: int) -> bool:
        whole = len(survey.rows[i]) == survey.width and survey.values(i) >= max(1, survey.words(i))
        sole_first = whole and i == 0 and survey.run[0] == 1
        return survey.fits(i) or survey.nearly_fits(i) or sole_first

    return min(filter(is_data, survey.above_run()), default=survey.run[0])


def _names_columns(survey: Survey, i: int) -> bool:
    if survey.words(i) <= survey.values(i) or not survey.covers(i):
        return False
    after = survey.following(i)
    if after is not None and is_comment(survey.rows[i]) and is_comment(survey.rows[after]):
        return False
    # Between spaces, only their count says that words are names and not a sentence.
    counts = (survey.width, survey.width - (not is_comment(survey.rows[i])))
    if survey.spaced and len(survey.labels(i)) not in counts:
        return False
    # Words in the midst of data are a remark, unless the names themselves come again.
    return i == 0 or not survey.fits(i - 1) or survey.rows[i] in survey.rows[:i]


def _has_numeric_names(survey: Survey, i: int, under_names: bool) -> bool:
    """Whether a row that looks like data is a header: "Country,1990,2015" or "Time,1,2,3"."""
    rest = [j for j in survey.run if j > i][:20]
    if not rest or not survey.covers(i):
        return False
    labels = survey.labels(i)
    places = [at for at in survey.value_columns if at < len(labels) and is_value(labels[at])]
    below = [survey.rows[j][at] for j in rest for at in places if at < len(survey.rows[j])]
    if _is_years(survey, i):
        return 3 * sum(bool(_YEAR.fullmatch(cell.strip())) for cell in below) < len(below)
    if under_names:
        return False
    if survey.words(i):
        enough = len(labels) >= survey.width - 1
        return enough and not survey.nearly_fits(i) and not any(map(survey.words, rest))
    if len(labels) > 2 and labels == ["", *map(str, range(len(labels) - 1))]:
        return True  # as pandas numbers its columns
    # Under a first name: "5 min", dates, or 10, 20, 30 over bare or fractional numbers.
    own = [labels[at] for at in places]
    if len(own) < 2 or 0 not in survey.text_columns:
        return False
    if all(re.search(r"[a-z/]|\d-\d", label) for label in own):
        return not any(re.search(r"[a-z/]|\d-\d", cell) for cell in below)
    whole = [int(label) for label in own if re.fullmatch(r"\d{1,9}", label)]
    evenly_spaced = len(whole) == len(own) > 2 and len({b - a for a, b in pairwise(whole)}) == 1
    return evenly_spaced and whole[0] < whole[1] and any("." in cell for cell in below)


def _odd_first_row(survey: Survey) -> int | None:
    """The first whole row, if it is names although most of it looks like values."""
    whole = [i for i in survey.run if len(survey.rows[i]) == survey.width][:20]
    if len(whole) < 3 or _first_of_data(survey) < survey.run[0] or whole[0] > survey.run[0] + 2:
        return None
    if survey.words(whole[0]):  # "Year Glob -90N", under the upper half of its names
        return whole[0] if _has_numeric_names(survey, whole[0], under_names=False) else None
    if survey.text_columns != [0] or len(survey.value_columns) < 2:
        return None
    try:
        cells = [
            [survey.rows[i][at].replace(",", ".") for at in survey.value_columns] for i in whole
        ]
        own, *below = (list(map(float, row)) for row in cells)
    except ValueError:
        return None
    # Settings such as "h (cm), 10, 20, 30" rise, and differ from the data in two ways of three.
    steps, ratios = (
        {round(f(b, a), 9) for a, b in pairwise(own) if a or f is sub} for f in (sub, truediv)
    )
    regular = len(own) > 2 and (len(steps) == 1 or (own[0] > 0 and len(ratios) == 1))
    far = all(
        not 2 * min(column) - max(column) <= value <= 2 * max(column) - min(column)
        for value, *column in zip(own, *below, strict=True)
    )
    label, *labels = (re.sub(r"\d+", "0", survey.rows[i][0]) for i in whole)
    unlike = label not in labels and (len(set(labels)) == 1 or label.endswith((")", "]")))
    return whole[0] if min(steps) > 0 and regular + far + unlike >= 2 else None


def _is_years(survey: Survey, i: int) -> bool:
    labels, kinds = survey.labels(i), survey.kinds[i]
    years = [label for label, kind in zip(labels, kinds, strict=False) if kind == "number"]
    return len(set(years)) > 1 and all(map(_YEAR.fullmatch, years))


def _is_units(survey: Survey, i: int) -> bool:
    before = survey.previous(i)
    labels = [label for label in survey.labels(i) if label not in ("", "-", "#")]
    if before is None or not labels or not survey.covers(before):
        return False
    if survey.values(before) and not _is_years(survey, before) and survey.words(before) < 2:
        return False
    if survey.words(i) and all(label[0] in "([" and label[-1] in ")]" for label in labels):
        return True  # although (1/s) and (1000 kg) look like an accountant's negatives
    if all(re.fullmatch(r"\d+[sdn]", label) for label in labels) and survey.words(i):
        return True  # the widths and types of a USGS file, although 5s looks like seconds
    if survey.values(i) > 1:
        return False
    plain = sum(bool(_PLAINLY_A_UNIT.fullmatch(label)) for label in labels)
    units = sum(
        bool(_BRACKETED.fullmatch(label) or UNIT.fullmatch(label))
        for label in labels
        if not _MORE_OFTEN_A_NAME.fullmatch(label)
    )
    if survey.values(i):  # "1" is a unit too, but "5,m" is data
        return units > 1 and units >= len(labels) - 1 and survey.words(i) > 1
    if 2 * units > len(labels):
        return survey.words(i) > 0
    return 2 * plain >= len(labels) or (units > 1 and 3 * units >= len(labels) and plain > 0)


def _unnamed_column(survey: Survey, names: list[str]) -> int | None:
    """Which column a header that is one name short leaves out, if not the last."""
    rows = [survey.rows[i] for i in survey.run]
    if len(names) != survey.width - 1 or len(names) < 2 or not all(names):
        return None
    if any(len(row) != survey.width or not row[-1].strip() for row in rows):
        return None
    if survey.spaced and survey.kinds[survey.run[0]][:2] == ["date", "time"]:
        return 1
    # R writes no name over its row names.
    first = [row[0].strip() for row in rows]
    if all(re.fullmatch(r"\d{1,9}", cell) for cell in first):
        counting = int(first[0]) < 10 and all(int(a) < int(b) for a, b in pairwise(first))
        plausible = survey.spaced or survey.width - 1 in survey.value_columns
        return 0 if counting and plausible else None
    return 0 if 0 in survey.text_columns and len(set(first)) == len(first) else None


def _commas_split_numbers(survey: Survey, names: list[str]) -> bool:
    """Whether rows have more cells than names because 1,200 or 2,5 was not put in quotes."""
    if survey.separator != "," or not 2 <= len(names) < survey.width:
        return False
    rows = [survey.rows[i] for i in survey.run if len(survey.rows[i]) > len(names)]
    return all(re.fullmatch(r"\d+|\d{3}\.\d\d", row[-1]) for row in rows)


def _unit(label: str) -> str:
    match = _BRACKETED.fullmatch(tidy(label))
    unit = "".join(match.groups("")).strip() if match else label
    return "" if unit.lower() in ("-", "#", "unit", "units") else unit


def _merged(names: list[str], others: list[str], above: bool) -> list[str]:
    """Complete blank or repeated names from the row above or below."""
    if not above:
        return [name or other for name, other in zip(names, others, strict=True)]
    if not any(others[1:]):  # a title
        return names
    counts, group, merged = Counter(names), "", []
    for name, other in zip(names, others, strict=True):
        group = other or group  # a merged cell's text is in its first column
        merged.append(f"{group} {name}".strip() if name and counts[name] > 1 else name or other)
    return merged
