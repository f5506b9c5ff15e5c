"""A slip of the keyboard in a view, an action or a query fails the type checkers."""

import json
import re
import subprocess
import sys

from sitebuild import contract, tools

PYTHON = """
from fitlens_app import marks
from fitlens_app.view import View, scene, table

marks.points([1], [2], legend="Cars")
marks.points([1], [2], legnd="Cars")  # wrong
marks.path([1], [2], reveals=("fit",))
marks.path([1], [2], reveals=("fitt",))  # wrong
table("Sums", [], [], prse=True)  # wrong
view: View = {"scene": scene(), "selcted": None}  # wrong
"""

TYPESCRIPT = """
import type { Action, Answer, LessonView, Query } from "ROOT/web/engine/view";

export const a: Action = { id: "tilt", value: 0.5 };
export const b: Action = { id: "tlit", value: 0.5 }; // wrong
export const c: Action = { id: "tilt", value: "steep" }; // wrong
export const d: Action = { id: "handles", index: 0, x: 1, y: 2 };
export const e: Action = { id: "handles", indx: 0, x: 1, y: 2 }; // wrong
export const f: Query = { id: "workbench" };
export const g: Query = { id: "wrokbench" }; // wrong
export const h: Answer<"workbench"> = 1; // wrong
export const i = (view: LessonView) => view.scene.figures[0].marks[0].legend;
export const j = (view: LessonView) => view.scene.figures[0].marks[0].legnd; // wrong
"""


def assert_only_wrong_lines_fail(file, *command):
    report = subprocess.run(command, capture_output=True, text=True, cwd=tools.ROOT).stdout
    failed = {int(line) for line in re.findall(rf"{file.name}[:(](\d+).*error", report)}
    lines = enumerate(file.read_text().splitlines(), 1)
    assert failed == {number for number, line in lines if line.endswith("wrong")}, report


def test_mypy_checks_views_and_marks(tmp_path):
    (file := tmp_path / "slips.py").write_text(PYTHON)
    assert_only_wrong_lines_fail(file, sys.executable, "-m", "mypy", file)


def test_tsc_checks_views_actions_and_queries_against_python(tmp_path):
    contract.main()
    (file := tmp_path / "slips.ts").write_text(TYPESCRIPT.replace("ROOT", tools.ROOT.as_posix()))
    settings = {"extends": str(tools.ROOT / "tsconfig.json"), "include": [file.name]}
    settings["compilerOptions"] = {"types": []}
    (tmp_path / "tsconfig.json").write_text(json.dumps(settings))
    tsc = tools.ROOT / "node_modules/typescript/bin/tsc"
    assert_only_wrong_lines_fail(file, "node", tsc, "--project", tmp_path)
