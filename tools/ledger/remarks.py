"""What a receipt adds after a change to entries: a budget's warning, an account's balance, what someone owes."""

from collections.abc import Callable, Iterator
from typing import Any

from ...domain.core.journal import Change
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Entry
from ...domain.ledger.balances import balances_after
from ...domain.ledger.budgets import Budget, Standing, crossings
from ...domain.ledger.categories import Lesson, OwnCategory
from ...domain.ledger.loans import Debt, debts
from ...domain.ledger.rates import Converted
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.receipts import receipt
from ..runtime.views import View


def with_remarks(call: Call, write: Callable[[], Any]) -> View:
    """Make a change, and word its receipt."""
    call.unit.read_ahead(OwnCategory, Lesson, Budget)
    earlier = len(call.unit.journal.changes)
    data = write()
    changes = call.unit.journal.changes[earlier:]
    return View(data, "\n".join([receipt(changes, call.voice), *_remarks(call.unit, changes)]))


def budget_line(standing: Standing, voice: Localizer) -> str:
    budget = standing.budget
    figures = {"spent": standing.spent.amount, "amount": budget.amount, "rest": abs(standing.left)}
    line = voice.say(
        "budget.over" if standing.left < 0 else "budget.left",
        name=budget.name(voice),
        month=standing.month.named(voice),
        percent=standing.percent,
        **{name: voice.money(amount, budget.currency) for name, amount in figures.items()},
    )
    return voice.say("format.semicolon").join([line, *rates_used(standing.spent, voice)])


def rates_used(converted: Converted, voice: Localizer) -> Iterator[str]:
    if converted.rates:
        yield voice.say("rate.at", rates=voice.listing([each.line(voice) for each in converted.rates]))
    if converted.missing:
        yield voice.say("rate.left_out", currencies=voice.listing(converted.missing))


def debt_line(debt: Debt, voice: Localizer) -> str:
    amount = voice.money(abs(debt.amount), debt.currency)
    return voice.say("debt.owed" if debt.amount > 0 else "debt.owing", person=debt.person, amount=amount)


def _remarks(unit: UnitOfWork, changes: list[Change]) -> Iterator[str]:
    voice = unit.voice
    changed = [row for each in changes for row in (each.before, each.after) if isinstance(row, Entry)]
    for standing in crossings(unit, changes):
        yield voice.say("budget.warning", line=budget_line(standing, voice))
    for each in balances_after(unit, changed):
        yield voice.say("account.now", name=each.account, amount=voice.money(each.amount, each.currency))
    for person in dict.fromkeys(each.person for each in changed if each.loan):
        lines = [debt_line(each, voice) for each in debts(unit, person)]
        yield from lines or [voice.say("debt.settled", person=person)]
