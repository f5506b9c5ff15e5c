"""The terms of a linear model: which columns its design matrix has, and what they are called."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from ..errors import FitlensError
from ..formatting import listed, shortened, superscript
from ..inputs import MAX_PREDICTORS, Column, Columns, is_text

MAX_DEGREE = 15

TermKind = Literal["intercept", "slope", "power", "level", "interaction", "parameter"]


class Part(NamedTuple):
    """A power of a numeric variable, or a variable that holds groups."""

    name: str
    variable: str
    power: int = 1


Effect = tuple[Part, ...]  # a main effect, or the interaction of several parts


class Term(NamedTuple):
    """A column of the design matrix: a product of powers of variables and indicators of levels.

    An effect of numbers has one term, and an effect with groups has one for each level.
    """

    name: str
    effect: Effect = ()
    powers: tuple[tuple[str, int], ...] = ()
    levels: tuple[tuple[str, str], ...] = ()

    @property
    def kind(self) -> TermKind:
        """What the term is, whatever it is called."""
        if len(self.effect) != 1:
            return "interaction" if self.effect else "intercept"
        return "level" if self.levels else "slope" if self.effect[0].power == 1 else "power"


def effect_name(effect: Effect) -> str:
    """The names of the parts, joined as in R: area:district."""
    return ":".join([part.name for part in effect])


def intercept_name(taken: Collection[str]) -> str:
    """'Intercept', in brackets if another term has that name."""
    name = "Intercept"
    while name in taken:
        name = f"({name})"
    return name


def levels_of(column: Column) -> list[str]:
    """A text column's different values, in order."""
    return [str(level) for level in sorted(set(column.tolist()))]


def check_level_count(name: str, count: int) -> None:
    """Refuse a group that has too many levels to give each a term."""
    if count > MAX_PREDICTORS + 1:  # The reference level has none.
        raise FitlensError(
            f"{name} has {count:,} different values, each of which would be a predictor; the "
            f"limit is {MAX_PREDICTORS}. Choose another column.",
            "limit",
        )


def polynomial_effects(columns: Columns, degree: int) -> list[Effect]:
    """x, x², … for each numeric column, and one effect for each text column."""
    if degree not in range(MAX_DEGREE + 1):
        raise FitlensError(
            f"The degree must be a whole number from 0 to {MAX_DEGREE}; it is {degree!r}."
        )
    return [
        (Part(name + superscript(power) if power > 1 else name, name, power),)
        for name, column in columns.items()
        for power in range(1, int(min(degree, 1) if is_text(column) else degree) + 1)
    ]


def code_terms(
    effects: Sequence[Effect],
    intercept: bool,
    variables: Columns,
    reference: Mapping[str, str] | None = None,
) -> list[Term]:
    """The terms of some effects, with groups coded by R's rule.

    A group gets an indicator for each level, less its reference level if an earlier effect holds
    the rest of this one. With no intercept, the first such group keeps every level.
    """
    levels = {
        name: _reference_first(name, column, (reference or {}).get(name))
        for name, column in variables.items()
        if is_text(column)
    }
    terms: list[Term] = []
    has_baseline = intercept
    for k, effect in enumerate(effects):
        coded, powers = {}, dict[str, int]()
        for part in effect:
            if part.variable not in levels:
                powers[part.variable] = powers.get(part.variable, 0) + part.power
                continue
            rest, own = set(effect) - {part}, levels[part.variable]
            is_held = not rest or any(rest <= set(earlier) for earlier in effects[:k])
            coded[part] = own[1:] if is_held and has_baseline and len(own) > 1 else own
            has_baseline |= is_held
        if (count := len(terms) + math.prod(map(len, coded.values()))) > MAX_PREDICTORS:
            raise FitlensError(
                f"With {effect_name(effect)} the model has {count:,} terms; the limit is "
                f"{MAX_PREDICTORS}. Use fewer predictors, fewer groups or a lower degree.",
                "limit",
            )
        terms += _terms_of(effect, tuple(powers.items()), coded)
    if not terms and not intercept:
        raise FitlensError("With no term and no intercept there is nothing to fit. Add one.")
    return [Term(intercept_name([term.name for term in terms])), *terms] if intercept else terms


def _terms_of(
    effect: Effect, powers: tuple[tuple[str, int], ...], coded: Mapping[Part, list[str]]
) -> list[Term]:
    built: list[tuple[str, tuple[tuple[str, str], ...]]] = [("", ())]
    for part in effect:
        if part in coded:  # The first group varies fastest.
            built = [
                (f"{name}:{part.name}[{level}]", (*levels, (part.variable, level)))
                for level in coded[part]
                for name, levels in built
            ]
        else:
            built = [(f"{name}:{part.name}", levels) for name, levels in built]
    return [Term(name[1:], effect, powers, levels) for name, levels in built]


def _reference_first(name: str, column: Column, reference: str | None) -> list[str]:
    different = set(column.tolist())
    check_level_count(name, len(different))
    levels = [str(level) for level in sorted(different)]
    if reference is None:
        return levels
    if reference not in levels:
        raise FitlensError(
            f"No usable row has {name} = {shortened(reference)!r}, so it cannot be the reference. "
            f"Choose from {listed([repr(shortened(level)) for level in levels], 12)}.",
            "unknown level",
        )
    return [reference, *(level for level in levels if level != reference)]
