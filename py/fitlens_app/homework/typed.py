"""Numbers as students type them. Text that can mean two things gives both readings."""

import math
import re
import unicodedata
from itertools import product
from typing import NamedTuple

LONGEST = 120
_POWER = re.compile("(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_DASHES = str.maketrans("−–—‐’", "----'")
_NUMBER = re.compile(
    r"""(?:[^=≈]*[=≈]|about|approx\.?|~|p(?=\s*<))?\s*(?P<below><)?\s*
    (?P<sign>[-+]?)\s*(?P<money>[$€£¥₹]?)\s*(?P<inner_sign>-?)\s*
    (?P<digits>[.,]?\d+(?:[.,]\d+|['\ ]\d{3}(?!\d))*)
    (?:(?:e|\s*[x×*·]\s*10\s*\^)\s*\(?(?P<power>[-+]?\d{1,3})\)?)?
    \s*(?P<unit>(?:[^\d\s,;±+*=^-][^\d]*(?:(?<=[^\W\d]|\^)\d\D*)?)?)""",
    re.VERBOSE | re.ASCII,
)
# The screen words a slope as "falls by $926".
_FALL = re.compile(r"^(?:falls?|drops?|decreases?|down|minus|negative)(?: by)?\s*(?!\s*-)")
_FALL_AFTER = re.compile(r"^([$€£]?[\d.][^-]*?)\s+(?:decrease|drop|fall|lower|less|below)\b")
_RISE = re.compile(r"^(?:rises?|increases?|up)(?: by)?\s*")
_PERCENT = re.compile(r"%|per ?cent")
_MONEY = re.compile(r"[$€£¥₹]|dollar|euro|pound|usd|eur|gbp")
_MULTIPLES = {1e6: r"million|1,?000,?000|[$€£]m\b", 1e3: r"thousand|000|\bk\b|\bk[$€£]"}
_BETWEEN = re.compile(r"\bto\b|\band\b|±|\.\.|[;,]|(?<=[\d\s])-|\s")


class Typed(NamedTuple):
    """A number, and the `place` of its last digit. "< 0.001" is `below` its value."""

    value: float
    place: float
    below: bool = False

    def over(self, divisor: float) -> "Typed":
        """The same number in a larger unit."""
        return self._replace(value=self.value / divisor, place=self.place / divisor)


def _plain(text: str) -> str:
    text = _POWER.sub(lambda power: "^" + power[0], text)
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).lower()
    text = _RISE.sub("", _FALL_AFTER.sub(r"-\1", _FALL.sub("-", text.strip())))
    return text.replace("+/-", "±").replace("+-", "±").replace("less than", "<").rstrip(".")


def _decimals(digits: str) -> list[str]:
    """The digits with a decimal point and no grouping. "1,234" can be read two ways."""
    found = []
    for point, group in (".,", ",."):
        whole, has_point, fraction = re.sub("[ ']", "", digits).partition(point)
        is_grouped = re.fullmatch(rf"[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}", whole)
        if (is_grouped or group not in whole) and (fraction.isdigit() or not has_point):
            found.append(whole.replace(group, "") + "." * bool(has_point) + fraction)
    # A lone point is a decimal point, as it is on the screen.
    return found[:1] if re.fullmatch(r"\d*\.?\d+", digits) else found


def multiple(text: str) -> float:
    """1,000 for a unit such as "$1000" or "thousands", and 1 for a plain one."""
    return next((size for size, words in _MULTIPLES.items() if re.search(words, text, re.I)), 1)


def numbers(text: str, unit: str = "", is_share: bool = False) -> list[Typed]:
    """Each number that the text can mean, in the `unit` of the question. None if it is no number.

    "82%" is 0.82 of a share, and "$926" is also 0.926 where the unit is thousands of dollars.
    """
    parts = _NUMBER.fullmatch(_plain(text)) if len(text) <= LONGEST else None
    if not parts or (parts["sign"] and parts["inner_sign"]):
        return []
    unit, after, power = unit.lower(), parts["unit"], int(parts["power"] or 0)
    found = []
    for digits in _decimals(parts["digits"]):
        whole, _, fraction = digits.partition(".")
        last = -len(fraction) if fraction else len(whole.lstrip("0")) - len(whole.strip("0"))
        value = float(f"{parts['sign'] or parts['inner_sign']}{digits}e{power}")
        found.append(Typed(value, float(f"1e{last + power}"), bool(parts["below"])))
    if _PERCENT.match(after):
        suits = bool(_PERCENT.search(unit)) or not unit
        found = [one.over(100) for one in found] if is_share else found * suits
    elif (size := multiple(after)) > 1 or parts["money"] or _MONEY.match(after):
        is_exact = unit and after.startswith(("thousand", "million"))
        found = found * (not is_exact) + [one.over(multiple(unit) / size) for one in found]
    return [one for one in found if math.isfinite(one.value)]


def has_margin(text: str) -> bool:
    """Whether an interval is typed as its centre ± a margin."""
    return "±" in _plain(text[: 2 * LONGEST])


def intervals(text: str, unit: str = "") -> list[tuple[Typed, Typed]]:
    """Each (low, high) that "1 to 2", "(1, 2)" or "1,5; 2,5" can mean, or each (centre, margin)."""
    text = re.sub(r"^[^=]*=|^from|^between|[][()]", "", _plain(text[: 2 * LONGEST]))
    found = []
    for gap in _BETWEEN.finditer(text):
        before, after = text[: gap.start()], text[gap.end() :]
        # A space, or the comma of "1,5", parts two numbers only if no "to" or the like does.
        is_weak = gap[0].isspace() or (gap[0] == "," and after[:1].isdigit())
        if is_weak and re.search(r"\bto\b|\band\b|±|;|,\s", text):
            continue
        for pair in product(numbers(before, unit), numbers(after, unit)):
            found.append(pair if has_margin(text) else (min(pair), max(pair)))
    return found
