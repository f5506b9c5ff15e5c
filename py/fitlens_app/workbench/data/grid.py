"""The rows and columns that are in sight in the data table."""

import numpy as np

from ...fields import SELECTED, Action, State
from .sheet import sheet_of


def sight(state: State, query: Action) -> dict[str, object]:
    sheet = sheet_of(state)
    listed = np.delete(np.arange(sheet.length + 1), sheet.deleted)
    first_row = max(0, min(query["row"], len(listed) - query["rows"]))
    first_column = max(0, min(query["column"], len(sheet.names) - query["columns"]))
    rows = listed[first_row : first_row + query["rows"]].tolist()
    columns = range(len(sheet.names))[first_column : first_column + query["columns"]]

    def texts(column: int) -> list[str]:
        values = sheet.values(column)
        return [sheet.text(column, values[row]) if row < sheet.length else "" for row in rows]

    selected = SELECTED(state)
    return {
        "total_rows": len(listed),
        "total_columns": len(sheet.names),
        "first_row": first_row,
        "selected_row": selected and np.searchsorted(listed, selected["index"]),
        "columns": [
            {"index": column, "name": sheet.names[column], "is_text": sheet.kind(column) == "text"}
            for column in columns
        ],
        "rows": [
            {
                "index": row,
                "cells": cells,
                "excluded": row in sheet.excluded,
                "is_new": row == sheet.length,
            }
            for row, *cells in zip(rows, *map(texts, columns), strict=True)
        ],
    }
