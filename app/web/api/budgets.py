"""Monthly budgets, and how much of each is spent."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ....domain.ledger.budgets import Budget, Standing, standings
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
    month: date | None = Field(description="The first day of the one month that it is for, if not for every month.")
    rolls_from: date | None = Field(description="Set if what is left rolls over.")


class BudgetStanding(BudgetRow):
    spent: Converted
    carried: Decimal = Field(description="Left over from earlier months, on top of `amount`.")
    left: Decimal
    percent: int


class Budgets(BaseModel):
    items: list[BudgetStanding]


class BudgetChange(Body):
    """What is left out stays."""

    amount: str = ""
    currency: str = ""
    rollover: bool | None = None


class NewBudget(Body):
    amount: str = Field(min_length=1, examples=["3000"])
    currency: str = ""
    rollover: bool | None = None
    category: str = ""
    month: Day | None = Field(default=None, description="Any day in the one month that it is for.")


@router.get("")
def list_budgets(
    keeper: Keeper, visitor: Visitor, day: Annotated[Day | None, Query(description="Any in the month.")] = None
) -> Budgets:
    """Foreign spending counts where a rate is known, and `spent.missing` names the currencies where none is."""
    with keeper.unit(visitor.context) as unit:
        found = standings(unit, Period.month_of(day or unit.now.date()))
    return Budgets(items=[_shown(each) for each in found])


@router.post("")
def set_budget(budget: NewBudget, writer: Writer) -> Written[BudgetRow]:
    """A category has one usual budget and one for any month, so this changes the one that it has."""
    outcome = writer.write("ledger_budget_save", budget.model_dump(exclude={"month"}) | _which(budget))
    return writer.written(outcome, Budget, BudgetRow.of)


@router.patch("/{id}")
def change_budget(id: RowId, change: BudgetChange, writer: Writer) -> Written[BudgetRow]:
    def arguments(old: Budget) -> dict[str, object]:
        return {**_which(old), **change.model_dump(), "amount": change.amount or str(old.amount)}

    outcome = writer.change(Budget, id, "ledger_budget_save", arguments)
    return writer.written(outcome, Budget, BudgetRow.of)


@router.delete("/{id}")
def delete_budget(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Budget, id, "ledger_budget_delete", _which))


def _shown(standing: Standing) -> BudgetStanding:
    figures = {name: getattr(standing, name) for name in ("spent", "carried", "left", "percent")}
    return BudgetStanding(**dict(standing.budget) | figures)


def _which(budget: Budget | NewBudget) -> dict[str, str]:
    return {"category": budget.category, "period": budget.month.isoformat() if budget.month else ""}
