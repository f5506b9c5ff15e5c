"""Let Python start from a small part of its library, and take in the rest as it arrives.

Python runs this module by itself before anything else, in the page only. Pyodide and NumPy import
much that a fit never uses, so each module named below is replaced by a stand-in until start-up is
over. A stand-in that is used later imports the real one.
"""

import gc
import sys
from collections import UserString
from importlib import import_module
from types import ModuleType
from typing import Any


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
    "traceback": {},
    "_pyodide.docstring": {"get_cmeth_docstring": lambda function: ""},
    "pyodide.webloop": {"_initialize_event_loop": lambda: None},
    "pyodide._package_loader": {
        "SITE_PACKAGES": UserString("/lib/python3.14/site-packages"),
        "DSO_DIR": UserString("/usr/lib"),
        "init_loaded_packages": lambda: None,
    },
    "numpy._core._add_newdocs": {},
}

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
