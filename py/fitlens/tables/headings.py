"""Whether a row above the data is names that look like values, or units."""

import re
from itertools import pairwise
from operator import sub, truediv

from fitlens.tables.cells import UNIT, is_value, tidy
from fitlens.tables.survey import Survey

# A unit, as (m), [m] or "in m"; or a column's type, as <dbl> or USGS's 5s.
_BRACKETED = re.compile(r"\((.*)\)|\[(.*)\]|in (.+)|<.*>|\d+[sdn]")
_PLAINLY_A_UNIT = re.compile(rf"[°%].?|(?:{UNIT.pattern})/.+")
_MORE_OFTEN_A_NAME = re.compile(r"(?i)year|month|week|day|hour|count|cell|point|unit|degree")
# Such a row stands apart from the rest just as a row of settings does.
_CONTROL = re.compile(r"(?i)[ck]ontrol\w{0,2}|ctrl|blank|baseline|placebo|vehicle|untreated")
_AFTER_NUMBER = re.compile(r"[^-+.\deE].*")
_YEAR = re.compile(r"(1[89]|2[01])\d\d(\.0)?")


def has_numeric_names(survey: Survey, i: int, under_names: bool) -> bool:
    """Whether a row that looks like data is a header: "Country,1990,2015" or "Time,1,2,3"."""
    rest = [j for j in survey.run if j > i][:20]
    if not rest or not survey.covers(i):
        return False
    labels = survey.labels(i)
    places = [at for at in survey.value_columns if at < len(labels) and is_value(labels[at])]
    below = [survey.rows[j][at] for j in rest for at in places if at < len(survey.rows[j])]
    if is_years(survey, i):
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


def odd_first_row(survey: Survey) -> int | None:
    """The first whole row, if it is names although most of it looks like values."""
    whole = [i for i in survey.run if len(survey.rows[i]) == survey.width][:20]
    if len(whole) < 3 or first_of_data(survey) < survey.run[0] or whole[0] > survey.run[0] + 2:
        return None
    if survey.words(whole[0]):  # "Year Glob -90N", under the upper half of its names
        return whole[0] if has_numeric_names(survey, whole[0], under_names=False) else None
    blank_corner = [i for i in whole if survey.kinds[i][0] == "empty"] == whole[:1]
    counts = survey.labels(whole[0]) == list(map(str, range(survey.width)))  # as pandas does
    places = [at for at in survey.value_columns if at or counts]
    has_corner = survey.text_columns == [0] or (
        (blank_corner or counts) and not survey.text_columns
    )
    if not has_corner or len(places) < 2 or _CONTROL.fullmatch(survey.labels(whole[0])[0]):
        return None
    cells = [[survey.rows[i][at].replace(",", ".").strip() for at in places] for i in whole]
    try:
        own, *below = ([float(_AFTER_NUMBER.sub("", cell)) for cell in row] for row in cells)
    except ValueError:
        return None
    # Settings such as "h (cm), 10, 20, 30" rise, and differ from the data in two ways of four.
    steps, ratios = (
        {round(f(b, a), 9) for a, b in pairwise(own) if a or f is sub} for f in (sub, truediv)
    )
    regular = len(own) > 2 and (len(steps) == 1 or (own[0] > 0 and len(ratios) == 1))
    far = all(
        not 2 * min(column) - max(column) <= value <= 2 * max(column) - min(column)
        for value, *column in zip(own, *below, strict=True)
    )
    styles = ([re.sub(r"[-\d]", "", cell) for cell in row] for row in cells)
    styled = all(style not in column for style, *column in zip(*styles, strict=True))
    label, *labels = (re.sub(r"\d+|^[A-Z]$", "0", survey.rows[i][0]) for i in whole)
    unlike = label not in labels and (len(set(labels)) == 1 or label.endswith((")", "]")))
    signs = regular + far + styled + (blank_corner or (unlike and not counts))
    signs -= label in labels and bool(survey.text_columns)  # S0 above S1 and S2 is one of them.
    return whole[0] if min(steps) > 0 and signs >= 2 else None


def is_years(survey: Survey, i: int) -> bool:
    """Whether the row's numbers are different years."""
    labels, kinds = survey.labels(i), survey.kinds[i]
    years = [label for label, kind in zip(labels, kinds, strict=False) if kind == "number"]
    return len(set(years)) > 1 and all(map(_YEAR.fullmatch, years))


def is_units(survey: Survey, i: int) -> bool:
    """Whether the row gives the units of the names above it."""
    before = survey.previous(i)
    labels = [label for label in survey.labels(i) if label not in ("", "-", "#")]
    if before is None or not labels or not survey.covers(before):
        return False
    if survey.values(before) and not is_years(survey, before) and survey.words(before) < 2:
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


def first_of_data(survey: Survey) -> int:
    """The first row that looks like the data."""

    def is_data(i: int) -> bool:
        whole = len(survey.rows[i]) == survey.width and survey.values(i) >= max(1, survey.words(i))
        sole_first = whole and i == 0 and survey.run[0] == 1
        return survey.fits(i) or survey.nearly_fits(i) or sole_first

    return min(filter(is_data, survey.above_run()), default=survey.run[0])


def bare_unit(label: str) -> str:
    """A label from a row of units, without its brackets."""
    match = _BRACKETED.fullmatch(tidy(label))
    unit = "".join(match.groups("")).strip() if match else label
    return "" if unit.lower() in ("-", "#", "unit", "units") else unit
