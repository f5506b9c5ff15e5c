"""What a single cell looks like.

A cell's *shape* is its text with every digit written as 0, so "$1,234.50" is "$0,000.00". A
column of a million cells has only a few shapes. Each shape is matched once, to a *form* that says
what its digits mean, and then all the cells of that shape are converted together by NumPy.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple
from unicodedata import normalize

# Starts a number that a workbook stored as a number: its point is never a thousands mark.
STORED = "\f"

_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width characters
_TO_ASCII |= dict.fromkeys(map(ord, "−–—‒‐‑"), ord("-")) | {ord("’"): ord("'")}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\ufeff"))
_TIDY = _TO_ASCII | _INVISIBLE
_TO_SHAPE = bytes.maketrans(b"123456789", b"000000000")
_LONGEST_VALUE = 400
_TIMES_TEN = re.compile(r"(?: [x×*·]|[x×*·]) ?10(?:\^([-+−]?\d+)|([⁻⁺]?[⁰¹²³⁴-⁹]+))")

_MISSING = re.compile(
    r"(?i)|n\.?[ad]\.?|#?n/[ad]|-?nan|nat|null|none|nil|missing|unknown|no data|not available"
    r"|k\.a\.|<na>|\\n|[-.*?_]+|…|:"
)
_ERROR = re.compile(r"(?i)#[a-zü/0]+[!?]|#nv|###+|err:0+|[-+]?(inf|infinity|∞)")

CURRENCY = re.compile(
    r"[A-Z]{0,3}[$€£¥₹₩₽₺₪₫₱฿¢]|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|ZAR|Rs\.?|Rp|kr\.?|zł|Kč|Fr\.|円|元"
)
_PREFIXED = r"[pnuµμmcdhkKMG]?(?:[mgslLMAVWJNKTFSB\u03a9\u2126]|Wh|Ah|Hz|Pa|mol|bar|eV|cal|Bq)"
_SYMBOL = r"[°º] ?[CF]?|[%‰℃℉ÅCh]|a\.u\.|AU"
_COUNTED = (
    "degree|sec|second|min|minute|hr|hour|day|week|month|yr|year|lb|mile|meter|metre|gram|liter"
    "|litre|volt|amp|ohm|unit|count|dollar|euro|cell|point|ton|tonne"
)
_WORD = (
    "deg ?[CF]?|celsius|fahrenheit|kelvin|rad|in|inch|inches|ft|feet|yd|mi|oz|gal|kg|cm|km|ha|mph"
    "|kph|mpg|rpm|bpm|ppm|ppb|psi|atm|mmHg|torr|dB|lux|hp|pcs|percent|sq ?ft|sq ?m"
)
_SIMPLE_UNIT = rf"(?:{_PREFIXED}|{_SYMBOL}|(?i:(?:{_COUNTED})s?|{_WORD}))(?:\^?-?\d|⁻?[¹²³])?"
UNIT = re.compile(rf"(?:1?/)?{_SIMPLE_UNIT}(?:[/·*. ]{_SIMPLE_UNIT}){{0,3}}|{CURRENCY.pattern}")

_NUMBER = re.compile(
    rf"(?P<open>[-+(]?) ?(?P<currency>{CURRENCY.pattern})? ?(?P<sign>[-+(]?) ?"
    r"(?P<digits>[.,]?0(?:[0.,' ]*0)?\.?)(?:(?:[eE]|[dD](?=[-+]))(?P<power>[-+]?0{1,3}))?"
    r"(?P<spread> ?(?:±|\+/-) ?[0.,]*0)?"
    r"(?:[.,]-)?(?P<close>[-)]?) ?(?P<unit>[^-)0].*?)??(?P<end>\)?)"
)
_FOOTNOTE = re.compile(r"(?<=[0%])(?: ?(?:[*†‡#]|\[\w{1,3}\]|\([beprEPR]\))| [bepr])+$")
_WITH_POINT = re.compile(r"(?:0*|0{1,3}([,' ])(?:00\1)*(?:000\1)*000)(?:\.(?P<places>0*))?")
_WITH_COMMA = re.compile(r"(?:0*|0{1,3}([.' ])(?:000\1)*000)(?:,(?P<places>0+))?")
_ACCOUNTING_DASH = re.compile(rf"({CURRENCY.pattern}) ?-+|-+ ?({CURRENCY.pattern})")

_MONTH_NAMES = (
    "january januar janvier enero janeiro gennaio januari jänner",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
}
_CLOCK = (
    r"(?P<hour>0{1,4})(?::(?P<minute>00)(?::(?P<second>00))?(?:[.,](?P<fraction>0{1,9}))?"
    r"|(?= ?[ap]\.?m))(?: ?(?P<half>[ap])\.? ?m\.?)?"
)
_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?(?P<side>[-+])(?P<zone_hour>00?):?(?P<zone_minute>00)?)?"
ZONE_NAME = re.compile(r"(?:(?<=:\d\d)|(?<=\d [AP]M)) (?:UTC|[A-Z]{2,3}T)\b(?![-+])")
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
DAY_OF_NO_YEAR = rf"{_MONTH} +\d\d?|\d\d?[- ]{_MONTH}|\d\d?[-/.]\d\d?"
_NO_YEAR = re.compile(rf"(?<![^\0]) *({DAY_OF_NO_YEAR})\.?,? +(?=\d\d?:\d\d)")
_UNPADDED = re.compile(r"(?<=\d:)(?:(?=\d:\d)|(?<=:\d:)(?=\d\b)|(?<=:\d\d:)(?=\d\b))")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_NAME = r"(?P<name>[^\W\d]{3,10})\.?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>0000|00)"
_DATES = [
    re.compile(rf"{_WEEKDAY}{date}(?:(?:t|,? |_| at ){_CLOCK}{_ZONE})?")
    for date in (
        r"(?P<year>0000)[-/.年] ?(?P<month>00?)[-/.月] ?(?P<day>00?)[.日]?",
        rf"(?P<first>00?)(?P<mark>[-/.]) ?(?P<middle>00?)(?P=mark) ?{_YEAR}",
        rf"{_DAY}(?:[-/ ]| de )?{_NAME}(?:[-/ ]|, | de )?{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}(?:[-/ ]|, ?){_YEAR}",
        rf"(?P<year>0000)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
    )
] + [
    re.compile(date)
    for date in (
        rf"{_NAME}(?:[-/ ]|, | ')?{_YEAR}",
        r"(?P<year>0000)[-/m](?P<month>00?)",
        r"(?P<month>00?)[-/](?P<year>0000)",
        r"(?P<year>0000)[- ]?q(?P<quarter>0)",
        r"q(?P<quarter>0)[- ](?P<year>0000)",
        r"(?P<year>0000)(?P<month>00)(?P<day>00)"
        rf"(?:t(?P<hour>00)(?P<minute>00)(?P<second>00)?{_ZONE})?",
        rf"{_WEEKDAY}{_NAME} {_DAY} {_CLOCK}{_ZONE} (?P<year>0000)",
        rf"(?P<minus>-)?(?:(?P<days>0+) days?,? )?{_CLOCK}",
    )
]


class NumberForm(NamedTuple):
    """How the digits of a shape make a number."""

    digits: int  # before any exponent; none in an accountant's "$ -"
    places: dict[str, int]  # decimal places, for each decimal mark that the shape allows
    sign: int = 1
    power: str = ""  # the exponent's shape
    unit: str = ""
    bracketed: bool = False
    spread: bool = False  # whether "± 0.2" follows
    footnote: bool = False  # or a mark such as * or [2]

    @property
    def mark(self) -> str:
        """The decimal mark that gives the most places: the comma, for 1,234."""
        return max(self.places, key=self.places.__getitem__)


class DateForm(NamedTuple):
    """How the digits of a shape make a date, a time, or both."""

    fields: dict[str, slice]  # which of the cell's digits are the year, the hour and so on
    parts: dict[str, str]  # the text of every part that is present

    @property
    def kind(self) -> Literal["date", "time"]:
        """A date has a year, and a time has none."""
        return "date" if "year" in self.fields else "time"


def shapes_of(text: bytes) -> bytes:
    """The text with every digit as 0."""
    return text.translate(_TO_SHAPE)


def respelled(text: str) -> str:
    """The text with ASCII digits, and with 2 × 10³ as 2e3, so that its shape shows its form."""
    if not text.isascii():
        text = re.sub("[０-９]", lambda digit: tidy(digit[0]), text)
    if "^" in text or not text.isascii():
        text = _TIMES_TEN.sub(lambda power: "e" + normalize("NFKC", power[1] or power[2]), text)
    return text


def without_zone_name(text: str) -> str:
    """Local times without their CET or EST, if all have the same. The names give no sure offset."""
    if not ZONE_NAME.search(text, 0, _LONGEST_VALUE):
        return text
    return ZONE_NAME.sub("", text) if len(set(ZONE_NAME.findall(text))) == 1 else text


def with_usual_clock(text: str) -> str:
    """Times without the name of their zone, and with 9:5:0 as 9:05:00."""
    text = without_zone_name(text)
    start = text[:5000]
    is_clock = ":" in start and re.search(r"\d\d:|:\d\d", start)  # and no ratio, such as 1:2:4
    return _UNPADDED.sub("0", text) if is_clock and _UNPADDED.search(start) else text


def with_a_year(text: str) -> str:
    """If a column begins like "Mar 14 10:00", its cells with the year 2000. Otherwise nothing."""

    def dated(day: re.Match[str]) -> str:
        return f"{day[1]}{max(re.findall('[-/. ]', day[1]))}2000 "

    return _NO_YEAR.sub(dated, text) if _NO_YEAR.search(text, 0, _LONGEST_VALUE) else ""


def tidy(text: str) -> str:
    """Plain digits and signs, single spaces, and none at the ends."""
    return " ".join((text if text.isascii() else text.translate(_TIDY)).split())


def category(cell: str) -> str:
    """One of "empty", "missing", "error", "number", "date", "time" and "text"."""
    return shape_category(shapes_of(respelled(cell[: _LONGEST_VALUE + 1]).encode()).decode())


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    return category(cell) in ("number", "date", "time")


@lru_cache(maxsize=4096)
def shape_category(shape: str) -> str:
    """The `category` of all the cells of a shape."""
    text = _tidy_shape(shape)
    if _MISSING.fullmatch(text):
        return "missing" if text else "empty"
    if _ERROR.fullmatch(text):
        return "error"
    if number_form(shape):
        return "number"
    return form.kind if (form := date_form(shape)) else "text"


@lru_cache(maxsize=4096)
def number_form(shape: str) -> NumberForm | None:
    """How a shape is read as a number, if it can be."""
    text = _tidy_shape(shape)
    if dash := _ACCOUNTING_DASH.fullmatch(text):
        return NumberForm(0, {".": 0, ",": 0}, unit=dash[1] or dash[2])
    if len(shape) > _LONGEST_VALUE:
        return None
    bare = _FOOTNOTE.sub("", text)
    if not (match := _NUMBER.fullmatch(bare)):
        return None
    signs = match["open"] + match["sign"] + match["close"] + match["end"]
    if signs not in ("", "+", "-", "()"):
        return None
    if match["unit"] and (match["currency"] or not UNIT.fullmatch(match["unit"])):
        return None
    marks = {".": _WITH_POINT} if shape[0] == STORED else {".": _WITH_POINT, ",": _WITH_COMMA}
    places = {
        mark: len(reading["places"] or "")
        for mark, pattern in marks.items()
        if (reading := pattern.fullmatch(match["digits"]))
    }
    if match["power"]:  # nobody writes thousands marks in scientific notation
        places = {mark: count for mark, count in places.items() if count} or places
    if not places:
        return None
    return NumberForm(
        digits=match["digits"].count("0"),
        places=places,
        sign=-1 if signs in ("-", "()") else 1,
        power=match["power"] or "",
        unit=match["currency"] or match["unit"] or "",
        bracketed=signs == "()",
        spread=bool(match["spread"]),
        footnote=bare != text,
    )


@lru_cache(maxsize=4096)
def date_form(shape: str) -> DateForm | None:
    """How a shape is read as a date or time, if it can be."""
    text = _tidy_shape(shape).lower()
    for pattern in _DATES if "0" in text and len(text) < 60 else ():
        match = pattern.fullmatch(text)
        parts = {name: part for name, part in match.groupdict().items() if part} if match else {}
        if match and parts.get("name", "may") in _MONTHS:
            fields = {
                name: slice(*(text.count("0", 0, edge) for edge in match.span(name)))
                for name, part in parts.items()
                if part[0] == "0"
            }
            return DateForm(fields, parts)
    return None


def month_number(name: str) -> int:
    """1 for January, in any of the languages known."""
    return _MONTHS[name]


def _tidy_shape(shape: str) -> str:
    text = tidy(shape)
    # Exports protect numbers from spreadsheets as ="12" or '12, and Markdown stresses them.
    return text.strip("=\"'`").removeprefix("**").removesuffix("**") or text
