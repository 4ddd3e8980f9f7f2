"""Tools for files that were attached in chat, and for handing the ledger back. None of them takes a path."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp
from typing import Annotated, Any, BinaryIO, Literal
from urllib.parse import urlencode

from pydantic.json_schema import SkipJsonSchema

from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import Selection
from ...domain.ledger.entries import Entry
from ...domain.ledger.exports import EXTENSIONS, Format, export_ledger
from ...domain.ledger.finding import Filter
from ...domain.ledger.imports.attachments import attached, has_picture, pictures_of
from ...domain.ledger.statements.mapping import ColumnMapping
from ...domain.ledger.statements.statement import ColumnName, CurrencyName, DateOrder, DecimalMark, Kinds, Spending
from ..runtime.call import Call
from ..runtime.declaration import HOST, Risk, Toolset, tool
from ..runtime.parameters import Amount, Ids, PastTime, Phrase, Secret, Source
from ..runtime.views import View, rows_of
from .parameters import Name
from .statements import import_receipt


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Import an attached file", tags=("import",), timeout=600, rare=True)
def import_attachment(
    call: Call,
    attachment: Phrase = "",
    date_order: DateOrder | None = None,
    spending: Spending | None = None,
    decimal: DecimalMark | None = None,
    currency: CurrencyName | None = None,
    amount_column: ColumnName | None = None,
    kinds: Kinds | None = None,
    member: ColumnName | None = None,
    account: Name = "",
    password: SkipJsonSchema[Secret] = "",
    unreadable: Literal["skip"] | None = None,
    unbalanced: Literal["import"] | None = None,
    mapping: SkipJsonSchema[ColumnMapping] = "",
    suggested: SkipJsonSchema[ColumnMapping] = "",
) -> Any:
    """Import the latest attached file. Give only options that the user stated; `spending` is its sign in the file."""
    file = attached(call.unit, attachment, picture=False)
    importer, content = call.outside.files.open(call.caller, file.name, file.content)
    options = {"date_order": date_order, "spending": spending, "decimal": decimal, "currency": currency}
    options |= {"amount_column": amount_column, "kinds": kinds, "member": member, "password": password}
    options |= {
        "account": account,
        "unreadable": unreadable,
        "unbalanced": unbalanced,
        "mapping": mapping,
        "suggested": suggested,
    }
    first, *known = importer.parameters.model_fields
    return importer.function(
        call, **importer.validated({first: content} | {n: options[n] for n in known if n in options})
    )


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Record a receipt", tags=("import",), rare=True)
def analyze_receipt(
    call: Call,
    attachment: Phrase = "",
    amount: Amount = "",
    when: PastTime = "",
    note: Annotated[Phrase, Source.WORDS] = "",
    account: Name = "",
) -> View:
    """Record the latest attached receipt or payment screenshot. Give only what the user stated."""
    picture = attached(call.unit, attachment, picture=True)
    return import_receipt.function(call, picture, amount=amount, when=when, note=note, account=account)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show an entry's picture", tags=("import",), rare=True)
def ledger_picture(call: Call, ids: Ids = (), match: Phrase = "") -> View:
    """The receipt or screenshot of an entry. By default, the latest that has one."""
    unit, voice = call.unit, call.voice
    where = [has_picture(unit), *Filter(match).where(unit)]
    found = unit.choose(Entry, Selection(ids[:1])) if ids else unit.newest(Entry, *where, limit=1)
    if not found or not (names := pictures_of(unit, found[0])):
        raise Refusal("picture.not_kept")
    [entry], (id, name) = found, next(iter(names.items()))
    text = f"{entry.line(voice)}\n{voice.say('picture.kept', name=name)}"
    card = {"kind": "receipt-picture", "id": id, "name": name, "line": entry.line(voice)}
    return View({"entry": entry.id, "pictures": names}, text, shown=rows_of(found), card=card)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Export the ledger", tags=("export", HOST), timeout=300, rare=True)
def ledger_export(call: Call, format: Format = "csv", period: PastTime = "") -> View:
    """Save the ledger as a file."""
    content, count = export_ledger(call.unit, format, period)
    if not count:
        raise Refusal("exports.nothing")
    rows = call.voice.say("entry.count", count=count)
    if call.caller.context.remote:
        path = f"/api/v1/ledger/export?{urlencode({'format': format} | ({'period': period} if period else {}))}"
        card = {"kind": "download", "href": path, "name": f"ledger.{EXTENSIONS[format]}", "detail": rows}
        return View({"entries": count}, call.voice.say("chat.export_ready", rows=rows), card=card)
    # One file for each user and format, so that exports cannot fill the disk.
    folder = call.outside.settings.home / "exports" / sha256(call.unit.user.id.encode()).hexdigest()[:12]
    path = folder / f"ledger.{EXTENSIONS[format]}"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(path, content)
    except OSError as error:
        raise Refusal("exports.unwritable", path=path, reason=error.strerror) from None
    return View({"path": str(path), "entries": count}, call.voice.say("exports.saved", rows=rows, path=path))


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The file is whole or as it was, and only its owner can read it."""
    descriptor, name = mkstemp(dir=path.parent, prefix=".daykeeper-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
