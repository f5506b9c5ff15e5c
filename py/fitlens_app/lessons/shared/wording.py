"""Numbers as they stand in the lessons' sentences."""

from collections.abc import Callable

from fitlens.formatting import UNDEFINED, format_number

from ...view import fixed, is_defined, proportion

Writer = Callable[[float | None], str]


def brief(value: float) -> str:
    """A number with no needless zeros, as one would name a place: 7.5, 15."""
    return format_number(round(float(value), 2), trim=True)


def percent(share: float | None) -> str:
    """Like `proportion`, it never rounds a near miss up to 100%."""
    if share is None or not is_defined(share):
        return UNDEFINED
    decimals = len(proportion(share).partition(".")[2]) - 2 if abs(share) < 2 else 0
    return f"{fixed(100 * share, decimals)}%"


def plus(value: float | None, decimals: int = 2) -> str:
    """A later term of a sum, with its sign as the operator: "+ 1.50" or "− 1.50"."""
    return signed(fixed(value, decimals))


def signed(text: str) -> str:
    """`plus`, for a number that is already written."""
    return f"− {text[1:]}" if text.startswith("−") else f"+ {text}"


def trend(before: float | None, after: float | None, text: Writer = proportion) -> str:
    """What a number does: "rises from 0.500 to 0.600", "stays at 0.500"."""
    old, new = text(before), text(after)
    if old == new:
        return f"stays at {new}" if is_defined(after) else f"is {UNDEFINED}"
    if before is None or after is None or UNDEFINED in (old, new):
        return f"goes from {old} to {new}"
    return f"{'rises' if after > before else 'falls'} from {old} to {new}"


def beyond_rounding(value: float, scale: float) -> float:
    """Exactly zero, if a sum of terms of about this size leaves only rounding error."""
    return value if abs(value) > 1e-11 * scale else 0.0
