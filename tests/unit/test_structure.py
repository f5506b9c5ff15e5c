"""Imports go one way, and the library explains itself."""

import ast
import importlib
import inspect
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import fitlens

SOURCE = Path(__file__).resolve().parents[2] / "py"


def modules(package):
    paths = sorted((SOURCE / package).rglob("*.py"))
    names = (".".join(path.relative_to(SOURCE).with_suffix("").parts) for path in paths)
    return {name.removesuffix(".__init__"): path for name, path in zip(names, paths, strict=True)}


def imports(package):
    """Each module's imports from its own package: late ones, and those for types, too."""
    known, graph = modules(package), {}
    for name, path in known.items():
        folder = ".".join(path.parent.relative_to(SOURCE).parts)
        found = set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), folder)
                members = (f"{base}.{alias.name}" for alias in node.names)
                found |= {member if member in known else base for member in members}
        graph[name] = found & known.keys()
    return graph


@pytest.mark.parametrize("package", ["fitlens", "fitlens_app"])
def test_no_import_goes_round_in_a_circle(package):
    graph = imports(package)
    assert any(graph.values())
    TopologicalSorter(graph).prepare()  # It raises, and names the circle.


def test_the_folders_of_the_library_are_layers():
    layers = ["formulas", "solvers", "tables", "models", "checks"]
    for name, imported in imports("fitlens").items():
        own, *others = (f"{module}.".split(".")[1] for module in (name, *imported))
        if own in layers:
            assert not set(others) & set(layers[layers.index(own) + 1 :]), name


def is_documented(owner, name):
    """A method that overrides another is defined by the other's docstring."""
    return any(vars(base)[name].__doc__ for base in owner.__mro__ if name in vars(base))


def undocumented(name, path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in tree.body:
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith("_"):
            continue
        value = getattr(importlib.import_module(name), node.name)
        if not (ast.get_docstring(node) or (inspect.isfunction(value) and value.__doc__)):
            yield f"{name}.{node.name}"
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            is_public = isinstance(member, ast.FunctionDef) and not member.name.startswith("_")
            if is_public and not is_documented(value, member.name):
                yield f"{name}.{node.name}.{member.name}"


def test_every_public_member_of_the_library_has_a_docstring():
    missing = [member for module in modules("fitlens").items() for member in undocumented(*module)]
    assert not missing, "\n".join(missing)


def private_members_of_others(path):
    """A class may use its own on another instance, so those that the module names on self pass."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    uses = [n for n in nodes if isinstance(n, ast.Attribute) and re.match("_[a-z]", n.attr)]
    own = {use.attr for use in uses if ast.unparse(use.value) == "self"}
    for use in uses:
        owner = ast.unparse(use.value)
        is_held = owner.startswith("self.") and not owner.endswith(")")
        is_foreign = is_held or (owner != "super()" and use.attr not in own)
        if is_foreign and use.attr not in ("_replace", "_asdict", "_fields"):
            yield f"{path.name}: {ast.unparse(use)}"


def test_no_fit_reaches_into_another():
    paths = modules("fitlens/models").values()
    assert not [use for path in paths for use in private_members_of_others(path)]


def test_type_checkers_and_programs_see_the_same_public_names():
    tree = ast.parse(Path(fitlens.__file__).read_text(encoding="utf-8"))
    typed = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
    assert {alias.name: node.module for node in typed for alias in node.names} == fitlens._MODULES
