"""Importing a file that is the request's body, and settling the rows that may be duplicates."""

import datetime
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from ....domain.core.refusals import Refusal
from ....domain.ledger.entries import Kind
from ....domain.ledger.imports.layouts import remembered
from ....domain.ledger.imports.matches import open_matches
from ....domain.ledger.statements import Options, unlocked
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
from ..rows import Body, Phrase, Row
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
    password: Phrase | None = None
    unreadable: Literal["ask", "skip"] | None = None
    unbalanced: Literal["ask", "import"] | None = None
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
    entry: EntryRow | None = Field(description="The one that it resembles, unless that has been deleted.")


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
    outcome = keeper.call(visitor.context, tool.name, **options.arguments(tool, statement), preview=True)
    with keeper.unit(visitor.context) as unit:
        earlier = remembered(unit)
    question = outcome.question
    with suppress(Refusal):  # The outcome has said why.
        statement = unlocked(statement, options.password or "")
    return Preview(
        format=format,
        ready=outcome.ok,
        text=outcome.table.title if outcome.table else outcome.text,
        option=question and question.slot,
        choices=question.choices if question else [],
        counts=outcome.data,
        sample=outcome.table,
        outline=outline(statement, Options.model_validate(vars(options)), earlier),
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


@router.get("/ledger/duplicates")
def list_duplicates(keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[Duplicate]:
    """Imported rows that resemble an entry. They are not counted until they are kept."""
    after = paging.after(int) or 0
    with keeper.unit(visitor.context) as unit:
        waiting = sorted((each for each in open_matches(unit) if each[0].id > after), key=lambda each: each[0].id)
        rows = [Duplicate(**dict(m), entry=e and EntryRow.of(unit, e)) for m, e in waiting[: paging.limit + 1]]
    return paging.page(rows, key=lambda row: row.id)


@router.post("/ledger/duplicates/settle")
def settle_duplicates(settlement: Settlement, writer: Writer) -> Receipt:
    """Keep only the entries, or add the rows too."""
    return Receipt.of(writer.write("ledger_merge", settlement.model_dump()))
