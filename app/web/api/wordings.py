"""The wordings that the reader has learned from the user."""

from fastapi import APIRouter
from pydantic import Field

from ....domain.memory.wordings import Wording, wordings
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Row, RowId
from ..writes import Receipt, Writer

router = APIRouter(prefix="/wordings", tags=["Memory"])


class WordingRow(Row):
    wording: str = Field(examples=["gave the cleaner {amount}"], description="`{amount}` and `{time}` stand for any.")
    act: str = Field(description="What it is read as: expense, income, refund, transfer or remind.")


@router.get("")
def list_wordings(keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[WordingRow]:
    """The latest first."""
    where = [wordings.c.id < after] if (after := paging.after(int)) is not None else []
    with keeper.unit(visitor.context) as unit:
        found = unit.newest(Wording, *where, limit=paging.limit + 1)
        return paging.page([WordingRow.of(unit, each) for each in found], key=lambda row: row.id)


@router.delete("/{id}")
def forget_wording(id: RowId, writer: Writer) -> Receipt:
    """What was stored by it stays."""
    return Receipt.of(writer.change(Wording, id, "wording_delete"))
