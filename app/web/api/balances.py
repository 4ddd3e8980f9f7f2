"""What the user's accounts hold, and what people owe."""

from decimal import Decimal
from typing import Literal, Self

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.ledger.balances import Account, balances_of, open_accounts
from ....domain.ledger.entries import Loan
from ....domain.ledger.loans import Debt, debts
from ....domain.ledger.reconciling import OnGap, register
from ....domain.ledger.words import ALL_TIME, period_from
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, Day, Row, RowId, get_row
from ..writes import Receipt, Writer, Written
from .entries import AddedEntry, EntryRow

router = APIRouter(prefix="/ledger", tags=["Ledger"])


class Money(BaseModel):
    amount: Decimal
    currency: str


class MoneyAccount(Row):
    name: str
    balances: list[Money] = Field(description="In its own currency, then in any other that has passed through it.")
    digits: list[str] = Field(description="The last four of each of its cards.")
    is_default: bool
    closed: bool
    due_day: int | None

    @classmethod
    def of(cls, unit: UnitOfWork, record: Account) -> Self:
        held = [Money(amount=each.amount, currency=each.currency) for each in balances_of(unit, record)]
        return cls(**dict(record), balances=held, digits=[each for each in record.aliases if each.isdigit()])


class MoneyAccounts(BaseModel):
    items: list[MoneyAccount]


class StatedBalance(Body):
    balance: str = Field(default="", description="What it holds now. Negative for a debt. Left out, it stays.")
    currency: str = ""
    gap: OnGap | None = Field(default=None, description="If its entries come to another figure. By default, adjust.")


class NewMoneyAccount(StatedBalance):
    name: str
    balance: str = Field(default=..., min_length=1, description="What it holds now. Negative for a debt.")


class AccountDetails(Body):
    """What is left out stays."""

    name: str = ""
    digits: list[str] | None = None
    default: bool | None = None
    due_day: int | None = Field(default=None, description="Of the month, for a card. 0 for none.")


class AccountMerger(Body):
    into: str


class RegisterRow(BaseModel):
    entry: EntryRow
    amount: Decimal = Field(description="Negative where money left.")
    currency: str
    balance: Decimal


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
def list_money_accounts(keeper: Keeper, visitor: Visitor, closed: bool = False) -> MoneyAccounts:
    """With `closed`, those too."""
    with keeper.unit(visitor.context) as unit:
        found = unit.every(Account) if closed else open_accounts(unit)
        return MoneyAccounts(items=[MoneyAccount.of(unit, each) for each in found])


@router.post("/accounts")
def open_money_account(account: NewMoneyAccount, writer: Writer) -> Written[MoneyAccount]:
    """If there is one of that name, this sets its balance."""
    outcome = writer.write("ledger_account_save", account.model_dump(exclude={"name"}) | {"account": account.name})
    return writer.written(outcome, Account, MoneyAccount.of)


@router.patch("/accounts/{id}")
def state_balance(id: RowId, stated: StatedBalance, writer: Writer) -> Written[MoneyAccount]:
    outcome = writer.change(Account, id, "ledger_account_save", lambda a: {"account": a.name} | stated.model_dump())
    return writer.written(outcome, Account, MoneyAccount.of)


@router.patch("/accounts/{id}/details")
def change_money_account(id: RowId, details: AccountDetails, writer: Writer) -> Written[MoneyAccount]:
    outcome = writer.change(Account, id, "ledger_account_update", lambda a: {"account": a.name} | details.model_dump())
    return writer.written(outcome, Account, MoneyAccount.of)


@router.post("/accounts/{id}/merge")
def merge_money_account(id: RowId, merger: AccountMerger, writer: Writer) -> Written[MoneyAccount]:
    """Its entries and its balance go to the other, which is returned."""
    outcome = writer.change(Account, id, "ledger_account_merge", lambda a: {"account": a.name, "into": merger.into})
    return writer.written(outcome, Account, MoneyAccount.of)


@router.get("/accounts/{id}/register")
def list_register(id: RowId, keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[RegisterRow]:
    """The latest first, each with the balance after it."""
    with keeper.unit(visitor.context) as unit:
        account, after = get_row(unit, Account, id), paging.after(tuple[Day, int])
        lines = register(unit, account, period_from(unit, ALL_TIME), paging.limit + 1, after)
        rows = [RegisterRow.model_validate(dict(each) | {"entry": EntryRow.of(unit, each.entry)}) for each in lines]
    return paging.page(rows, key=lambda row: (row.entry.date, row.entry.id))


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
def add_loan(loan: NewLoan, writer: Writer) -> AddedEntry:
    """A loan or a repayment is an entry: a transfer with a person."""
    arguments = loan.model_dump(exclude={"date"}) | {"when": loan.date and loan.date.isoformat()}
    return AddedEntry.of_outcome(writer, writer.write("ledger_loan_insert", arguments))
