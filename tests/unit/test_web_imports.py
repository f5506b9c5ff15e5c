"""The TypeScript imports go one way: between folders, and between files."""

import graphlib
import re

from sitebuild.tools import ROOT

WEB = ROOT / "web"
# Each may import only from those before it. "" is the files at the top, such as main.tsx.
FOLDERS = (
    "engine < work < controls < plot < export < homework < share < workbench < marking < lessons"
    " < pages"
)
LAYERS = [*FOLDERS.split(" < "), "", "build"]
IMPORT = re.compile(r"""\b(?:from|import)\s*\(?["'](\.[^"']*)["']""")


def imports():
    """For each source file, the source files that it imports: types and late imports too."""
    files = {path.with_suffix(""): path for path in WEB.rglob("*.ts*")}
    return {
        path: [
            files[target]
            for name in IMPORT.findall(path.read_text(encoding="utf-8"))
            if (target := (path.parent / name).resolve()) in files
        ]
        for path in files.values()
    }


def layer(path):
    folder, *rest = path.relative_to(WEB).parts
    return LAYERS.index(folder if rest else "")


def test_a_folder_imports_only_from_those_beneath_it():
    pairs = [(path, target) for path, targets in imports().items() for target in targets]
    assert (WEB / "main.tsx", WEB / "App.tsx") in pairs
    assert [(path.name, target.name) for path, target in pairs if layer(target) > layer(path)] == []


def test_no_files_import_each_other_in_a_circle():
    graphlib.TopologicalSorter(imports()).prepare()
