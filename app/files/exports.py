"""A user's export as a file, out and back in. Its pictures pass through memory one at a time."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from tempfile import TemporaryFile
from typing import Any

from pydantic import ValidationError

from ...domain.core.refusals import Refusal, Unfit
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.archive import FORMAT, Archive, export_lazily
from .file import MEGABYTES_IN_MEMORY, File, OnDisk
from .json_size import has_more

MOST_CONTAINERS = 2_000_000

_PICTURE = re.compile(rb'"content"\s{0,9}:\s{0,9}"(?=[A-Za-z0-9+/]{4096})')
_OVERLAP = 2**13
"""Longer than what `_PICTURE` looks at."""
_BLOCK = 2**16


def spool_export(unit: UnitOfWork, encoded: Callable[[Any], bytes]) -> tuple[dict[str, Any], Iterator[bytes]]:
    """All but the pictures, and the whole file's bytes. They wait on disk, so that a slow reader holds no lock."""
    data = export_lazily(unit)
    pictures, file = data.pop("pictures"), TemporaryFile()  # noqa: SIM115 - OnDisk closes it
    spooled = OnDisk(file)
    file.write(encoded(data).rstrip().removesuffix(b"}").rstrip() + b',\n  "pictures": [')
    for number, picture in enumerate(pictures):
        file.write((b"," if number else b"") + encoded(picture))
    file.write(b"]\n}\n")
    file.flush()
    return data, spooled.blocks()


def read_archive(file: File) -> Archive:
    name, data = file.name, _json(file)
    version = data.get("format") if isinstance(data, dict) else None
    if str(version).removesuffix(".0") == str(FORMAT):
        version = data["format"] = FORMAT
    if not isinstance(version, int) or version < FORMAT:
        raise Refusal("import.not_export", name=name)
    if version > FORMAT:
        raise Refusal("import.newer", name=name, format=version)
    try:
        return Archive.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f" {step + 1}" if isinstance(step, int) else f" → {step}" for step in fault["loc"])
        raise Unfit("import.bad_value", [fault], name=name, place=place.removeprefix(" → ")) from None


def _json(file: File) -> Any:
    text, pictures = _without_pictures(file)
    # An export spends over 40 characters on each object or list, and over 12 on each value.
    containers = min(20_000 + len(text) // 40, MOST_CONTAINERS)
    if has_more(text, "{[", containers) or has_more(text, ",", 200_000 + len(text) // 12):
        raise Refusal("import.too_many_values", name=file.name)
    try:
        data = json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refusal("import.not_json", name=file.name, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("import.not_export", name=file.name) from None
    listed = data.get("pictures") if isinstance(data, dict) else None
    for each in listed if isinstance(listed, list) else ():
        if isinstance(each, dict) and isinstance(content := each.get("content"), str):
            each["content"] = pictures.get(content, content)
    return data


def _without_pictures(file: File) -> tuple[str, dict[str, Callable[[], bytes]]]:
    """The text with a marker in place of each picture's content, and by marker what reads that picture."""
    kept, pictures, at = bytearray(), {}, 0
    while block := file.content[at : at + _BLOCK]:
        found = _PICTURE.search(block)
        length = found.end() if found else len(block) if len(block) < _BLOCK else _BLOCK - _OVERLAP
        kept += block[:length]
        at += length
        if found:
            start, at = at, _end_of_string(file, at)
            kept += rb"\u0000%d" % len(pictures)
            pictures[f"\0{len(pictures)}"] = _reader(file, slice(start, at))
        if len(kept) > MEGABYTES_IN_MEMORY * 2**20:
            raise Refusal("import.too_large", name=file.name, limit=MEGABYTES_IN_MEMORY)
    return File(file.name, bytes(kept)).text(), pictures


def _end_of_string(file: File, start: int) -> int:
    at = start
    while (block := file.content[at : at + _BLOCK]) and b'"' not in block:
        at += len(block)
        if at - start > MEGABYTES_IN_MEMORY * 2**20:
            raise Refusal("import.too_large", name=file.name, limit=MEGABYTES_IN_MEMORY)
    return at + max(block.find(b'"'), 0)


def _reader(file: File, span: slice) -> Callable[[], bytes]:
    def read() -> bytes:
        try:
            return base64.b64decode(json.loads(b'"%b"' % file.content[span]))
        except ValueError:
            raise Refusal("import.not_text", name=file.name) from None

    return read
