"""Monthly budgets, and how much of each is spent."""

from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ....domain.ledger.budgets import Budget, standings
from ....domain.ledger.rates import Converted
from ....domain.ledger.words import Period
from ..dependencies import Keeper, Visitor
from ..rows import Body, Day, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger/budgets", tags=["Ledger"])


class BudgetRow(Row):
    category: str = Field(description="Empty for the budget of all spending.")
    amount: Decimal
    currency: str


class BudgetStanding(BudgetRow):
    spent: Converted
    left: Decimal
    percent: int


class Budgets(BaseModel):
    items: list[BudgetStanding]


class BudgetChange(Body):
    amount: str = Field(min_length=1, examples=["3000"])
    currency: str = ""


class NewBudget(BudgetChange):
    category: str = ""


@router.get("")
def list_budgets(
    keeper: Keeper, visitor: Visitor, day: Annotated[Day | None, Query(description="Any in the month.")] = None
) -> Budgets:
    """Foreign spending counts where a rate is known, and `spent.missing` names the currencies where none is."""
    with keeper.unit(visitor.context) as unit:
        found = standings(unit, Period.month_of(day or unit.now.date()))
    return Budgets(
        items=[BudgetStanding(**dict(s.budget), spent=s.spent, left=s.left, percent=s.percent) for s in found]
    )


@router.post("")
def set_budget(budget: NewBudget, writer: Writer) -> Written[BudgetRow]:
    """A category has one budget, so this changes any that it has."""
    return writer.written(writer.write("ledger_budget_save", budget.model_dump()), Budget, BudgetRow.of)


@router.patch("/{id}")
def change_budget(id: RowId, change: BudgetChange, writer: Writer) -> Written[BudgetRow]:
    outcome = writer.change(Budget, id, "ledger_budget_save", lambda b: {"category": b.category} | change.model_dump())
    return writer.written(outcome, Budget, BudgetRow.of)


@router.delete("/{id}")
def delete_budget(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Budget, id, "ledger_budget_delete", lambda budget: {"category": budget.category}))
