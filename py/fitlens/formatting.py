"""Numbers, lists and tables as people read them."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

MINUS = "−"
UNDEFINED = "undefined"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def superscript(power: int) -> str:
    """A whole number as a power: ², ⁻⁹."""
    return str(power).translate(_SUPERSCRIPTS)


def split_number(value: float, digits: int, trim: bool) -> tuple[str, int]:
    """A size's digits and its power of ten, which is 0 for sizes that are written out in full."""
    figures, _, exponent = f"{abs(value):.{digits - 1}e}".partition("e")
    power = int(exponent)
    if -4 <= power < max(9, digits):
        figures, power = f"{abs(value):.{max(0, digits - 1 - power)}f}", 0
    if trim and "." in figures:
        figures = figures.rstrip("0").rstrip(".")
    return figures, power


def format_number(value: float | None, digits: int = 4, *, trim: bool = False) -> str:
    """A number to so many significant digits: 0.5000, −12.35, 1464488, 1.235×10⁻⁹.

    Whole digits are never rounded away, an int is written in full, and `trim` drops final zeros.
    """
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    sign = MINUS if value < 0 else ""
    if isinstance(value, int | np.integer):
        return f"{sign}{abs(value)}"
    figures, power = split_number(value, digits, trim)
    return f"{sign}{figures}×10{superscript(power)}" if power else sign + figures


def format_p(p: float | None) -> str:
    """A p-value: 0.70, 0.049, 0.0022, < 0.0001. Rounding never carries it across 0.05 or 0.01."""
    if p is None or math.isnan(p):
        return UNDEFINED
    if p < 0.0001:
        return "< 0.0001"
    for digits in range(2, 17):
        text = format_number(float(p), digits) if p < 0.995 else "1.00"
        if all((float(text) < level) == (p < level) for level in (0.05, 0.01)):
            break
    return text


def state_p(p: float | None) -> str:
    """'p = 0.049' or 'p < 0.0001'."""
    return f"p {'' if p is not None and p < 0.0001 else '= '}{format_p(p)}"


def format_list(items: Iterable[object], total: int | None = None) -> str:
    """'a, b and c'. If they are the first few of `total`, the rest are counted."""
    words = [str(item) for item in items]
    if total is not None and total > len(words):
        words.append(f"{total - len(words):,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def listed(items: Sequence[object], most: int = 5) -> str:
    """The first few items, and a count of the rest: 'a, b and 7 more'."""
    return format_list(items[:most], len(items))


def counted(count: int, noun: str) -> str:
    """'1 row' or '1,200 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, most: int = 40) -> str:
    """Text on one line, cut to a length with an ellipsis."""
    text = " ".join(text[: 10 * most].split())
    return text if len(text) <= most else text[: most - 1] + "…"


def format_rows(indices: Sequence[int] | np.ndarray) -> str:
    """'row 3' or 'rows 1 and 4', counting from 1 as people do."""
    numbers = format_list((index + 1 for index in indices[:10]), len(indices))
    return f"row {numbers}" if len(indices) == 1 else f"rows {numbers}"


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Plain text in columns: the first aligned left, the rest right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


class Summary(NamedTuple):
    """A result as it is printed: a title, a table whose first row is its header, and some lines."""

    title: str
    rows: Sequence[Sequence[str]]
    lines: Sequence[str] = ()

    def text(self) -> str:
        """For a terminal."""
        return "\n".join(filter(None, [self.title, format_table(self.rows), *self.lines]))

    def html(self) -> str:
        """For a notebook. Names and levels are the user's, so all of it is escaped."""
        from html import escape

        def tags(name: str, texts: Iterable[str]) -> str:
            return "".join(
                f"<{name}>{escape(text)}</{name}>" for text in texts if text or name != "p"
            )

        header, *body = self.rows
        rows = "".join(f"<tr>{tags('th', row[:1])}{tags('td', row[1:])}</tr>" for row in body)
        table = f"<table><thead><tr>{tags('th', header)}</tr></thead><tbody>{rows}</tbody></table>"
        # The classes stop a notebook from reading the text between two $ signs as TeX.
        opening = '<div class="tex2jax_ignore mathjax_ignore">'
        return f"{opening}{tags('p', [self.title])}{table}{tags('p', self.lines)}</div>"
