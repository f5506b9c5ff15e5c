"""Which two columns to plot first: those that measure something, in the order of the file."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from fitlens.numerics import median, quiet
from fitlens.tables.record import Array, Kind

# Names that label rows and measure nothing. "Column 1" is what a blank name becomes.
_COUNTER = (
    r"(?i)column \d+|unnamed.*|\W*|\.\.\.\d+|№|n[or°º]|i|idx|index|num(ber|mer|ero)?|order"
    r"|(row|line|obs|observation|case|record|serial|sample|subject|student|patient|participant"
    r"|item|entry|point|person|respondent|family|household|subj|run|trial|plot|tree|mouse"
    r"|animal|specimen|account|invoice|ticket|individual|employee|customer|player|proband"
    r"|replicate|rep|station)[ _.]*(names?|labels?|index)?"
    r"|.*[ _.](no|nr|#)|(?-i:.*[a-z]No)|s[lr]?\W*no"
    r"|(?!atomic|day|week|cycle|mode|harmonic|wave|reynolds).*(number|nummer)"
)
_IDENTIFIER = (
    r"(?i:id[ _].*|(.*[ _.])?(id|identifier|key|code|zip|fips|phone|sku|isbn)"
    r"|(row|user|p|pt|u|object|geo|customer|patient|student|subject)id|(zip|post)code|seqn|mrn)"
    r"|.*[a-z]I[Dd]|[A-Z]ID"
)
_UNCERTAINTY = (
    r"(?i)(^|[\W_]|^[xy])(err|error|sd|se|sem|st(d|dev|derr)|sigma|ci|unc|uncert\w*|rsd|moe"
    r"|fehler|unsicherheit|incert\w+)($|[\W_])"
    r"|err(or)?\b|(?-i:[a-z](Unc|SD|SE)\b)|±|\+/?-|σ|standard dev"
)
_MARKED = r"(?:delta|err|sig|[dδeus])[_ (]?(\w+)\)?"
_SUBMITTED = (
    r"(?i)time ?stamp|(zeit|tijd|tids)st\w+|horodat\w+|marca temporal|carimbo.*|.*submitted.*"
    r"|(start|end|completion|recorded|submission|response|last modified)[ _]?(time|date)"
    r"|(date )?created[ _]?(at|on)?"
)
# The parts of a date, coarsest first, with the values that each can have.
_CALENDAR = [
    (r"(\w+[ _])?year|yr|yy|yyyy|jahr|ann[ée]e|a[ñn]o|column \d+", 1700, 2200),
    (r"yr|yy", 0, 99),
    (r"quarter|qtr", 1, 4),
    (r"(\w+[ _])?month([ _](number|num|no))?|mo|mon|mm|mn|monat|mois|m[eê]s|column \d+", 1, 12),
    (r"week|wk", 0, 53),
    (r"day|dd|dy|doy|tag|jour|d[ií]a", 1, 366),
    (r"hour|hr|hh", 0, 24),
    (r"minute|min|mm|mn", 0, 59),
]


def opening_pair(columns: Mapping[str, Array], kinds: Mapping[str, Kind]) -> tuple[str, str]:
    """The x and y among two or more columns that vary."""
    known = {name: values[~np.isnan(values)] for name, values in columns.items()}
    fullest = max(map(len, known.values()))
    calendar, restated = _calendar(known, kinds)
    uncertainties = set(_uncertainties(known))

    def unsuitability(name: str) -> tuple[bool, ...]:
        """Worst first. With nothing else to plot against, 1, 2, 3… is x after all."""
        values = known[name]
        return (
            len(values) <= fullest * (0.5 if len(values) < 10 else 0.2),
            name in uncertainties,
            name in restated,
            _labels_the_rows(name, values, kinds[name]),
        )

    ranked = sorted(known, key=unsuitability)
    filled = [name for name in reversed(ranked) if not unsuitability(name)[0]]
    named = {re.sub(r"[ _-]?(data|values?|axis)$", "", _bare(name)): name for name in filled}
    on_axes = [named[axis] for axis in "xy" if axis in named]
    pair = [*on_axes, *(name for name in ranked if name not in on_axes)][:2]
    x, y = (name for name in known if name in pair)
    if on_axes:
        return (y, x) if named.get("y") == x or named.get("x") == y else (x, y)
    return (y, x) if y == calendar and kinds[y] == "date" else (x, y)


def _bare(name: str) -> str:
    """A name without its unit or capitals."""
    return re.sub(r"^[%#] |\s*[(\[].*[)\]]$| / .*", "", name).lower()


def _is_whole(values: Array) -> bool:
    return bool((values == np.floor(values)).all())


def _uncertainties(names: Iterable[str]) -> Iterator[str]:
    """Names like v_err or SD after some other, dv beside v, or dL (m) beside Length (m)."""
    parts = {name: name.lower().replace("（", "(").partition(" (") for name in names}
    measured = {(stem[:1], unit) for stem, _, unit in parts.values() if unit}
    stems = set(map(_bare, parts))
    for place, (name, (stem, _, unit)) in enumerate(parts.items()):
        marked = re.fullmatch(_MARKED, stem.strip())
        is_marked = marked and (marked[1] in stems or (marked[1], unit) in measured)
        if is_marked or (place and re.search(_UNCERTAINTY, name)):
            yield name


def _counts_within(years: Array, parts: Array) -> bool:
    """Whether these run on as years and their months do, whatever they are called."""
    if len(years) != len(parts) or years.min() < 1700 or years.max() > 2200 or parts.max() > 53:
        return False
    steps = np.diff(parts)[np.diff(years) == 0]
    return 2 * len(steps) > len(years) and bool((steps == 1).all()) and _is_whole(parts)


@quiet
def _calendar(columns: dict[str, Array], kinds: Mapping[str, Kind]) -> tuple[str, set[str]]:
    """The first column that gives the date, and later ones that only repeat or refine it."""
    first, restated, previous = "", set[str](), ""
    for name, values in columns.items():
        parts = (
            low <= values.min() and values.max() <= high and _is_whole(values)
            for names, low, high in _CALENDAR
            if re.fullmatch(names, _bare(name))
            if low > 1000 or not name.startswith("Column") or previous == first != ""
        )
        is_time_of_day = kinds[name] == "time" and kinds.get(previous) == "date"
        if previous and _counts_within(columns[previous], values):
            restated |= {previous, name}
            first = first or previous
        elif kinds[name] == "date" or is_time_of_day or any(parts):
            restated.add(name)
            first = first or name
        elif first and len(values) == len(year := columns[first]) and year.min() > 1000:
            restated |= {name} if (abs(values - year) <= 1).all() else set()  # as 1990.875 does
        previous = name
    # In day, month, year it is the year that runs on.
    years = (name for name in columns if name in restated and columns[name].min() >= 1700)
    first = first if first and kinds[first] == "date" else next(years, first)
    return first, restated - {first}


@quiet
def _labels_the_rows(name: str, values: Array, kind: Kind) -> bool:
    if kind == "date" and re.fullmatch(_SUBMITTED, name):
        # People fill in a form when they please, but a logger keeps time.
        steps = np.diff(values)
        return bool((abs(steps - median(steps)) <= 0.2 * abs(median(steps))).mean() < 0.7)
    word = name.strip("'").rstrip(".:")
    identifies, counts = re.fullmatch(_IDENTIFIER, word), re.fullmatch(_COUNTER, word)
    if kind != "number" or not (identifies or counts) or values.min() < 0 or not _is_whole(values):
        return False
    # A few gaps are rows that were filtered out, and repeats are rows of one subject.
    steps = np.diff(values)
    is_named = word[:1].isalpha() and not name.startswith("Column")
    rising = (is_named or values[0] <= 9) and (steps >= 0).all()
    counting = rising and (steps[steps > 0] == 1).mean() >= 0.6
    low, high = values.min(), values.max()
    is_serial = (
        is_named and (low >= max(1000, high / 2) or low >= max(1e5, high / 10)) and steps.all()
    )
    return bool(identifies or is_serial or (counting and (is_named or steps.all())))
