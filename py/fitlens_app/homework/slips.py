"""The usual slips, and the lesson step that teaches each."""

from collections.abc import Sequence
from typing import NamedTuple


class Slip(NamedTuple):
    """`name` ends "It matches a common slip: …". `step` is the lesson's name and the step's."""

    name: str
    remedy: str
    step: str


SLIPS = {
    "swapped": Slip(
        "swapping x and y",
        "The response goes up the side, and is the one that is predicted.",
        "regress-which-way/two-lines",
    ),
    "other_coefficient": Slip(
        "mixing up the slope and the intercept",
        "The slope is the number that multiplies x.",
        "reading-a-line/slope",
    ),
    "sign": Slip(
        "getting the sign wrong",
        "The slope and r are negative when y falls as x rises, and positive when it rises.",
        "regress-which-way/sign",
    ),
    "r_for_r2": Slip(
        "giving r for R²", "For a least-squares line, R² is r squared.", "correlation/share"
    ),
    "r2_for_r": Slip(
        "giving R² for r",
        "For a least-squares line, r is the square root of R², with the sign of the slope.",
        "correlation/share",
    ),
    "adjusted": Slip(
        "giving adjusted R²",
        "Plain R² makes no charge for the number of coefficients.",
        "overfitting/more-terms",
    ),
    "unexplained": Slip(
        "giving SSE/SST, the share that is not explained",
        "R² is 1 − SSE/SST.",
        "r-squared/all-points",
    ),
    "residual_sign": Slip(
        "subtracting the wrong way round",
        "A residual is observed − predicted, so a point above the fit has a positive one.",
        "reading-a-line/residual",
    ),
    "fitted": Slip(
        "stopping at the predicted value",
        "The residual is the observed value minus that prediction.",
        "reading-a-line/residual",
    ),
    "no_intercept": Slip(
        "leaving out the intercept",
        "A prediction is intercept + slope × x.",
        "reading-a-line/intercept",
    ),
    "shifted_origin": Slip(
        "reading the constant of the shortened equation",
        "That is the line’s height where its bracket is 0. The intercept is its height at x = 0.",
        "reading-a-line/intercept",
    ),
    "z_for_t": Slip(
        "using z for t",
        "The scatter was estimated from the same data, so use the t distribution.",
        "slope-inference/coverage",
    ),
    "wrong_df": Slip(
        "using the wrong degrees of freedom",
        "They are n minus the number of coefficients: n − 2 for a line.",
        "slope-inference/coverage",
    ),
    "one_sided": Slip(
        "using one tail",
        "A two-sided test or interval counts both tails.",
        "slope-inference/output",
    ),
    "mean_for_new": Slip(
        "giving the interval for the mean",
        "One new case also scatters about the mean, so its interval is wider.",
        "prediction/new-points",
    ),
    "new_for_mean": Slip(
        "giving the interval for one new case",
        "The mean is known better than any one case, so its interval is narrower.",
        "prediction/mean",
    ),
    "log_not_undone": Slip(
        "not undoing the log",
        "The fit was made on logs, so raise e (or 10, for log₁₀) to the result.",
        "choosing-a-curve/two-scales",
    ),
    "log_scale": Slip(
        "scoring the fit on the log scale",
        "This question is about y’s own scale.",
        "choosing-a-curve/two-scales",
    ),
    "n_for_n_minus_1": Slip(
        "dividing by n, not n − 1",
        "A sample’s standard deviation divides by n − 1.",
        "correlation/rectangles",
    ),
    "no_root": Slip(
        "not taking the square root",
        "That is a variance, in squared units.",
        "r-squared/all-points",
    ),
    "row_kept": Slip(
        "keeping the row in",
        "Exclude the row, and read the new fit.",
        "influence/experiments",
    ),
    "largest_residual": Slip(
        "picking the largest residual",
        "Influence needs leverage as well as a large residual.",
        "influence/three-measures",
    ),
    "highest_leverage": Slip(
        "picking the highest leverage",
        "A far point that agrees with the others hardly moves the fit.",
        "influence/three-measures",
    ),
    "causal": Slip(
        "reading a fit as a cause",
        "A fit compares cases. It does not say what changing one of them would do.",
        "causation/check",
    ),
    "every_case": Slip(
        "reading an average as a rule for every case",
        "The line gives the average, and cases scatter about it.",
        "reading-a-line/slope",
    ),
    "r2_as_count": Slip(
        "reading R² as a count of hits",
        "R² is a share of the variation in y, not of the points.",
        "r-squared/check",
    ),
    "p_misread": Slip(
        "misreading the p-value",
        "A p-value below the level is evidence against zero. A larger one proves nothing.",
        "slope-inference/output",
    ),
    "units": Slip(
        "giving it in other units",
        "Use the units of the data, or write the sign that says which, such as $ or %.",
        "",
    ),
    "rounding": Slip("rounding too far", "Give three significant digits.", ""),
}

NO_SLIP = "It matches none of the usual slips."


def why(slips: Sequence[str]) -> str:
    """All that is known of a wrong answer that these slips would give."""
    names = [SLIPS[slip].name for slip in slips]
    if len(names) == 1:
        return f"It matches a common slip: {names[0]}. {SLIPS[slips[0]].remedy}"
    if names:
        return f"It could come of {', or of '.join(names)}. The answer alone cannot tell which."
    return NO_SLIP
