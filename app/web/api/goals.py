"""Savings goals."""

from datetime import date
from decimal import Decimal
from typing import Any, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.goals import Goal, progress
from ..dependencies import Keeper, Visitor
from ..rows import Body, Day, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger/goals", tags=["Ledger"])


class GoalRow(Row):
    name: str
    amount: Decimal
    currency: str
    deadline: date | None
    account: str = Field(description="If set, its balance is what has been saved.")
    saved: Decimal
    left: Decimal
    months: int | None = Field(description="Null with no deadline, and 0 once that is past.")
    monthly: Decimal | None

    @classmethod
    def of(cls, unit: UnitOfWork, record: Goal) -> Self:
        return cls(**dict(record) | dict(progress(unit, record)))


class Goals(BaseModel):
    items: list[GoalRow]


class GoalChange(Body):
    """What is left out stays. To give `saved` parts a goal from its account."""

    name: str = ""
    amount: str = Field(default="", examples=["5000"])
    deadline: Day | None = None
    saved: str = ""
    account: str = ""

    def arguments(self, name: str) -> dict[str, Any]:
        given = self.model_dump(exclude={"name", "deadline"})
        return given | {name: self.name, "by": self.deadline and self.deadline.isoformat()}


@router.get("")
def list_goals(keeper: Keeper, visitor: Visitor) -> Goals:
    with keeper.unit(visitor.context) as unit:
        return Goals(items=[GoalRow.of(unit, each) for each in unit.every(Goal)])


@router.post("")
def set_goal(goal: GoalChange, writer: Writer) -> Written[GoalRow]:
    """If there is one of that name, this changes it."""
    return writer.written(writer.write("ledger_goal_save", goal.arguments("name")), Goal, GoalRow.of)


@router.patch("/{id}")
def change_goal(id: RowId, change: GoalChange, writer: Writer) -> Written[GoalRow]:
    return writer.written(writer.change(Goal, id, "ledger_goal_save", change.arguments("new_name")), Goal, GoalRow.of)


@router.delete("/{id}")
def delete_goal(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Goal, id, "ledger_goal_delete"))
