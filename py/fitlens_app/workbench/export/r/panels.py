"""The writer of each panel's R. It is given the fit to all the rows."""

from collections.abc import Callable, Iterator

from . import checking, comparing, describing, predicting
from .fits import RFit

# Every script has what the other panels hold: the rows left out, and the terms and their tests.
PANEL_LINES: dict[str, Callable[[RFit], Iterator[str]]] = {
    "describe": describing.description,
    "correlation": describing.correlations,
    "summary": checking.more_detail,
    "by-eye": describing.line_by_eye,
    "diagnostics": checking.diagnostics,
    "remedies": checking.trials,
    "slope-test": checking.coefficient_test,
    "resampling": describing.resamples,
    "predict": predicting.predictions,
    "derive": predicting.detection_limits,
    "compare": comparing.rivals,
    "kept": comparing.kept_model,
    "groups": comparing.group_test,
    "other-r2": comparing.calculations,
}
