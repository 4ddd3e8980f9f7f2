"""Balances: of accounts, and with people."""

from functools import partial
from typing import Literal

from ...domain.ledger.balances import Account, balances, close_account, set_balance
from ...domain.ledger.entries import Entry, Loan
from ...domain.ledger.loans import add_loan, debts, split_bill, to_settle
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, PastTime, Phrase
from ..runtime.views import View, table_of
from .parameters import MONEY, Name, Names, Note, RequiredName
from .remarks import debt_line, with_remarks


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set an account's balance", tags=MONEY, rare=True)
def ledger_account_save(
    call: Call, account: RequiredName, balance: Amount = "0", owed: bool = False, currency: Phrase = ""
) -> Account:
    """Open an account, or say what it holds now. owed is for a debt, as on a credit card."""
    return set_balance(call.unit, account, balance, currency, owed=owed)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Close an account", tags=MONEY, rare=True)
def ledger_account_delete(call: Call, account: RequiredName) -> Account:
    """Stop keeping an account's balance. Its entries stay."""
    return close_account(call.unit, account)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show balances", tags=MONEY, rare=True)
def ledger_account_list(call: Call, account: Name = "") -> View:
    """What each account holds."""
    voice, found = call.voice, balances(call.unit, account)
    if not found:
        return View([], voice.say("account.no_match" if account else "account.none", words=account))
    rows = [{"account": each.account, "amount": voice.money(each.amount, each.currency)} for each in found]
    text = "\n".join(voice.say("account.now", name=row["account"], amount=row["amount"]) for row in rows)
    return View(found, text, table_of(voice, voice.say("account.list"), rows) if len(rows) > 1 else None)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Record a loan or a repayment", tags=MONEY)
def ledger_loan_insert(
    call: Call,
    person: RequiredName,
    action: Literal[Loan, "settled"],
    amount: Amount = "",
    note: Note = "",
    when: PastTime = "",
    currency: Phrase = "",
    account: Name = "",
) -> View:
    """Money between the user and a person or employer. The user lent (also: paid and will be reimbursed), borrowed,
    collected (was paid back) or repaid. A repayment with no amount, or settled, is the whole balance.
    """
    row = partial(call.ledger.row, note=note, when=when, kind="transfer", account=account)

    def write() -> list[Entry]:
        if action in ("lent", "borrowed") or (amount and action != "settled"):
            return [add_loan(call.unit, row(amount, currency=currency), person, action)]
        found = to_settle(call.unit, person, None if action == "settled" else action)
        if amount:
            paid = row(amount, currency=currency)
            debt = next((each for each in found if each.currency == paid["currency"]), found[0])
            return [add_loan(call.unit, paid, person, debt.settled_by)]
        return [add_loan(call.unit, row(str(abs(d.amount)), currency=d.currency), person, d.settled_by) for d in found]

    return with_remarks(call, write)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Split a bill", tags=MONEY)
def ledger_split_insert(
    call: Call,
    amount: Amount = "",
    note: Note = "",
    people: Names = (),
    payer: Name = "",
    when: PastTime = "",
    category: Name = "",
    currency: Phrase = "",
    account: Name = "",
) -> View:
    """A whole bill, shared equally with named people and not yet settled. Leave out payer if the user paid."""
    bill = call.ledger.row(amount, note, when=when, category=category, currency=currency, account=account)
    return with_remarks(call, partial(split_bill, call.unit, bill, people, payer))


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show who owes what", tags=MONEY, rare=True)
def ledger_loan_list(call: Call, person: Name = "") -> View:
    """What people owe the user, and the user them."""
    found = debts(call.unit, person)
    empty = call.voice.say("debt.nothing_to_settle" if person else "debt.none", person=person)
    return View(found, "\n".join(debt_line(each, call.voice) for each in found) or empty)
