"""Reading a file that a user hands over for import."""

import codecs
import json
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..domain.archive import FORMAT, Archive
from ..domain.refusals import Refusal
from ..domain.text import made_storable

MAX_MEGABYTES = 200


def read_archive(path: Path) -> Archive:
    name = made_storable(path.name)
    data = _json(_text(_bytes(path, name), name), name)
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < FORMAT:
        raise Refusal("import.not_export", name=name)
    if version > FORMAT:
        raise Refusal("import.newer", name=name, format=version)
    try:
        return Archive.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f" {step + 1}" if isinstance(step, int) else f" → {step}" for step in fault["loc"])
        raise Refusal("import.bad_value", name=name, place=place.removeprefix(" → "), reason=fault["msg"]) from None


def _bytes(path: Path, name: str) -> bytes:
    limit = MAX_MEGABYTES * 2**20
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise Refusal("import.unreadable", name=name, reason=getattr(error, "strerror", None) or error) from None
    if len(content) > limit:
        raise Refusal("import.too_large", name=name, limit=MAX_MEGABYTES)
    return content


def _text(content: bytes, name: str) -> str:
    """Windows editors and shells re-save JSON with a byte order mark, as UTF-16, or in the Chinese code page."""
    for encoding in (json.detect_encoding(content), "gb18030"):
        try:
            return codecs.decode(content, encoding)
        except UnicodeDecodeError:
            continue
    raise Refusal("import.not_text", name=name)


def _json(text: str, name: str) -> Any:
    if not text.strip():
        raise Refusal("import.empty", name=name)
    try:
        return json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refusal("import.not_json", name=name, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("import.not_export", name=name) from None
