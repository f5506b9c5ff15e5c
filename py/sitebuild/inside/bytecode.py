"""Replace source files by bytecode, so that the page never compiles a module."""

import ast
import marshal
import warnings
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from .untyped import remove_types

# The flag says that no source is to be checked, so the hash after it is never read.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compile_in_place(folder: Path, keep_types: bool = True) -> None:
    for source in list(folder.rglob("*.py")):
        name = source.relative_to(folder).as_posix()
        module = ast.parse(source.read_bytes(), name)
        if not keep_types:
            remove_types(module)
        code = compile(module, name, "exec", optimize=2)
        source.with_suffix(".pyc").write_bytes(HEADER + marshal.dumps(code))
        source.unlink()


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    compile_in_place(Path("/project/.cache/library"))
