"""Values and calls written as Python. Users' words enter code only through `literal`."""

from collections.abc import Mapping

LINE_LENGTH = 54  # what the panel shows without scrolling
MOST_LINES = 12


def literal(value: object) -> str:
    """The Python for a number or text, or for a list or dictionary of them."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(entries(value)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(literal, value)) + "]"
    text = "np.nan" if value != value else repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


def entries(values: Mapping[str, object]) -> list[str]:
    """The Python for each entry of a dictionary."""
    return [f"{literal(key)}: {literal(value)}" for key, value in values.items()]


def bracketed(opening: str, items: list[str], closing: str) -> str:
    """On one line if it fits, or else indented between its brackets."""
    inside = ", ".join(items)
    if len(opening + inside + closing) <= LINE_LENGTH:
        return opening + inside + closing
    one_each = len(inside) + 4 > LINE_LENGTH and len(items) <= MOST_LINES
    lines = [f"    {item}," for item in items] if one_each else [f"    {inside}"]
    return "\n".join([opening, *lines, closing])
