"""Entries that post themselves."""

from typing import Annotated, Literal

from pydantic import Field

from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import Scope, Selection, UnitOfWork
from ...domain.ledger import Entry, Kind
from ...domain.ledger.bills import REACH, due_in, month_ahead, subscriptions
from ...domain.ledger.imports.counting import add_once
from ...domain.ledger.recurring import (
    MAX_INSTALMENTS,
    MAX_WARNING,
    Recurring,
    add_instalments,
    add_recurring,
    change_recurring,
    stop_recurring,
)
from ...domain.ledger.words import coming_period
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, FutureTime, Ids, Phrase
from ..runtime.views import MAX_SHOWN, View
from .figures import moneys
from .parameters import MONEY, Name, Names, Note
from .remarks import with_remarks

WarnDays = Annotated[int, Field(ge=0, le=MAX_WARNING)]
Instalments = Annotated[int, Field(ge=2, le=MAX_INSTALMENTS)]


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Add a recurring entry", tags=MONEY)
def ledger_recurring_insert(
    call: Call,
    amount: Amount = "",
    note: Note = "",
    when: FutureTime = "",
    kind: Kind = "expense",
    category: Name = "",
    currency: Phrase = "",
    tags: Names = (),
    account: Name = "",
    to_account: Name = "",
    warn_days: WarnDays | None = None,
    instalments: Instalments | None = None,
    ids: Annotated[Ids, Field(max_length=1)] = (),
) -> Recurring | View:
    """Record an entry automatically from now on. when is the repetition in the user's words. With instalments, amount
    (or the entry in ids) is spread over that many months, from today or from when.
    """
    unit, details = call.unit, {"currency": currency, "tags": tags, "account": account, "to_account": to_account}
    [old] = unit.choose(Entry, Selection(ids)) if ids else [None]
    if old and (old.splits or old.loan or old.billed_amount):
        raise Refusal("recurring.not_plain")
    entry = old.model_dump() if old else call.ledger.row(amount, note, kind=kind, category=category, **details)
    if not instalments:
        return add_recurring(unit, entry, when, warn_days)

    def spread() -> Recurring:
        rule, first = add_instalments(unit, entry, instalments, when, warn_days)
        if first and old:
            unit.journal.change(old, **first)
        elif first:
            add_once(unit, [entry | first])
        elif old:
            unit.journal.remove([old])
        return rule

    return with_remarks(call, spread)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Change a recurring entry", tags=MONEY, rare=True)
def ledger_recurring_update(
    call: Call,
    match: Phrase = "",
    ids: Ids = (),
    amount: Amount = "",
    note: Note = "",
    when: FutureTime = "",
    category: Name = "",
    since: FutureTime = "",
    warn_days: WarnDays | None = None,
) -> list[Recurring]:
    """Change what a recurring entry posts from now on, or from a later day in since. warn_days 0 ends its warnings."""
    given = {"amount": amount, "note": note, "when": when, "category": category, "since": since}
    return change_recurring(call.unit, Selection(ids, match), warn_days=warn_days, **given)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Stop a recurring entry", tags=MONEY, rare=True)
def ledger_recurring_delete(call: Call, match: Phrase = "", ids: Ids = (), scope: Scope = "one") -> list[Recurring]:
    """Stop a recurring entry. What it has posted stays."""
    return stop_recurring(call.unit, Selection(ids, match, scope=scope))


@tool(Toolset.LEDGER, risk=Risk.READ, title="List recurring entries", tags=MONEY, rare=True)
def ledger_recurring_list(
    call: Call, show: Literal["all", "due", "subscriptions"] = "all", period: Phrase = ""
) -> View:
    """The entries that post themselves, the subscriptions, or what is due in a period (by default a month ahead)."""
    if show == "subscriptions":
        return _subscriptions(call.unit)
    if show == "due" or period:
        return _due(call.unit, period)
    voice, found = call.voice, call.unit.every(Recurring)
    lines = [voice.say("recurring.list"), *(each.line(voice) for each in found)]
    return View(found, "\n".join(lines) if found else voice.say("recurring.none"))


def _due(unit: UnitOfWork, words: str) -> View:
    voice, today = unit.voice, unit.now.date()
    period = coming_period(unit, words) if words else month_ahead(unit)
    if period.end - period.start > REACH or period.start - today > 10 * REACH:
        raise Refusal("due.too_far")
    found, days = due_in(unit, period), period.named(voice)
    if not found:
        return View([], voice.say("due.none", period=days))
    total = moneys(unit, ((each.amount, each.currency) for each in found if each.kind == "expense"))
    cards = [(each.amount, each.currency) for each in found if each.kind == "card"]
    title = voice.say("due.with_cards" if cards else "due.list", period=days, amount=total, cards=moneys(unit, cards))
    lines = [title, *(each.line(voice) for each in found[:MAX_SHOWN])]
    more = [voice.say("list.more", count=len(found) - MAX_SHOWN)] if len(found) > MAX_SHOWN else []
    return View(found, "\n".join([*lines, *more]))


def _subscriptions(unit: UnitOfWork) -> View:
    voice, found = unit.voice, subscriptions(unit)
    if not found:
        return View([], voice.say("due.no_subscriptions"))
    lines = [voice.say("due.subscriptions", amount=moneys(unit, ((each.monthly, each.currency) for each in found)))]
    for each in found:
        days = (("recurring.next", each.next_date), ("due.last_paid", each.last_paid))
        timing = [voice.say(key, day=voice.day(day)) for key, day in days if day]
        lines.append(" · ".join([f"{each.name} {voice.money(each.amount, each.currency)}", *timing]))
    return View(found, "\n".join(lines))
