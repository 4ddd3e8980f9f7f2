"""Entries that post themselves."""

from datetime import date
from decimal import Decimal
from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.bills import Due, Subscription, due_in, month_ahead, subscriptions
from ....domain.ledger.entries import Kind
from ....domain.ledger.recurring import Recurring
from ....language import Repeat
from ....language.times.describe import describe_repeat
from ..dependencies import Keeper, Visitor
from ..rows import Body, Row, RowId
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger/recurring", tags=["Ledger"])


class RecurringRow(Row):
    kind: Kind
    amount: Decimal
    currency: str
    category: str
    note: str
    account: str
    to_account: str
    repeat: Repeat
    rule: str = Field(description="The repetition in words.")
    next_date: date | None
    warn_days: int | None
    left: Decimal | None = Field(description="Of instalments, what is still to be posted.")

    @classmethod
    def of(cls, unit: UnitOfWork, record: Recurring) -> Self:
        return cls(**dict(record), left=record.left, rule=describe_repeat(record.repeat, unit.voice.language))


class RecurringRows(BaseModel):
    items: list[RecurringRow]


class Outlook(BaseModel):
    due: list[Due] = Field(description="From today, for 31 days.")
    subscriptions: list[Subscription]


class RecurringFields(Body):
    amount: str = ""
    note: str = ""
    category: str = ""
    when: str = Field(default="", examples=["every month on the 1st"])
    warn_days: int | None = Field(default=None, description="How long before each day to be told. 0 for never.")


class RecurringChange(RecurringFields):
    since: str = Field(default="", description="A later day from which the change holds.")


class NewRecurring(RecurringFields):
    instalments: int | None = Field(default=None, description="Spreads `amount` over months, from today or `when`.")
    kind: Kind = "expense"
    currency: str = ""
    account: str = ""
    to_account: str = ""


@router.get("")
def list_recurring(keeper: Keeper, visitor: Visitor) -> RecurringRows:
    """The next to post first."""
    order = [Recurring.table.c.next_date, Recurring.table.c.id]
    with keeper.unit(visitor.context) as unit:
        return RecurringRows(items=[RecurringRow.of(unit, r) for r in unit.find(Recurring, order=order, limit=None)])


@router.get("/outlook")
def show_outlook(keeper: Keeper, visitor: Visitor) -> Outlook:
    """What is due, cards included, and what subscriptions cost."""
    with keeper.unit(visitor.context) as unit:
        return Outlook(due=due_in(unit, month_ahead(unit)), subscriptions=subscriptions(unit))


@router.post("", status_code=201)
def add_recurring(rule: NewRecurring, writer: Writer) -> Written[RecurringRow]:
    return writer.written(writer.write("ledger_recurring_insert", rule.model_dump()), Recurring, RecurringRow.of)


@router.patch("/{id}")
def change_recurring(id: RowId, change: RecurringChange, writer: Writer) -> Written[RecurringRow]:
    """What it has posted stays as it is."""
    outcome = writer.change(Recurring, id, "ledger_recurring_update", change.model_dump())
    return writer.written(outcome, Recurring, RecurringRow.of)


@router.delete("/{id}")
def stop_recurring(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Recurring, id, "ledger_recurring_delete"))
