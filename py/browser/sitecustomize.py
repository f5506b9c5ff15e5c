"""Let Python start from a small part of its library, and take in the rest as it arrives.

Python runs this module by itself before anything else, in the page only. Pyodide and NumPy import
much that a fit never uses, so each module named below is replaced by a stand-in until start-up is
over. A stand-in that is used later imports the real one.
"""

import gc
import marshal
import os
import sys
from collections import UserString
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourcelessFileLoader
from io import FileIO
from types import CodeType, ModuleType
from typing import Any

LIBRARY = os.path.dirname(__file__)
PYC_HEADER_BYTES = 16


class Unpacked(SourcelessFileLoader):
    """Goes straight to a pack's bytecode. Python's own search takes longer than most modules do."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> ModuleSpec | None:
        stem = f"{LIBRARY}/{name.replace('.', '/')}"
        for origin, folders in ((f"{stem}.pyc", None), (f"{stem}/__init__.pyc", [stem])):
            if os.access(origin, os.F_OK):
                spec = ModuleSpec(name, cls(name, origin), origin=origin)
                spec.submodule_search_locations, spec.has_location = folders, True
                spec.cached = origin
                return spec
        return None

    def get_code(self, fullname: str) -> CodeType:
        with FileIO(self.path) as file:
            code: CodeType = marshal.loads(file.read()[PYC_HEADER_BYTES:])
        return code


class StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)

        def real() -> Any:
            if sys.modules.get(self.__name__) is self:
                del sys.modules[self.__name__]
            return getattr(import_module(self.__name__), name)

        if sys.modules.get(self.__name__) is self:
            return lambda *arguments, **keywords: real()(*arguments, **keywords)
        return real()


# Each module, with what is read from it during start-up.
DEFERRED: dict[str, dict[str, object]] = {
    "asyncio": {},
    "ctypes": {},
    "pickle": {},
    "platform": {},
    "traceback": {},
    "_pyodide.docstring": {"get_cmeth_docstring": lambda function: ""},
    "pyodide.webloop": {"_initialize_event_loop": lambda: None},
    "pyodide._package_loader": {
        "SITE_PACKAGES": UserString("/lib/python3.14/site-packages"),
        "DSO_DIR": UserString("/usr/lib"),
        "init_loaded_packages": lambda: None,
    },
    "numpy._core._add_newdocs": {},
    "numpy._core._add_newdocs_scalars": {},
    "numpy.linalg._umath_linalg": {},
}

sys.meta_path.insert(sys.meta_path.index(PathFinder), Unpacked)
gc.disable()  # Imports make many objects and next to no garbage.
for module_name, attributes in DEFERRED.items():
    sys.modules[module_name] = StandIn(module_name)
    vars(sys.modules[module_name]).update(attributes)


def start() -> None:
    """Import NumPy, which ends start-up: from here on every import is real."""
    import_module("numpy")
    for name in DEFERRED:
        if isinstance(sys.modules.get(name), StandIn):
            del sys.modules[name]
    gc.freeze()
    gc.enable()


def notice_new_files() -> None:
    """Forget which modules and encodings were missing before a pack arrived."""
    sys.path_importer_cache.clear()
    import_module("encodings")._cache.clear()


def start_event_loop() -> None:
    """Do what Pyodide would have done at start-up. micropip needs it."""
    import_module("pyodide.webloop")._initialize_event_loop()


def call_if_loaded(module: str, name: str, *arguments: object) -> object:
    """A function's result, or None if it needs a module from a pack that is not here yet."""
    try:
        return getattr(import_module(module), name)(*arguments)
    except ImportError:
        return None
