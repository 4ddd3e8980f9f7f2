"""A statement's columns, and which of them are used, for a user who wants to choose others."""

from contextlib import suppress

from pydantic import BaseModel

from ...core.refusals import Refusal
from .columns import WhichColumn, described, find_columns
from .statement import Options, Statement
from .tables import Table, bare_table, headed_tables


class FileColumn(BaseModel):
    number: int
    """Counting from 1."""
    heading: str
    examples: str


class Outline(BaseModel):
    columns: list[FileColumn] = []
    date: list[int] = []
    """The numbers of the columns that give it; none where that is still open."""
    amount: list[int] = []
    note: list[int] = []


def outline(statement: Statement, options: Options, remembered: dict[str, Options]) -> Outline:
    """Of its first table. It has the columns even where the statement cannot be read."""
    if not (table := first_table(statement)):
        return Outline()
    found = Outline(columns=[FileColumn.model_validate(described(table, at)) for at in range(table.width)])
    given = remembered.get(table.layout, Options()).given | options.given
    with suppress(WhichColumn, Refusal):
        if used := find_columns(table, *map(given.get, ("date_column", "amount_column", "note_column"))):
            found.date, found.amount = [used.date + 1], [at + 1 for at in used.money]
            found.note = [at + 1 for at in (*used.texts["merchant"], *used.texts["description"])]
    return found


def first_table(statement: Statement) -> Table | None:
    headed = (table for sheet in statement.sheets for table in headed_tables(sheet))
    bare = filter(None, map(bare_table, statement.sheets))
    unread = (Table(sheet, [], [], sheet.lines) for sheet in statement.sheets if sheet.lines)
    return next(headed, None) or next(bare, None) or next(unread, None)
