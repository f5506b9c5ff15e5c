"""A long list of what was left out, a page at a time."""

from ... import shapes
from ...fields import Field, State
from ...view import Control

PAGE_LENGTH = 50
FIRST_OMITTED = Field[str]("first_omitted", "0", shapes.index(10**9), label="Show", cosmetic=True)


def page_of(state: State, total: int) -> tuple[range, list[Control]]:
    """The places to list, and a menu of the pages near this one if there is more than one."""
    first = int(FIRST_OMITTED(state))
    first = first - first % PAGE_LENGTH if first < total else 0
    starts = range(0, total, PAGE_LENGTH)
    near = [start for start in starts if abs(start - first) <= 20 * PAGE_LENGTH]
    far = [*starts[:: max(1, len(starts) // 20)], *starts[-1:]]
    pages = {
        str(start): f"{start + 1:,} to {min(start + PAGE_LENGTH, total):,} of {total:,} left out"
        for start in sorted({*near, *far})
    }
    menu = FIRST_OMITTED.menu(state, pages) | {"value": str(first)}
    return range(first, min(first + PAGE_LENGTH, total)), [menu] * (len(pages) > 1)
