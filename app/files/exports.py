"""A user's export as a file, out and back in. Pictures go out one at a time, and any long list comes in in pieces."""

import json
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from pydantic import ValidationError

from ...domain.core.refusals import Refusal, Unfit
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.archive import FORMAT, LONG_LISTS, Archive, export_lazily
from .file import File, OnDisk, could_be_export
from .json_rows import PIECE_BYTES, Piece, check_density, cut_up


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
    """Of a large file only the start of each long list is read now. The rest is read as it is imported."""
    if len(file.content) > PIECE_BYTES and not isinstance(file.content, OnDisk):
        file = File(file.name, file.text().encode(errors="surrogatepass"))
    is_large = len(file.content) > PIECE_BYTES and could_be_export(file.content[:100])
    head, later = cut_up(file, LONG_LISTS) if is_large else (file.content[:], [])
    name, data = file.name, _json(File(file.name, head))
    version = data.get("format") if isinstance(data, dict) else None
    if str(version).removesuffix(".0") == str(FORMAT):
        version = data["format"] = FORMAT
    if not isinstance(version, int) or version < FORMAT:
        raise Refusal("import.not_export", name=name)
    if version > FORMAT:
        raise Refusal("import.newer", name=name, format=version)
    return _validated(name, data).continued([(each.key, each.first, partial(_piece, file, each)) for each in later])


def _piece(file: File, piece: Piece) -> Archive:
    rows = _json(File(file.name, b"[%b]" % file.content[piece.span]))
    return _validated(file.name, {"format": FORMAT, piece.key: rows}, piece.first)


def _validated(name: str, data: Any, rows_before: int = 0) -> Archive:
    try:
        return Archive.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(
            f" {step + 1 + rows_before * (depth == 1)}" if isinstance(step, int) else f" → {step}"
            for depth, step in enumerate(fault["loc"])
        )
        raise Unfit("import.bad_value", [fault], name=name, place=place.removeprefix(" → ")) from None


def _json(file: File) -> Any:
    check_density(file.name, text := file.text())
    try:
        return json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refusal("import.not_json", name=file.name, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("import.not_export", name=file.name) from None
