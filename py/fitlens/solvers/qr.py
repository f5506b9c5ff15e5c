"""The QR factorisation behind every fit, by Gram–Schmidt, dropping dependent columns in order."""

from typing import NamedTuple

import numpy as np

from ..numerics import EPSILON, Array, length

# Spreadsheets keep 15 digits, so columns that agree to 14 are the same column.
_DEPENDENT = 1e-14


class Factors(NamedTuple):
    """`directions` are orthonormal, and equal `recipes.T @ columns`: they are Qᵀ and R⁻¹."""

    directions: Array  # rank × rows
    recipes: Array  # columns × rank, with zeros for a dropped column
    kept: list[int]
    dependencies: dict[int, list[int]]  # each dropped column, and the columns that make it up
    condition: float

    def leverage(self) -> Array:
        return np.asarray(np.einsum("ij,ij->j", self.directions, self.directions))

    def one_minus_leverage(self, leverage: Array) -> Array:
        """1 − h, exact even for a far-out row, and NaN where the leverage is 1."""
        freedom = 1 - leverage
        for row in (freedom < 1e-4).nonzero()[0]:
            alone = np.zeros(len(leverage))
            alone[row] = 1
            size = remove_directions(self.directions, alone, 1.0)[1]
            freedom[row] = size * size if size > 20 * EPSILON * self.condition else np.nan
        return freedom


def remove_directions(directions: Array, vector: Array, size: float) -> tuple[Array, float]:
    """Take a vector's shadow on each direction out of it. Gives the shadows and its new length."""
    shadows = np.zeros(len(directions))
    for _ in range(2):
        for k, direction in enumerate(directions):
            shadow = direction.dot(vector)
            vector -= shadow * direction
            shadows[k] += shadow
        before, size = size, length(vector)
        if size > before / 4:  # Little cancelled, so there is no rounding error to sweep up.
            break
    return shadows, size


def factorise(columns: Array, roundings: Array | None = None) -> Factors:
    """Factorise columns, given as the rows of a matrix, which is overwritten.

    `roundings` has the length of each column before centring, which sets its rounding error.
    """
    count = len(columns)
    sizes = np.array([length(column) for column in columns])
    roundings = sizes if roundings is None else np.maximum(roundings, sizes)
    recipes = np.zeros((count, count))
    kept: list[int] = []
    dependencies: dict[int, list[int]] = {}
    condition = 1.0
    for k, column in enumerate(columns):
        rank = len(kept)
        shadows, size = remove_directions(columns[:rank], column, sizes[k])
        recipe = -recipes[:, :rank].dot(shadows)
        recipe[k] = 1
        amounts = np.abs(recipe)
        bulk = float(amounts.dot(sizes))
        # Even a column far from zero, such as a timestamp, is sound until most of it cancels.
        rounding = min(_DEPENDENT * amounts.dot(roundings), 1e-3 * bulk)
        if size <= rounding or size == 0:  # An overflow in an earlier column makes `rounding` NaN.
            parts = np.flatnonzero(amounts * sizes > 1e-7 * sizes[k]).tolist()
            dependencies[k] = [part for part in parts if part != k]
            continue
        np.divide(column, size, out=columns[rank])
        recipes[:, rank] = recipe / size
        condition = max(condition, bulk / size)
        kept.append(k)
    return Factors(columns[: len(kept)], recipes[:, : len(kept)], kept, dependencies, condition)
