"""The manual's examples, and what importing the module costs."""

import doctest
import subprocess
import sys
from pathlib import Path

import fitlens

ROOT = Path(__file__).resolve().parents[3]


def test_the_examples_in_the_manual_run():
    result = doctest.testfile(str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 40
    assert not result.failed


def test_every_public_name_loads():
    assert all(getattr(fitlens, name) for name in fitlens.__all__)


def test_a_polynomial_and_a_correlation_import_nothing_beyond_numpy():
    script = """
import sys, numpy
before = set(sys.modules)
import fitlens
data = [1, 2, 3, 5, 5], [1, 3, 2, 7, 6]
fit = fitlens.fit_linear(*data, degree=2)
repr(fit), fit.anova, fit.lack_of_fit, fit.r2_definitions, fit.prediction_interval(1)
[fitlens.correlate(*data, method) for method in ("pearson", "spearman", "kendall")]
print([name for name in set(sys.modules) - before if not name.startswith("fitlens")])
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT / "py", text=True)
    assert output.strip() == "[]"
