"""Collect the licence notices of everything that the page carries."""

import json
import zipfile
from collections.abc import Iterator

from . import tools

# Pyodide's npm package has no licence file. Its licence is the MPL 2.0, as micropip's is.
PYODIDE_NOTICE = """\
Mozilla Public License 2.0, given in full under micropip. Source: https://github.com/pyodide/pyodide
Its binaries are unchanged. They contain CPython (Copyright (c) 2001 Python Software Foundation, all
rights reserved; https://docs.python.org/3/license.html) and Emscripten's runtime (Copyright (c)
2010-2014 Emscripten authors; MIT and University of Illinois/NCSA licences).
Python's standard library and NumPy are shipped as bytecode, without docstrings or tests.
"""
XZ_NOTICE = """\
MIT licence, given in full under preact. Based on xzwasm, copyright (c) Steve Sanderson. It contains
walloc, copyright (c) 2020 Igalia, S.L. (MIT), and xz-embedded by Lasse Collin and Igor Pavlov
(public domain).
"""
WITHOUT_LICENCE_FILE = {"pyodide": PYODIDE_NOTICE, "xz-decompress": XZ_NOTICE}


def wheel_notices() -> Iterator[tuple[str, str]]:
    for wheel in sorted(tools.WHEELS.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            names = [name for name in archive.namelist() if ".dist-info/licen" in name.lower()]
            texts = [archive.read(name).decode() for name in names]
        yield " ".join(wheel.name.split("-")[:2]), "\n".join(texts)


def npm_notices() -> Iterator[tuple[str, str]]:
    lock = json.loads((tools.ROOT / "package-lock.json").read_text(encoding="utf-8"))
    for folder, package in lock["packages"].items():
        if folder and not package.get("dev"):
            name = folder.removeprefix("node_modules/")
            title = f"{name} {package['version']}"
            if name in WITHOUT_LICENCE_FILE:
                yield title, WITHOUT_LICENCE_FILE[name]
            for path in (tools.ROOT / folder).glob("LICENSE*"):
                yield title, path.read_text(encoding="utf-8")


def notices() -> str:
    rule = "=" * 80
    parts = [*npm_notices(), *wheel_notices()]
    sections = (f"{rule}\n{title}\n{rule}\n{text.strip()}\n" for title, text in parts)
    return "\n".join(["Fitlens carries this software, made by others.\n", *sections])
