"""The to-do list and named lists. An item is a reminder with no time, so it is ticked and deleted as one."""

from datetime import date, datetime
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.schedule.lists import Rank, every_list
from ....domain.schedule.reminders import Reminder
from ..dependencies import Keeper, Visitor
from ..rows import Body, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/lists", tags=["Schedule"])

MOST_ITEMS = 500


class ListItem(Row):
    text: str
    list_name: str = Field(description="Empty for the to-do list.")
    done: bool
    due: datetime | date | None
    late: bool
    priority: Rank
    detail: str = Field(description="Its deadline and priority in words.")

    @classmethod
    def of(cls, unit: UnitOfWork, record: Reminder) -> Self:
        shown = {
            "list_name": record.list_name or "",
            "done": bool(record.done_at),
            "due": record.due,
            "late": bool(record.deadline and record.deadline < unit.moment and not record.done_at),
            "priority": record.priority or "normal",
            "detail": " · ".join(record.urgency(unit.voice)),
        }
        return cls.model_validate(dict(record) | shown)


class Lists(BaseModel):
    items: list[ListItem] = Field(description=f"List by list, by priority and deadline. At most {MOST_ITEMS} of each.")
    left_out: int


class ListItemChange(Body):
    """What is left out stays."""

    text: str = ""
    list_name: str = Field(default="", description='"to-do" is the to-do list.')
    due: str = Field(default="", description='An ISO date or time, words in either language, or "none".')
    priority: Rank | None = None
    reopen: bool = Field(default=False, description="Takes its tick away.")


class NewListItem(Body):
    text: str = Field(min_length=1)
    list_name: str = ""
    due: str = ""
    priority: Rank | None = None


class WhichList(Body):
    list_name: str


@router.get("")
def read_lists(keeper: Keeper, visitor: Visitor) -> Lists:
    """What is open, and what was ticked in the last three hours."""
    with keeper.unit(visitor.context) as unit:
        lists = every_list(unit, with_ticked=True).values()
        items = [ListItem.of(unit, each) for found in lists for each in found[:MOST_ITEMS]]
        return Lists(items=items, left_out=sum(map(len, lists)) - len(items))


@router.post("/items", status_code=201)
def add_list_item(new: NewListItem, writer: Writer) -> Written[ListItem]:
    """A list begins with its first item. One that is already open there is returned, and not added again."""
    return writer.written(writer.write("todo_insert", new.model_dump()), Reminder, ListItem.of)


@router.patch("/items/{id}")
def change_list_item(id: RowId, change: ListItemChange, writer: Writer) -> Written[ListItem]:
    return writer.written(writer.change(Reminder, id, "todo_update", change.model_dump()), Reminder, ListItem.of)


@router.post("/clear")
def clear_list(which: WhichList, writer: Writer) -> Receipt:
    """Removes what is open on it. More than one item makes that a proposal."""
    return Receipt.of(writer.write("todo_delete", {"list_name": which.list_name, "scope": "all"}))
