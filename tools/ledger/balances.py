"""Balances with people."""

from collections import defaultdict
from decimal import Decimal
from functools import partial
from typing import Literal

from ...domain.ledger.balances import balances
from ...domain.ledger.entries import Entry, Loan
from ...domain.ledger.imports.matches import Match
from ...domain.ledger.loans import Debt, add_loan, debts, split_bill, to_settle
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, PastTime, Phrase
from ..runtime.views import View
from .parameters import MONEY, Name, Names, Note, RequiredName
from .remarks import debt_line, with_remarks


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
    row = partial(call.ledger.row, note=note, when=when, kind="transfer", account=account, with_person=True)

    def write() -> list[Entry | Match]:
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
def ledger_loan_list(call: Call, person: Name = "", owing: bool = False) -> View:
    """What people owe the user, and the user them. owing lists only the user's debts, cards included, with a total."""
    voice, found = call.voice, debts(call.unit, person)
    cards = [Debt(person=each.account, amount=each.amount, currency=each.currency) for each in balances(call.unit)]
    cards = [each for each in cards if each.amount < 0 and not person]
    found = [each for each in found if each.amount < 0 or not owing]
    lines = [debt_line(each, voice) for each in found]
    lines += [
        voice.say("debt.card", name=each.person, amount=voice.money(-each.amount, each.currency)) for each in cards
    ]
    if owing and len(lines) > 1:
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for each in (*found, *cards):
            totals[each.currency] -= each.amount
        lines.append(voice.say("debt.total", amount=" + ".join(voice.money(n, code) for code, n in totals.items())))
    empty = voice.say("debt.nothing_to_settle" if person else "debt.no_debts" if owing else "debt.none", person=person)
    return View([*found, *(cards if owing else [])], "\n".join(lines) or empty)
