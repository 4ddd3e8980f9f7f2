"""The formats that can be imported: how each is recognised by its content, read, and which tool takes it."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from ...adapters.pictures import extension_of
from ...domain.core.refusals import Refusal
from ...domain.ledger.imports.attachments import Attachment
from ...domain.ledger.statements import open_statement
from ...domain.people.archive import FORMAT, Archive
from .calendars import is_calendar, read_calendar_file
from .file import File
from .triples import holds_triples, read_triples

_JSON = re.compile(r'\{|\[\s*([\[\]{"]|\d+\s*[,\]])|```|//|/\*')


@dataclass(frozen=True)
class Format:
    tool: str
    """A tool of the DIRECT toolset. The options of an import are further arguments to it."""
    recognises: Callable[[File], bool]
    read: Callable[[File], Any]
    """Gives the tool's first argument, or raises Refusal. It runs before the transaction, so it may be slow."""


def format_of(file: File) -> Format:
    if not file.head:
        raise Refusal("import.empty", name=file.name)
    return next(each for each in FORMATS if each.recognises(file))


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
        raise Refusal("import.bad_value", name=name, place=place.removeprefix(" → "), reason=fault["msg"]) from None


def _json(file: File) -> Any:
    try:
        return json.loads(file.text(), parse_float=Decimal)
    except json.JSONDecodeError as error:
        raise Refusal("import.not_json", name=file.name, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("import.not_export", name=file.name) from None


# The first that recognises a file reads it, so a new format goes above the last, which takes anything.
FORMATS = (
    Format("import_receipt", lambda file: bool(extension_of(file.content)), lambda f: Attachment(f.name, f.content)),
    Format("import_calendar", lambda f: is_calendar(f.head), lambda f: read_calendar_file(f.name, f.content)),
    Format("import_triples", holds_triples, read_triples),
    Format("import_archive", lambda file: bool(_JSON.match(file.head)), read_archive),
    Format("import_statement", lambda _: True, lambda file: open_statement(file.name, file.content)),
)
