"""Exact, readable regression and correlation in pure Python and NumPy.

Each name's module is loaded on first use, so that a page which fits a line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .checks.finding import Finding as Finding
    from .checks.finding import Remedy as Remedy
    from .checks.findings import check_fit as check_fit
    from .correlation import Correlation as Correlation
    from .correlation import CorrelationMatrix as CorrelationMatrix
    from .correlation import correlate as correlate
    from .correlation import correlation_matrix as correlation_matrix
    from .correlation import partial_correlation as partial_correlation
    from .distributions import chi2_p_value as chi2_p_value
    from .distributions import f_p_value as f_p_value
    from .distributions import t_critical as t_critical
    from .distributions import t_p_value as t_p_value
    from .errors import ConvergenceError as ConvergenceError
    from .errors import FitlensError as FitlensError
    from .errors import FormulaError as FormulaError
    from .formatting import format_number as format_number
    from .formatting import format_p as format_p
    from .formulas.model_formula import ModelFormula as ModelFormula
    from .formulas.model_formula import parse_model as parse_model
    from .models.anova import Anova as Anova
    from .models.anova import AnovaRow as AnovaRow
    from .models.calibration import InversePrediction as InversePrediction
    from .models.comparison import Comparison as Comparison
    from .models.comparison import compare as compare
    from .models.curve_groups import GroupedCurveFit as GroupedCurveFit
    from .models.curve_table import CURVES as CURVES
    from .models.curve_table import NamedCurve as NamedCurve
    from .models.curves import CURVE_NAMES as CURVE_NAMES
    from .models.curves import fit_curve as fit_curve
    from .models.derived import CoefficientTest as CoefficientTest
    from .models.derived import Derived as Derived
    from .models.detection import DetectionLimits as DetectionLimits
    from .models.fit import Fit as Fit
    from .models.group_comparison import GroupComparison as GroupComparison
    from .models.group_comparison import compare_groups as compare_groups
    from .models.group_estimates import GroupDifference as GroupDifference
    from .models.group_estimates import GroupEstimate as GroupEstimate
    from .models.linear import LinearFit as LinearFit
    from .models.linear import fit_linear as fit_linear
    from .models.lines import fit_theil_sen as fit_theil_sen
    from .models.lines import score_line as score_line
    from .models.model import ModelFit as ModelFit
    from .models.model import fit_model as fit_model
    from .normal import normal_scores as normal_scores
    from .notes import Note as Note
    from .resampling import bootstrap as bootstrap
    from .resampling import permutation_test as permutation_test
    from .simulate.generators import RandomStream as RandomStream
    from .simulate.generators import bivariate_normal as bivariate_normal
    from .simulate.generators import data_with_moments as data_with_moments
    from .simulate.generators import data_with_r as data_with_r
    from .simulate.generators import match_moments as match_moments
    from .simulate.many_lines import fit_lines as fit_lines
    from .simulate.many_lines import lines_with_point as lines_with_point
    from .simulate.many_lines import sse_of_lines as sse_of_lines
    from .simulate.many_models import nested_scores as nested_scores
    from .tables import Table as Table
    from .tables import parse_table as parse_table
    from .tables import read_table as read_table

_EXPORTS = {
    "models.anova": ("Anova", "AnovaRow"),
    "models.calibration": ("InversePrediction",),
    "correlation": (
        "Correlation",
        "CorrelationMatrix",
        "correlate",
        "correlation_matrix",
        "partial_correlation",
    ),
    "models.curves": ("CURVE_NAMES", "fit_curve"),
    "distributions": ("chi2_p_value", "f_p_value", "t_critical", "t_p_value"),
    "errors": ("ConvergenceError", "FitlensError", "FormulaError"),
    "checks.finding": ("Finding", "Remedy"),
    "checks.findings": ("check_fit",),
    "models.curve_table": ("CURVES", "NamedCurve"),
    "models.curve_groups": ("GroupedCurveFit",),
    "models.group_estimates": ("GroupDifference", "GroupEstimate"),
    "formulas.model_formula": ("ModelFormula", "parse_model"),
    "models.comparison": ("Comparison", "compare"),
    "models.group_comparison": ("GroupComparison", "compare_groups"),
    "models.derived": ("CoefficientTest", "Derived"),
    "models.detection": ("DetectionLimits",),
    "models.model": ("ModelFit", "fit_model"),
    "notes": ("Note",),
    "models.fit": ("Fit",),
    "formatting": ("format_number", "format_p"),
    "simulate.generators": (
        "RandomStream",
        "bivariate_normal",
        "data_with_moments",
        "data_with_r",
        "match_moments",
    ),
    "models.linear": ("LinearFit", "fit_linear"),
    "models.lines": ("fit_theil_sen", "score_line"),
    "simulate.many_lines": ("fit_lines", "lines_with_point", "sse_of_lines"),
    "simulate.many_models": ("nested_scores",),
    "normal": ("normal_scores",),
    "resampling": ("bootstrap", "permutation_test"),
    "tables": ("Table", "parse_table", "read_table"),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)

if not TYPE_CHECKING:  # Hidden, so that type checkers still catch a misspelt name.

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'fitlens' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
        return value

    def __dir__():
        return [*globals(), *__all__]
