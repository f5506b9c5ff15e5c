"""The largest table that is read."""

from fitlens.tables.record import TableError

MAX_BYTES = 100 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000


def check_size(size: int, subject: str = "The file") -> None:
    """Refuse more bytes than the limit."""
    if size > MAX_BYTES:
        raise TableError(
            f"{subject} is larger than the limit of {MAX_BYTES // 2**20} MB. "
            "Save the rows and columns you need as a smaller CSV file.",
            "limit",
        )


def check_shape(rows: int, columns: int, subject: str = "The table") -> None:
    """Refuse more rows, columns or cells than the limits."""
    for count, limit, things in (
        (columns, MAX_COLUMNS, "columns"),
        (rows, MAX_ROWS, "rows"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise TableError(
                f"{subject} spans {count:,} {things}, and the limit is {limit:,} {things}. "
                "Delete what you do not need, and any stray cell far from the data.",
                "limit",
            )
