"""Use the product as a visitor would, to learn what it imports and to pre-render its views.

Each stage imports what it needs only when it starts, or the stage before would be charged for it.
"""

import sys

WORK = "/project/.cache/work"
SOURCE_FOLDERS = ("/project/py/browser/", "/project/py/", "/lib/python3.14/")
OURS = ("fitlens", "fitlens_app")


def imported_files() -> list[str]:
    """The files of the modules imported so far, by their names in a pack."""
    names = []
    for module in list(sys.modules.values()):
        origin = getattr(getattr(module, "__spec__", None), "origin", None) or ""
        folder = next((folder for folder in SOURCE_FOLDERS if origin.startswith(folder)), None)
        if folder and "sitebuild" not in origin:
            name = origin.removeprefix(folder)
            names.append(name + "c" if name.endswith(".py") else name)
    return names


def import_numpy() -> None:
    import sitecustomize

    sitecustomize.start()


def drag_a_point() -> None:
    from fitlens_app import engine

    move = '{"id": "rows", "type": "move", "index": 0, "x": 2.5, "y": 9}'
    engine.step("workbench", None, move)


def prerender() -> dict[str, object]:
    from fitlens_app import engine, routes, wire

    return {route: wire.as_text(*engine.step(route, None, None)) for route in routes.every_route()}


def import_everything() -> None:
    import importlib
    import pkgutil

    for name in OURS:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            try:
                importlib.import_module(module.name)
            except ModuleNotFoundError as error:
                if error.name != "python_calamine":  # It has a pack of its own.
                    raise
    importlib.import_module("fitlens_app.engine").warm_up()
    importlib.import_module("numpy.linalg._umath_linalg")  # Curves use it, through a stand-in.


def compile_ours() -> None:
    import shutil
    from pathlib import Path

    from .bytecode import compile_in_place

    target = Path(WORK, "ours")
    unshipped = shutil.ignore_patterns("__pycache__", "py.typed")
    for name in OURS:
        shutil.copytree(f"/project/py/{name}", target / name, ignore=unshipped)
    shutil.copytree("/project/py/browser", target, ignore=unshipped, dirs_exist_ok=True)
    compile_in_place(target, keep_types=False)


def write_json(name: str, value: object) -> None:
    import json

    with open(f"{WORK}/{name}.json", "w", encoding="utf-8") as file:
        json.dump(value, file)


def main() -> None:
    imported = {"boot": imported_files()}
    import_numpy()
    imported["numpy"] = imported_files()
    drag_a_point()
    imported["core"] = imported_files()
    write_json("views", prerender())
    import_everything()
    imported["extra"] = imported_files()
    write_json("imported", imported)
    compile_ours()

    from .. import contract

    contract.main()
