"""Importing a file that is the request's body, and settling the rows that may be duplicates."""

import datetime
import io
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Response
from pydantic import BaseModel, Field

from ....adapters.pictures import BadPicture, upright
from ....domain.core.refusals import Refusal
from ....domain.ledger.entries import Entry, Kind
from ....domain.ledger.imports.attachments import attached, pictures_of
from ....domain.ledger.imports.history import Import, imports
from ....domain.ledger.imports.layouts import remembered
from ....domain.ledger.imports.likeness import Likeness
from ....domain.ledger.imports.matches import open_matches
from ....domain.ledger.statements import Options, unlocked
from ....domain.ledger.statements.mapping import ColumnMapping, options_in
from ....domain.ledger.statements.outline import Outline, outline
from ....domain.ledger.statements.statement import DateOrder, DecimalMark, Kinds, Spending
from ....domain.people.archive import Archive
from ....language.reader.reading import Choice
from ....tools.runtime.declaration import Tool
from ....tools.runtime.views import Table
from ...files.file import MAX_MEGABYTES
from ...files.formats import format_of
from ..bodies import accepts
from ..dependencies import Keeper, Visitor
from ..errors import Problem
from ..paging import Page, Paging
from ..rows import Body, Phrase, Row, RowId, get_row
from ..transfers import FILE_BODY, Upload
from ..writes import Receipt, Writer
from .entries import EntryRow

router = APIRouter(tags=["Imports"])


@dataclass
class ImportOptions:
    """What a file leaves open. Those that its format has no use for are ignored."""

    date_order: DateOrder | None = None
    spending: Spending | None = None
    decimal: DecimalMark | None = None
    currency: Annotated[Phrase, Field(max_length=40)] | None = None
    date_column: Phrase | None = None
    amount_column: Phrase | None = None
    note_column: Phrase | None = None
    kinds: Kinds | None = None
    member: Phrase | None = None
    account: Annotated[Phrase, Field(max_length=60)] | None = None
    password: Phrase | None = None
    unreadable: Literal["ask", "skip"] | None = None
    unbalanced: Literal["ask", "import"] | None = None
    mapping: ColumnMapping | None = None
    amount: Phrase | None = None
    when: Phrase | None = None

    def arguments(self, tool: Tool, content: Any) -> dict[str, Any]:
        first, *known = tool.parameters.model_fields
        return {first: content} | {name: value for name, value in vars(self).items() if name in known}


Chosen = Annotated[ImportOptions, Depends()]


class Preview(BaseModel):
    format: str = Field(description="statement, calendar, receipt, archive or triples. Only a statement has the rest.")
    ready: bool = Field(default=True, description="False if `text` is a question or a refusal.")
    text: str = ""
    option: str | None = Field(default=None, description="The option that answers the question.")
    choices: list[Choice] = []
    counts: dict[str, Any] | None = None
    sample: Table | None = None
    outline: Outline | None = None


class Imported(Receipt):
    counts: dict[str, Any]


class Duplicate(Row):
    kind: Kind
    amount: Decimal
    currency: str
    date: datetime.date
    note: str
    account: str
    to_account: str
    likeness: Likeness
    entry: EntryRow | None = Field(description="The one that it resembles, unless that has been deleted.")


class PastImport(Row):
    name: str
    account: str
    first_day: datetime.date
    last_day: datetime.date
    row_count: int


class Picture(BaseModel):
    id: str
    name: str


class Pictures(BaseModel):
    items: list[Picture]


class Jpeg(Response):
    media_type = "image/jpeg"


class Settlement(Body):
    ids: list[int] = Field(default=[], description="By default all.")
    keep_both: bool


