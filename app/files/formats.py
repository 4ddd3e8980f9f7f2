"""The formats that can be imported: how each is recognised by its content, read, and which tool takes it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...adapters.pictures import extension_of
from ...domain.core.refusals import Refusal
from ...domain.ledger.imports.attachments import Attachment
from ...domain.ledger.statements import open_statement
from .calendars import is_calendar, read_calendar_file
from .exports import read_archive
from .file import File, OnDisk
from .triples import holds_triples, read_triples

_JSON = re.compile(r'\{(?!\d:)|\[\s*([\[\]{"]|\d+\s*[,\]])|```|//|/\*')
"""Not "{1:", with which the SWIFT envelope of an MT940 statement starts."""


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


# The first that recognises a file reads it, so a new format goes above the last, which takes anything.
FORMATS = (
    Format("import_archive", lambda file: isinstance(file.content, OnDisk), read_archive),
    Format("import_receipt", lambda file: bool(extension_of(file.content)), lambda f: Attachment(f.name, f.content)),
    Format("import_calendar", lambda f: is_calendar(f.head), lambda f: read_calendar_file(f.name, f.content)),
    Format("import_triples", holds_triples, read_triples),
    Format("import_archive", lambda file: bool(_JSON.match(file.head)), read_archive),
    Format("import_statement", lambda _: True, lambda file: open_statement(file.name, file.content)),
)
