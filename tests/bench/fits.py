"""The Python API inside Pyodide, on the shipped packs, with webR beside it."""

import json
import subprocess
from pathlib import Path

from bench.results import Result
from sitebuild import tools

HERE = Path(__file__).parent
TIMES = tools.CACHE / "times.json"
# What n log n comes to, from 10,000 rows to 100,000.
TENFOLD = 12.5
TIMES_FASTER = {"line": 8, "cubic": 2, "ten predictors": 4, "25 groups with their own slopes": 4}


def in_pyodide(*arguments):
    script = "tests/bench/api_in_pyodide.py"
    tools.run_typescript(HERE.parent / "pyodide/shipped.ts", script, *map(str, arguments))
    return json.loads(TIMES.read_text())


def measure(seed):
    ours = in_pyodide("beside-r", seed)
    theirs = json.loads(subprocess.check_output(["node", HERE / "webr.js", str(seed)]))
    for model, times in ours.items():
        at_least = TIMES_FASTER.get(model)
        for rows, milliseconds in times.items():
            name = f"Faster than webR: {model}, {int(rows):,} rows"
            detail = f"{milliseconds:.3g} ms against {theirs[model][rows]:.4g} ms"
            yield Result(name, theirs[model][rows] / milliseconds, "×", None, at_least, detail)

    for feature, costs in in_pyodide("features", seed).items():
        *_, (time_before, bytes_before), (time, peak) = costs.values()
        times = "; ".join(f"{int(rows):,} rows {ms:,.1f} ms" for rows, (ms, _) in costs.items())
        name = f"Ten times the rows: {feature}"
        yield Result(f"{name}, time", time / time_before, "×", TENFOLD, None, times)
        yield Result(f"{name}, memory", peak / bytes_before, "×", TENFOLD, None, f"{peak:,} bytes")
