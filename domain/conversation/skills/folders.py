"""A skill as people pass one around: a folder, a ZIP of one, or a lone SKILL.md."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from ....charsets import decoded
from ...core.refusals import Refusal
from ...core.text import is_storable, made_storable
from .document import tidy

MAIN = "SKILL.md"
MAX_FILES = 100
MAX_BYTES = 2**20
MAX_ENTRIES = 2000
EXAMPLES = Path(__file__).with_name("examples")

Opener = Callable[[], bytes | None]
"""Gives at most MAX_BYTES + 1 of a file, or None for one that is not the skill's to read."""


@dataclass(frozen=True)
class Folder:
    text: str
    files: dict[str, str] | None
    """None for a lone SKILL.md, which says nothing of the files beside it."""
    left_out: list[str]
    """Links, and files that are not text."""


def examples() -> dict[str, Path]:
    return {each.parent.name: each.parent for each in sorted(EXAMPLES.glob(f"*/{MAIN}"))}


def read_path(path: Path) -> Folder:
    try:
        if path.is_dir():
            return _gathered(_in_folder(path.resolve()))
        if not path.is_file():
            raise FileNotFoundError
        return read_upload(_start_of(path))
    except OSError:
        raise Refusal("skill.unreadable", name=made_storable(str(path))) from None


def read_upload(content: bytes) -> Folder:
    if len(content) > MAX_BYTES:
        raise Refusal("skill.too_large", files=MAX_FILES)
    if not content.startswith(b"PK"):
        return replace(_gathered([(MAIN, lambda: content)]), files=None)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = (each for each in archive.infolist() if not each.is_dir())
            return _gathered((each.filename.replace("\\", "/"), partial(_unzipped, archive, each)) for each in entries)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        raise Refusal("skill.bad_zip") from None


def checked_files(files: Mapping[str, str]) -> dict[str, str]:
    if len(files) > MAX_FILES or sum(map(len, files.values())) > MAX_BYTES:
        raise Refusal("skill.too_large", files=MAX_FILES)
    for name, text in files.items():
        if not name.isprintable() or len(name) > 200 or {"", ".", ".."} & set(name.split("/")):
            raise Refusal("skill.bad_path", name=made_storable(name[:200]))
        if not is_storable(text):
            raise Refusal("input.unstorable")
    return dict(files)


def _gathered(entries: Iterable[tuple[str, Opener]]) -> Folder:
    found = {PurePosixPath(name): read for name, read in entries if not any(map(_is_litter, name.split("/")))}
    mains = [each for each in found if each.name.lower() == MAIN.lower()]
    nearest = [each for each in mains if len(each.parts) == min(len(main.parts) for main in mains)]
    if len(nearest) != 1:
        raise Refusal("skill.several" if nearest else "skill.no_main")
    [main], texts, left_out, room = nearest, {}, [], MAX_BYTES
    for path in sorted(each for each in found if each.is_relative_to(main.parent)):
        name, content = MAIN if path == main else str(path.relative_to(main.parent)), found[path]()
        if (room := room - len(content or b"")) < 0:
            raise Refusal("skill.too_large", files=MAX_FILES)
        if content is None or (text := decoded(content)) is None or not is_storable(text):
            left_out.append(made_storable(name))
        else:
            texts[name] = tidy(text)
    if MAIN not in texts:
        raise Refusal("skill.not_text")
    return Folder(texts.pop(MAIN), checked_files(texts), left_out)


def _in_folder(root: Path) -> Iterator[tuple[str, Opener]]:
    seen = 0
    for parent, folders, files in os.walk(root):
        folders[:] = [each for each in folders if not _is_litter(each)]
        if (seen := seen + len(folders) + len(files)) > MAX_ENTRIES:
            raise Refusal("skill.too_large", files=MAX_FILES)
        for path in (Path(parent, name) for name in files):
            inside = path.is_file() and path.resolve().is_relative_to(root)
            yield path.relative_to(root).as_posix(), partial(_start_of, path) if inside else lambda: None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _unzipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The others unpack whole, to any size.
        raise zipfile.BadZipFile
    with archive.open(entry) as file:
        is_link = entry.external_attr >> 28 == 0xA
        return None if is_link else file.read(MAX_BYTES + 1)


def _is_litter(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name in ("__MACOSX", "__pycache__", "node_modules")