@router.post("/imports/preview", openapi_extra=FILE_BODY)
@accepts(megabytes=MAX_MEGABYTES)
def preview_import(file: Upload, options: Chosen, keeper: Keeper, visitor: Visitor) -> Preview:
    """What importing the file would do. Nothing is stored."""
    format = format_of(file).tool.removeprefix("import_")
    if format != "statement":
        return Preview(format=format)
    tool, statement = keeper.open_file(visitor.context, file.name, file.content)
    arguments = options.arguments(tool, statement) | keeper.suggested_mapping(visitor.context, file, vars(options))
    outcome = keeper.call(visitor.context, tool.name, **arguments, preview=True)
    with keeper.unit(visitor.context) as unit:
        earlier = remembered(unit)
    question = outcome.question
    with suppress(Refusal):  # The outcome has said why.
        statement = unlocked(statement, options.password or "")
    chosen = {name: value for name, value in vars(options).items() if value is not None}
    return Preview(
        format=format,
        ready=outcome.ok,
        text=outcome.table.title if outcome.table else outcome.text,
        option=question and question.slot,
        choices=question.choices if question else [],
        counts=outcome.data,
        sample=outcome.table,
        outline=outline(statement, Options.model_validate(options_in(options.mapping or "") | chosen), earlier),
    )


@router.post("/imports", openapi_extra=FILE_BODY)
@accepts(megabytes=MAX_MEGABYTES)
def import_file(file: Upload, options: Chosen, writer: Writer, visitor: Visitor) -> Imported:
    """A statement, an .ics file, a receipt, facts or a Daykeeper export, whole or not at all."""
    tool, content = writer.keeper.open_file(visitor.context, file.name, file.content)
    if isinstance(content, Archive) and content.destinations and not visitor.session:
        raise Problem(403, "http.sessions_only")
    outcome = writer.write(tool.name, options.arguments(tool, content))
    return Imported(receipt=outcome.text, change_id=outcome.change_id, counts=outcome.data)


@router.get("/imports")
def list_imports(keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[PastImport]:
    """The statements that were imported, the latest first."""
    with keeper.unit(visitor.context) as unit:
        older = [imports.c.id < min(max(after, 0), 2**31 - 1)] if (after := paging.after(int)) else []
        rows = [PastImport.of(unit, each) for each in unit.newest(Import, *older, limit=paging.limit + 1)]
    return paging.page(rows, key=lambda row: row.id)


@router.delete("/imports/{id}")
def remove_import(id: RowId, writer: Writer) -> Receipt:
    """With every row that it brought. Entries that its rows were merged into are as they were before."""
    return Receipt.of(writer.change(Import, id, "ledger_import_delete"))


@router.get("/ledger/entries/{id}/pictures")
def list_pictures(id: RowId, keeper: Keeper, visitor: Visitor) -> Pictures:
    with keeper.unit(visitor.context) as unit:
        return Pictures(
            items=[Picture(id=key, name=name) for key, name in pictures_of(unit, get_row(unit, Entry, id)).items()]
        )


@router.get("/ledger/pictures/{id}", response_class=Jpeg)
def get_picture(id: Annotated[str, Path(pattern="^[0-9a-f]{24}$")], keeper: Keeper, visitor: Visitor) -> Response:
    """Drawn anew, so that any browser shows it and nothing else in the file reaches the page."""
    try:
        with keeper.unit(visitor.context) as unit:
            content = attached(unit, id, picture=True).content
        upright(content).save(drawn := io.BytesIO(), "JPEG", quality=85)
    except (Refusal, BadPicture):
        raise Problem(404, "picture.not_kept") from None
    return Jpeg(drawn.getvalue())


@router.get("/ledger/duplicates")
def list_duplicates(keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[Duplicate]:
    """Rows that resemble an entry. They are not counted until they are kept."""
    after = paging.after(int) or 0
    with keeper.unit(visitor.context) as unit:
        waiting = sorted((each for each in open_matches(unit) if each[0].id > after), key=lambda each: each[0].id)
        rows = [Duplicate(**dict(m), entry=e and EntryRow.of(unit, e)) for m, e in waiting[: paging.limit + 1]]
    return paging.page(rows, key=lambda row: row.id)


@router.post("/ledger/duplicates/settle")
def settle_duplicates(settlement: Settlement, writer: Writer) -> Receipt:
    """Keep only the entries, or add the rows too."""
    return Receipt.of(writer.write("ledger_merge", settlement.model_dump()))
