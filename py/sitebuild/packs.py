"""Split the Python library into the packs that the page loads one after another.

`boot` starts Python, `numpy` imports NumPy and `core` answers the workbench: together they set the
start-up time, so they hold only the modules seen to be imported. `extra` holds the rest of our own
code and what it imports. `rest` holds everything else, for micropip and for the user's own Python.
"""

import io
import json
import lzma
import re
import zipfile
from pathlib import Path

from . import tools

LIBRARY = tools.CACHE / "library"
UNPACKED_WHEELS = ("numpy", "micropip", "charset_normalizer")
# None of these can run in a page: they need a compiler, a process or a socket.
UNUSED = re.compile(
    r"(.*/)?(tests|f2py|include|_examples|_pyinstaller)/|.*_tests\.cpython|pydoc_data"
    r"|multiprocessing|xmlrpc|wsgiref|http/server|(imap|smtp|ftp|pop)lib|mailbox"
)


def run_in_pyodide(module: str, library: Path | None = None) -> None:
    tools.run_typescript(tools.ROOT / "web/build/pyodide.ts", module, library or "")


def is_shipped(name: str) -> bool:
    path = Path(name)
    needed_type = path.suffix in (".py", ".so") or path.name == "METADATA"
    return needed_type and not UNUSED.match(name)


def compile_library() -> None:
    """Unpack the standard library and the wheels into one folder, as bytecode."""

    def unpack_and_compile() -> None:
        tools.empty(LIBRARY)
        for path in [tools.PYODIDE / "python_stdlib.zip", *map(tools.wheel, UNPACKED_WHEELS)]:
            with zipfile.ZipFile(path) as archive:
                archive.extractall(LIBRARY, [n for n in archive.namelist() if is_shipped(n)])
        run_in_pyodide("sitebuild.inside.bytecode")

    here = Path(__file__)
    pins = [tools.BROWSER_REQUIREMENTS, tools.PYODIDE / "package.json"]
    steps = [here, here.parent / "inside/bytecode.py"]
    tools.once(LIBRARY, pins + steps, "Compiling the Python library", unpack_and_compile)


def files_under(folder: Path) -> dict[str, Path]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path for path in files}


def pack(contents: dict[str, bytes]) -> bytes:
    """One line of JSON giving each file's size, then the files end to end."""
    sizes = json.dumps({name: len(content) for name, content in contents.items()})
    return b"".join([sizes.encode(), b"\n", *contents.values()])


def compressed(data: bytes) -> bytes:
    """Compress, remembering the result, since most packs outlast most edits."""
    saved = tools.CACHE / "compressed" / tools.digest(data)
    if not saved.exists():
        saved.parent.mkdir(exist_ok=True)
        saved.with_suffix(".part").write_bytes(xz(data))
        saved.with_suffix(".part").replace(saved)
    return saved.read_bytes()


def xz(data: bytes) -> bytes:
    # pb=0 suits code, whose bytes are not aligned in words.
    settings = {"id": lzma.FILTER_LZMA2, "preset": 7, "nice_len": 128, "lc": 4, "pb": 0}
    return lzma.compress(data, check=lzma.CHECK_CRC32, filters=[settings])


def uncompressed(wheel: Path) -> bytes:
    """The same files in a zip that only stores them, so that xz can do better."""
    stored = io.BytesIO()
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(stored, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name))
    return stored.getvalue()


def make_packs(work: Path) -> dict[str, bytes]:
    """The packs, from what `inside.survey` left in the work folder."""
    ours = files_under(work / "ours")
    files = files_under(LIBRARY) | ours
    imported = json.loads((work / "imported.json").read_text())
    # Data that only lessons use come with the lessons, in `extra`.
    data = {name for name in ours if not name.endswith(".pyc") and "/lessons/" not in name}
    encodings = {name for name in files if name.startswith("encodings/")}
    stages = {
        "boot": set(imported["boot"]),
        "numpy": set(imported["numpy"]),
        "core": set(imported["core"]) | data,
        "extra": set(imported["extra"]) | set(ours) | encodings,
        "rest": set(files),
    }
    packs: dict[str, bytes] = {}
    packed: set[str] = set()
    for name, wanted in stages.items():
        by_type = sorted(wanted - packed, key=lambda file: (Path(file).suffix, file))
        packs[name] = pack({file: files[file].read_bytes() for file in by_type})
        packed |= wanted
    wheels = map(tools.wheel, ("python_calamine", "xlrd"))
    packs["workbooks"] = pack({wheel.name: uncompressed(wheel) for wheel in wheels})
    return packs
