"""The files with which a browser installs the site to a home screen."""

import json
import shutil
from pathlib import Path

from . import tools

ICONS = {size: f"icon-{size}.png" for size in (192, 512)}


def write_files(site: Path) -> None:
    icons = [
        {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": "any maskable"}
        for size, name in ICONS.items()
    ]
    manifest = {
        "name": "Fitlens",
        "start_url": "./",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": icons,
    }
    (site / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    for name in ICONS.values():
        shutil.copy(tools.ROOT / "web/icons" / name, site)
