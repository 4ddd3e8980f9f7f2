"""What a receipt adds after a change to entries: a budget's warning, an account's balance, what someone owes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ...domain.core.journal import Change
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Entry
from ...domain.ledger.balances import Account, balances_after
from ...domain.ledger.budgets import Budget, budget_warnings
from ...domain.ledger.categories import Lesson, OwnCategory, payee_of
from ...domain.ledger.entries import route
from ...domain.ledger.imports.matches import Match, open_matches
from ...domain.ledger.loans import Debt, debts
from ...domain.ledger.payees import others_to_refile
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.receipts import receipt
from ..runtime.views import View

MAX_OFFERED = 10


def with_remarks(call: Call, write: Callable[[], Any]) -> View:
    """Make a change, and word its receipt."""
    call.unit.read_ahead(OwnCategory, Lesson, Budget, Account)
    earlier = len(call.unit.journal.changes)
    data = write()
    changes = call.unit.journal.changes[earlier:]
    told = [each for each in changes if not isinstance(each.record, Account | Match)]
    lines = [*_of_accounts(changes, call.voice), receipt(told, call.voice), *remarks_on(call.unit, changes)]
    if held := [each.after.id for each in changes if isinstance(each.after, Match)]:
        lines.append(offer(open_matches(call.unit, held), call.voice, numbered=False))
    return View(data, "\n".join(filter(None, lines)))


def debt_line(debt: Debt, voice: Localizer) -> str:
    amount = voice.money(abs(debt.amount), debt.currency)
    return voice.say("debt.owed" if debt.amount > 0 else "debt.owing", person=debt.person, amount=amount)


def offer(found: Sequence[tuple[Match, Entry | None]], voice: Localizer, *, numbered: bool = True) -> str:
    """The rows that wait, each beside the entry that it resembles. One that was just typed needs no number."""

    def line(match: Match, entry: Entry | None) -> str:
        row = " · ".join(filter(None, [*match.details(voice)[:2], route(match.account, match.to_account)]))
        # Not as a receipt writes it, since the entry has not changed.
        other = f"#{entry.id} {' · '.join(filter(None, entry.details(voice)))}" if entry else voice.say("match.gone")
        pair = f"{row} ↔ {other}"
        return f"{match.id}. {pair}" if numbered else pair

    lines = [line(*each) for each in found[:MAX_OFFERED]]
    if not numbered and len(found) == 1:
        return "\n".join(
            [voice.say("match.prepaid" if found[0][0].likeness == "prepaid" else "match.offer", count=1), *lines]
        )
    more = [voice.say("list.more", count=len(found) - MAX_OFFERED)] if len(found) > MAX_OFFERED else []
    how = voice.say("match.how", count=len(found), id=found[0][0].id)
    return "\n".join([voice.say("match.offer", count=len(found)), *lines, *more, how])


def _of_accounts(changes: list[Change], voice: Localizer) -> Iterator[str]:
    """What a change to entries did to accounts along the way."""
    for old, new in ((each.before, each.after) for each in changes):
        if not isinstance(new, Account):
            continue
        if not isinstance(old, Account) or old.closed:
            yield voice.say("account.was_set_up", name=new.name)
        elif old.since != new.since:
            yield voice.say("account.reached_back", name=new.name, day=voice.day(old.since))
        else:
            yield f"{voice.say('account.changed')} {new.title(voice)}"


def remarks_on(unit: UnitOfWork, changes: list[Change]) -> Iterator[str]:
    voice = unit.voice
    changed = [row for each in changes for row in (each.before, each.after) if isinstance(row, Entry)]
    if len(changed) == 2 and (others := others_to_refile(unit, *changed)):
        yield voice.say("lesson.others", count=len(others), payee=payee_of(changed[1].merchant or changed[1].note))
    yield from budget_warnings(unit, changes)
    for each in balances_after(unit, changed):
        yield voice.say("account.now", name=each.account, amount=voice.money(each.amount, each.currency))
    for person in dict.fromkeys(each.person for each in changed if each.loan):
        lines = [debt_line(each, voice) for each in debts(unit, person)]
        yield from lines or [voice.say("debt.settled", person=person)]
