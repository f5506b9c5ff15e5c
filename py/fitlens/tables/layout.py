"""Find the table in the first rows of a file: its names, its units, and where the data begin."""

import re
from collections import Counter
from itertools import islice, pairwise
from typing import NamedTuple

from fitlens.tables.cells import is_value
from fitlens.tables.headings import (
    bare_unit,
    first_of_data,
    has_numeric_names,
    is_units,
    is_years,
    odd_first_row,
)
from fitlens.tables.record import TableError
from fitlens.tables.survey import NAME, Row, Survey, is_blank, is_comment, is_rule

_MARKS = "#%!/;*@- "  # that can begin a comment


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


def with_names_apart(survey: Survey, written: list[str]) -> list[Row]:
    """Names may follow any comment mark, and be parted otherwise than the values under them."""
    rows = survey.rows.copy()
    above = survey.filled[: survey.filled.index(survey.run[0])] if survey.value_columns else []
    while above and is_comment(rows[above[-1]]) and not re.search(r"[^\W_]", written[above[-1]]):
        rows[above.pop()] = []  # an empty comment, or a line ruled in one
    for i in reversed(above[-3:]):
        if survey.values(i) or not (survey.spaced or len(rows[i]) == 1):
            break
        text = " ".join(rows[i]).lstrip(_MARKS)
        by_commas, by_spaces = re.split(r"\s*[,;|]\s*", text.rstrip(",;")), NAME.findall(text)
        if len(by_commas) == survey.width > 1 and all(
            0 < len(NAME.findall(n)) < 3 for n in by_commas
        ):
            return [*rows[:i], by_commas, *rows[i + 1 :]]
        if len(survey.labels(i)) == survey.width and not is_units(survey, i):
            break
        # A header that begins past the first column leaves it unnamed, as pandas does.
        first_cell = re.match(r"\s*\S*", written[survey.run[0]])
        indented = first_cell and written[i][: first_cell.end()].isspace()
        marked = rows[i][0].startswith(tuple(_MARKS)) and len(rows[i]) != survey.width
        is_resplit = (marked and i == above[-1]) or 1 < len(rows[i]) < survey.width
        if len(by_spaces) == survey.width and is_resplit and not indented:
            return [*rows[:i], by_spaces, *rows[i + 1 :]]
        by_gaps = re.split(r"\s\s+|\t", written[i].lstrip(_MARKS).strip())
        if i == above[-1] and len(by_spaces) > len(by_gaps) == survey.width > 1:
            return [*rows[:i], by_gaps, *rows[i + 1 :]]
    return rows


def with_numbered_names(survey: Survey) -> list[Row] | None:
    """The rows, if a name spans columns that the next row numbers: Time 1, Time 2, Time 3."""
    i = survey.run[0]
    if not i or survey.values(i - 1) or sum(map(bool, survey.labels(i - 1))) < 2:
        return None
    own, upper = survey.labels(i), survey.labels(i - 1)
    if is_value(own[0]) or (own[0] not in ("", upper[0]) and 0 not in survey.value_columns):
        return None
    spans = [next(filter(None, upper[at::-1]), "") for at in range(len(own))]
    names = list(zip(spans, own, strict=True))
    steps = [
        int(b) - int(a)
        for (span, a), (same, b) in pairwise(names)
        if span == same and re.fullmatch(r"\d{1,9} \d{1,9}", f"{a} {b}")
    ]
    if not steps or min(steps) <= 0 or survey.values(i) > 2 * len(steps):
        return None
    header = [" ".join(dict.fromkeys(filter(None, name))) for name in names]
    return [*survey.rows[: i - 1], [], header, *survey.rows[i + 1 :]]


def with_upper_names(layout: Layout, written: list[str]) -> Layout:
    """Between spaces, a header's upper line is short. Give each word to the name under it."""
    if not layout.header or layout.header - 1 in layout.heading:
        return layout
    lines = written[layout.header - 1 : layout.header + 1]
    upper, lower = (list(NAME.finditer(line)) for line in lines)
    over = [
        "".join(word[0] for word in upper if word.start() < at.end() and at.start() < word.end())
        for at in lower
    ]
    is_aligned = upper and list(filter(None, over)) == [word[0] for word in upper]
    if not is_aligned or len(over) != len(layout.names) or over[0]:
        return layout
    pairs = zip(over, layout.names, strict=True)
    names = [f"{top}{' ' * (name[:1] != '-')}{name}".strip() for top, name in pairs]
    return layout._replace(names=names, heading=[*layout.heading, layout.header - 1])


def find_layout(
    rows: list[Row], header: int | None, headless: bool, separator: str, edition: int
) -> Layout:
    """Lay out `rows`. The user may have named the `header` row, or said that there is none."""
    survey = Survey(rows, header, separator)
    if not survey.filled:
        raise TableError("There are no data: the file or text is empty.")
    if header is not None:
        below = survey.following(header)
        units = below if below is not None and is_units(survey, below) else None
        return _headed(survey, header, units, [], chosen=True)
    labels = [] if headless else _label_rows(survey, edition)
    if not labels and not headless and (resplit := _with_names_split(survey)):
        survey, labels = resplit, _label_rows(resplit, edition)
    if not labels:
        blank = [""] * survey.width
        columns = survey.value_columns, survey.text_columns
        return Layout(blank, blank, *columns, None, [], first_of_data(survey))
    units = next((i for i in labels[1:] if is_units(survey, i)), None)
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
        units = list(map(bare_unit, aligned(units_at)))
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
        and not is_years(survey, header),
        shifted=unnamed == 0,
    )


def _label_rows(survey: Survey, edition: int) -> list[int]:
    """The rows of labels that stand together above the data."""
    if not survey.value_columns:
        return [next(i for i in survey.filled if len(survey.rows[i]) == survey.width)]
    last = next((i for i in survey.above_run() if _names_columns(survey, i)), None)
    first = first_of_data(survey) if last is None else survey.following(last)
    for i in (first, survey.run[0]):
        if i is not None and has_numeric_names(survey, i, last is not None and i == first):
            last = i
            break
    if last is None and edition > 1:
        last = odd_first_row(survey)
    if last is None:
        return []
    labels = [survey.rows.index(survey.rows[last])]  # its first copy, if every page repeats it
    after = survey.following(labels[0])
    while len(labels) < 4 and (before := survey.previous(labels[0])) is not None:
        apart = before < labels[0] - 1 and not is_units(survey, labels[0])
        if apart or survey.fits(before):
            break
        labels.insert(0, before)
    if after is not None:
        partial = not survey.values(after) and not survey.covers(after)
        labels += [after] if partial or is_units(survey, after) else []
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
