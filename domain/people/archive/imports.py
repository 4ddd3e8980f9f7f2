"""What imports leave beside the ledger: where entries came from, their pictures, matches and layouts."""

import base64
import datetime
from typing import Annotated, Any
from uuid import UUID

from pydantic import Base64Bytes, BaseModel, Field, JsonValue
from sqlalchemy import select

from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from ...ledger.entries import checked_amount
from ...ledger.imports.attachments import Attachment, keep, pictures
from ...ledger.imports.history import Import
from ...ledger.imports.layouts import Layout
from ...ledger.imports.likeness import Likeness
from ...ledger.imports.matches import ENTRY_FIELDS, Match, has_entry, note_sources, sources
from ...ledger.pictures import ScannedReceipt
from ...ledger.statements import Options
from ..users import checked_currency
from .ledger import SavedEntry, billed
from .rows import Importer, Rows, Saved, Short, every, written


class SavedMatch(SavedEntry):
    entry_uid: UUID
    row_uid: UUID
    source: Short
    merged: bool = False
    likeness: Likeness = "same"
    replaced: dict[Short, tuple[JsonValue, JsonValue]] = Field(default={})


class SavedImport(Saved):
    name: Storable
    layout: Short = ""
    account: Short = ""
    first_day: datetime.date
    last_day: datetime.date
    row_count: Annotated[int, Field(ge=0, lt=2**31)]
    row_uids: Rows[UUID]


class SavedLayout(Saved):
    layout: Short
    options: Options


class SavedPicture(BaseModel):
    name: Storable
    content: Base64Bytes = Field(exclude=True, repr=False)
    slip: ScannedReceipt = ScannedReceipt()


class ImportsSection(BaseModel):
    entry_sources: dict[Short, Rows[UUID]] = {}
    import_matches: Rows[SavedMatch] = []
    import_layouts: Rows[SavedLayout] = []
    imports: Rows[SavedImport] = []
    pictures: Rows[SavedPicture] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    live = select(sources).where(sources.c.user_id == unit.user.id, has_entry(sources.c.entry_uid, unit.user.id))
    by_source: dict[str, Rows[str]] = {}
    for row in unit.connection.execute(live.order_by(sources.c.source, sources.c.entry_uid)):
        by_source.setdefault(row.source, []).append(str(row.entry_uid))
    return {
        "entry_sources": by_source,
        "import_matches": [_written_match(unit, each) for each in every(unit, Match)],
        "import_layouts": [written(unit, each, "layout", "options") for each in every(unit, Layout)],
        "imports": [_written_import(unit, each) for each in every(unit, Import)],
        "pictures": (_written_picture(each) for _, each in pictures(unit)),
    }


def restore(importer: Importer, part: ImportsSection) -> None:
    note_sources(importer.unit, [(uid, source) for source, uids in part.entry_sources.items() for uid in uids])
    importer.add(Match, part.import_matches, _match)
    importer.add(Layout, part.import_layouts, _layout)
    importer.add(Import, part.imports, lambda saved: saved.model_dump(exclude={"uid", "created_at"}))
    for each in part.pictures:
        keep(importer.unit, Attachment(each.name, each.content, each.slip))


def _written_match(unit: UnitOfWork, match: Match) -> dict[str, Any]:
    links = {"entry_uid": str(match.entry_uid), "row_uid": str(match.row_uid), "source": match.source}
    replaced = {name: list(values) for name, values in match.replaced.items()}
    return written(unit, match, "merged", "likeness", *ENTRY_FIELDS, **links, replaced=replaced)


def _written_import(unit: UnitOfWork, made: Import) -> dict[str, Any]:
    hidden = {"layout": made.layout, "row_uids": list(map(str, made.row_uids))}
    return written(unit, made, *SavedImport.model_fields, **hidden)


def _written_picture(picture: Attachment) -> dict[str, Any]:
    slip = (picture.scanned or ScannedReceipt()).model_dump(mode="json")
    return {"name": picture.name, "content": base64.b64encode(picture.content).decode(), "slip": slip}


def _match(saved: SavedMatch) -> dict[str, Any]:
    currency = checked_currency(saved.currency)
    money = {"amount": checked_amount(saved.amount, currency), "currency": currency}
    columns = saved.model_dump(exclude={"uid", "created_at", "splits"})
    return columns | money | billed(saved.billed_amount, saved.billed_currency)


def _layout(saved: SavedLayout) -> dict[str, Any]:
    return {"layout": saved.layout, "options": saved.options.given}
