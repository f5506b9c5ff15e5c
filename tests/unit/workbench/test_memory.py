"""At a million rows no panel needs more than 700 MB, which is 700 bytes for each row."""

import tracemalloc

import numpy as np

from fitlens.checks import residuals
from unit.workbench.user import User, as_csv

ROWS, MOST_BYTES_PER_ROW = 100_000, 700


def test_ten_predictors_with_a_bend_and_a_kept_model(monkeypatch):
    monkeypatch.setattr(residuals, "MOST_TESTED", residuals.MOST_TESTED * ROWS // 1_000_000)
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 9, (10, ROWS)).round(3)
    y = (np.exp(x[0] / 5 + rng.normal(size=ROWS) / 9) + x[1] / 9).round(3)
    others = {f"z{k}": column.tolist() for k, column in enumerate(x[1:])}
    text = as_csv(x=x[0].tolist(), y=y.tolist(), **others)
    user, held = User(text).show("kept"), len(text) + x.nbytes + y.nbytes
    tracemalloc.start()
    try:
        user.do("also", value=[str(k) for k in range(2, 11)]).do("kept.keep")
        user.do("also", value=[str(k) for k in range(2, 10)])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "curve" in [finding["kind"] for finding in user.view["findings"]]
    assert user["f_nested"] >= 0
    assert (held + peak) / ROWS < MOST_BYTES_PER_ROW
