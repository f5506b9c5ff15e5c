"""Input past each limit is refused by name, in a process whose memory and time are capped."""

import os
import subprocess
import sys

import pytest

from sitebuild.tools import ROOT

pytest.importorskip("resource", reason="This system cannot cap a process.")

# The cap on time is a guard against a hang. How quick a refusal is belongs in the benchmark.
CAPPED = """
import io, resource, string
import fitlens, numpy as np, openpyxl
from fitlens_app import routes

def far_cell():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["ALL1000000"] = 1, 2
    book.save(saved)
    return saved.getvalue()

x = np.arange(200.0)
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    {}
except ValueError as error:
    print(error)
"""
PAST_THE_LIMIT = {
    "100 MB": r"fitlens.read_table(b'1,2\n' * 26_500_000)",
    "2,000,000": r"fitlens.read_table(b'1,2\n' * 2_000_100)",
    "2,000 ": r"fitlens.read_table((b'1,' * 2_100 + b'2\n') * 3)",
    "20,000,000": r"fitlens.read_table((b'1,' * 20 + b'2\n') * 1_000_000)",
    "20,000,000 cells": "fitlens.read_table(far_cell())",
    "15": "fitlens.fit_linear(x, x, degree=10**9)",
    "100 predictors": "fitlens.fit_linear({str(k): x for k in range(101)}, x)",
    "500": "fitlens.fit_curve('a*x' + '+x' * 10**6, x, x)",
    "too many terms": "fitlens.fit_model('y~.^50', {n: x for n in 'y' + string.ascii_uppercase})",
    "nested too deeply": "fitlens.fit_model('y~' + '(' * 200 + 'x' + ')' * 200, dict(x=x, y=x))",
    "limit is 100": "fitlens.fit_model('y~factor(x)', dict(x=x, y=x))",
    "limit is 500": r"fitlens.read_table(b'x,y\n1,2\n').with_column('z', 'x' + '+x' * 10**6)",
    "damaged": "routes.find('workbench')[0].load('[' * 10**7)",
}


@pytest.mark.parametrize("limit", PAST_THE_LIMIT)
def test_the_refusal_names_the_limit(limit):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "py"), "OPENBLAS_NUM_THREADS": "1"}
    program = CAPPED.format(PAST_THE_LIMIT[limit])
    output = subprocess.check_output([sys.executable, "-X", "utf8", "-c", program], env=environment)
    assert limit in output.decode()
