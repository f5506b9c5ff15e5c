"""Models that grow by one column at a time, for many samples at once."""

from typing import Any, NamedTuple

import numpy as np

from ..errors import FitlensError
from ..numerics import Array, finite_or_nan, quiet, read_only


class NestedScores(NamedTuple):
    """Entry k of the last axis is for the model with an intercept and the first k + 1 columns."""

    r2: Array
    adjusted_r2: Array
    error: Array
    new_error: Array
    residuals: Array  # fitted rows × models


@quiet
def nested_scores(columns: Any, y: Any, new_columns: Any, new_y: Any) -> NestedScores:
    """R², the residuals, and their root mean square on the fitted rows and on new rows.

    The columns are columns × rows, with a leading axis if there are several samples. A column that
    repeats earlier ones adds nothing.
    """
    try:
        n = np.shape(y)[-1]
        terms = np.concatenate([columns, new_columns], axis=-1, dtype=float)
        misses = np.concatenate([y, new_y], axis=-1, dtype=float)
        terms = np.concatenate([terms, misses[..., np.newaxis, :]], axis=-2)
        if np.shape(columns)[-1] != n or not (
            n and terms.shape[-2] > 1 and np.isfinite(terms).all()
        ):
            raise ValueError
    except (TypeError, ValueError, IndexError):
        raise FitlensError("Give finite numbers, with a y for each row of the columns.") from None

    def square(values: Array) -> Array:
        return np.asarray(np.einsum("...i,...i", values, values))

    # Gram–Schmidt on the fitted rows. The new rows ride along, so y's turn into prediction errors.
    sizes = square(terms[..., :n])
    terms -= terms[..., :1]
    terms -= terms[..., :n].mean(axis=-1, keepdims=True)
    misses = terms[..., -1, :]
    sst, sse, new_sse, residuals, counted = square(misses[..., :n]), [], [], [], []
    for k in range(terms.shape[-2] - 1):
        direction, later = terms[..., k, :], terms[..., k + 1 :, :]
        size = square(direction[..., :n])
        size = np.where(size > 1e-24 * sizes[..., k], size, np.inf)
        amounts = np.einsum("...ki,...i->...k", later[..., :n], direction[..., :n])
        later -= (amounts / size[..., np.newaxis])[..., np.newaxis] * direction[..., np.newaxis, :]
        sse.append(square(misses[..., :n]))
        new_sse.append(square(misses[..., n:]))
        residuals.append(misses[..., :n].copy())
        counted.append(np.isfinite(size))
    left, new_left = np.stack(sse, axis=-1), np.stack(new_sse, axis=-1)
    unexplained, df = (
        left / sst[..., np.newaxis],
        n - 1 - np.stack(counted, axis=-1).cumsum(axis=-1),
    )
    scores = (
        1 - unexplained,
        1 - unexplained * (n - 1) / np.where(df > 0, df, np.nan),
        np.sqrt(left / n),
        np.sqrt(new_left / np.shape(new_y)[-1]),
        np.stack(residuals, axis=-1),
    )
    return NestedScores(*(read_only(finite_or_nan(values)) for values in scores))
