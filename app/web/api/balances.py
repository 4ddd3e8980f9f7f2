"""What the user's accounts hold, and what people owe."""

from decimal import Decimal
from typing import Literal, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.balances import Account, balances_of
from ....domain.ledger.entries import Entry, Loan
from ....domain.ledger.loans import Debt, debts
from ..dependencies import Keeper, Visitor
from ..rows import Body, Day, Row, RowId
from ..writes import Receipt, Writer, Written
from .entries import EntryRow

router = APIRouter(prefix="/ledger", tags=["Ledger"])


class Money(BaseModel):
    amount: Decimal
    currency: str


class MoneyAccount(Row):
    name: str
    balances: list[Money] = Field(description="In its own currency, then in any other that has passed through it.")

    @classmethod
    def of(cls, unit: UnitOfWork, record: Account) -> Self:
        held = [Money(amount=each.amount, currency=each.currency) for each in balances_of(unit, record)]
        return cls(**dict(record), balances=held)


class MoneyAccounts(BaseModel):
    items: list[MoneyAccount]


class StatedBalance(Body):
    balance: str = Field(min_length=1, description="What it holds now. Negative for a debt.")
    currency: str = ""


class NewMoneyAccount(StatedBalance):
    name: str


class Debts(BaseModel):
    items: list[Debt]


class NewLoan(Body):
    person: str
    action: Literal[Loan, "settled"]
    amount: str = Field(default="", description="A repayment with none is the whole balance.")
    currency: str = ""
    date: Day | None = None
    note: str = ""
    account: str = ""


@router.get("/accounts")
def list_money_accounts(keeper: Keeper, visitor: Visitor) -> MoneyAccounts:
    with keeper.unit(visitor.context) as unit:
        return MoneyAccounts(items=[MoneyAccount.of(unit, each) for each in unit.newest(Account, limit=None)[::-1]])


@router.post("/accounts")
def open_money_account(account: NewMoneyAccount, writer: Writer) -> Written[MoneyAccount]:
    """If there is one of that name, this sets its balance."""
    outcome = writer.write("ledger_account_save", account.model_dump(exclude={"name"}) | {"account": account.name})
    return writer.written(outcome, Account, MoneyAccount.of)


@router.patch("/accounts/{id}")
def state_balance(id: RowId, stated: StatedBalance, writer: Writer) -> Written[MoneyAccount]:
    outcome = writer.change(Account, id, "ledger_account_save", lambda a: {"account": a.name} | stated.model_dump())
    return writer.written(outcome, Account, MoneyAccount.of)


@router.delete("/accounts/{id}")
def close_money_account(id: RowId, writer: Writer) -> Receipt:
    """Its entries stay."""
    return Receipt.of(writer.change(Account, id, "ledger_account_delete", lambda account: {"account": account.name}))


@router.get("/loans")
def list_debts(keeper: Keeper, visitor: Visitor) -> Debts:
    """What each person owes you, in each currency. It is negative where you owe them."""
    with keeper.unit(visitor.context) as unit:
        return Debts(items=debts(unit))


@router.post("/loans", status_code=201)
def add_loan(loan: NewLoan, writer: Writer) -> Written[EntryRow]:
    """A loan or a repayment is an entry: a transfer with a person."""
    arguments = loan.model_dump(exclude={"date"}) | {"when": loan.date and loan.date.isoformat()}
    return writer.written(writer.write("ledger_loan_insert", arguments), Entry, EntryRow.of)
