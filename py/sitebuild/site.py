"""Assemble the site, its zip and the one-file page."""

import base64
import gzip
import hashlib
import json
import shutil
import time
from typing import Any

from . import home_screen, licences, packs, tools

DIST = tools.ROOT / "dist"
SITE = DIST / "site"
WORK = tools.CACHE / "work"
# Their opening views are in the page itself. Each lesson's are an asset, fetched when visited.
INLINE_PAGES = ("home", "workbench")
XZ_SIGNATURE = b"\xfd7zXZ"


def gz(data: bytes) -> bytes:
    return gzip.compress(data, mtime=0)


def read_work(name: str) -> str:
    return (WORK / name).read_text(encoding="utf-8")


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def file_name(asset: str, data: bytes) -> str:
    # A neutral ending: hosts mistype .wasm, filters block .whl, and servers unzip .gz by halves.
    return f"assets/{asset.replace('/', '-')}.{tools.digest(data)}.bin"


def security_policy(*scripts: str) -> str:
    digests = (hashlib.sha256(script.encode()).digest() for script in scripts)
    hashes = " ".join(f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {hashes} data: blob: 'wasm-unsafe-eval'; "
        "worker-src 'self' data:; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src 'self' data: blob:; manifest-src 'self'; base-uri 'none'; form-action 'none'"
    )


def write_pages(assets: dict[str, bytes], pages: dict[str, Any]) -> None:
    """The same TypeScript assembles these pages and those that "Save offline copy" writes."""
    manifest = {
        "assets": {
            name: {
                "file": file_name(name, data),
                "size": len(data),
                "compression": "xz" if data.startswith(XZ_SIGNATURE) else "gzip",
            }
            for name, data in assets.items()
        },
        "pages": {name: pages[name] for name in INLINE_PAGES},
        "lessons": json.loads(read_work("lessons.json")),
    }
    (WORK / "manifest.json").write_text(to_json(manifest), encoding="utf-8")
    policy = security_policy(read_work("main.js"), read_work("worker.js"))
    (WORK / "policy.txt").write_text(policy, encoding="utf-8")
    tools.run_typescript(tools.ROOT / "web/build/assemble.ts", WORK, SITE, DIST / "fitlens.html")


def build() -> None:
    started = time.perf_counter()
    tools.fetch_node_packages()
    tools.fetch_browser_wheels()
    packs.compile_library()
    tools.empty(WORK)
    packs.run_in_pyodide("sitebuild.inside.survey", packs.LIBRARY)
    tools.run_typescript(tools.ROOT / "web/build/bundle.ts", WORK)
    tools.run_typescript(tools.ROOT / "web/build/scripts.ts", WORK)

    pages = json.loads(read_work("pages.json"))
    notices = licences.notices()
    python = {
        "wasm": (tools.PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "worker": (WORK / "worker.js").read_bytes(),
        **packs.make_packs(WORK),
    }
    texts = {name: to_json(page) for name, page in pages.items() if name not in INLINE_PAGES}
    texts["licences"] = notices
    assets = {name: packs.compressed(data) for name, data in python.items()}
    # Not xz: the page unpacks one xz at a time, so these would wait behind Python's packs.
    assets |= {name: gz(text.encode()) for name, text in texts.items()}

    tools.empty(DIST)
    (SITE / "assets").mkdir(parents=True)
    for name, data in assets.items():
        (SITE / file_name(name, data)).write_bytes(data)
    write_pages(assets, pages)
    shutil.copy(WORK / "serviceWorker.js", SITE / "offline.js")
    home_screen.write_files(SITE)
    (SITE / "licences.txt").write_bytes(notices.encode())
    shutil.make_archive(str(DIST / "fitlens-site"), "zip", SITE)
    print(f"Built dist/ in {time.perf_counter() - started:.1f} s", flush=True)
