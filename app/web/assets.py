"""The front end's files as they are served: read once, with the styles joined, and each language's words."""

import gzip
import json
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from string import Template

from .guide import guide_files

FOLDER = Path(__file__).parent / "static"

# Not from `mimetypes`, which on some systems calls JavaScript plain text.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}

_FRAME = ("main.js", "kit.js", "pages.js", "core/", "shell/", "ui/")
"""The scripts that every page needs."""
_OFFLINE = ("lists/", "forms/writing.js", "forms/questions.js")
"""What else the app needs to show the lists with no connection."""


@dataclass(frozen=True)
class Asset:
    content: bytes
    media_type: str

    @cached_property
    def zipped(self) -> bytes:
        return gzip.compress(self.content, mtime=0)


@dataclass(frozen=True)
class Assets:
    version: str
    """A digest of every file, so the same on every server that runs the same release."""
    pages: list[str]
    files: dict[str, Asset]


@cache
def read_assets(folder: Path = FOLDER) -> Assets:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in MEDIA_TYPES)
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths} | guide_files()
    version = sha256(b"\0".join(name.encode() + content for name, content in files.items())).hexdigest()[:12]
    root, pages = f"/static/{version}", [path.parent.name for path in sorted(folder.glob("pages/*/page.js"))]
    frame = [f"{root}/{name}" for name in files if name.startswith(_FRAME) and name.endswith(".js")]

    joined = {"all.css": _styles(files)} | {f"words/{each.name}.json": _words(each) for each in folder.glob("words/*/")}
    offline = [name for name in files if name.startswith(_OFFLINE) and name.endswith(".js")]
    essentials = [*frame, *(f"{root}/{name}" for name in (*offline, *sorted(joined), "icons/icon.svg"))]
    build = json.dumps({"version": version, "root": root, "pages": pages, "essentials": essentials})
    preloads = "".join(f'<link rel="modulepreload" href="{address}">' for address in frame)
    cards = [path.stem for path in sorted(folder.glob("cards/*.js"))]
    index = Template(files["index.html"].decode()).substitute(
        version=version, root=root, pages=" ".join(pages), cards=" ".join(cards), preloads=preloads
    )
    files |= joined | {"index.html": index.encode(), "sw.js": files["sw.js"].replace(b'"__BUILD__"', build.encode())}
    return Assets(version, pages, {name: Asset(data, MEDIA_TYPES[Path(name).suffix]) for name, data in files.items()})


def _styles(files: dict[str, bytes]) -> bytes:
    """The shared sheets come first, so that a page's own can override them."""
    names = [name for name in files if name.endswith(".css")]
    names.sort(key=lambda name: (not name.startswith("styles/"), not name.startswith("ui/")))
    return b"\n".join(files[name] for name in names)


def _words(language: Path) -> bytes:
    areas = {path.stem: json.loads(path.read_bytes()) for path in sorted(language.glob("*.json"))}
    return json.dumps(areas, ensure_ascii=False, separators=(",", ":")).encode()
