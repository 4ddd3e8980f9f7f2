"""Entries that post themselves."""

from ...domain.core.unit_of_work import Scope, Selection
from ...domain.ledger import Kind
from ...domain.ledger.recurring import Recurring, add_recurring, change_recurring, stop_recurring
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, FutureTime, Ids, Phrase
from ..runtime.views import View
from .parameters import MONEY, Name, Names, Note


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Add a recurring entry", tags=MONEY, rare=True)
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
) -> Recurring:
    """Record an entry automatically from now on. when is the repetition in the user's words."""
    entry = call.ledger.row(
        amount, note, kind=kind, category=category, currency=currency, tags=tags, account=account, to_account=to_account
    )
    return add_recurring(call.unit, entry, when)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Change a recurring entry", tags=MONEY, rare=True)
def ledger_recurring_update(
    call: Call,
    match: Phrase = "",
    ids: Ids = (),
    amount: Amount = "",
    note: Note = "",
    when: FutureTime = "",
    category: Name = "",
) -> list[Recurring]:
    """Change what a recurring entry posts from now on."""
    return change_recurring(call.unit, Selection(ids, match), amount=amount, note=note, when=when, category=category)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Stop a recurring entry", tags=MONEY, rare=True)
def ledger_recurring_delete(call: Call, match: Phrase = "", ids: Ids = (), scope: Scope = "one") -> list[Recurring]:
    """Stop a recurring entry. What it has posted stays."""
    return stop_recurring(call.unit, Selection(ids, match, scope=scope))


@tool(Toolset.LEDGER, risk=Risk.READ, title="List recurring entries", tags=MONEY, rare=True)
def ledger_recurring_list(call: Call) -> View:
    """The entries that post themselves."""
    voice, found = call.voice, call.unit.every(Recurring)
    lines = [voice.say("recurring.list"), *(each.line(voice) for each in found)]
    return View(found, "\n".join(lines) if found else voice.say("recurring.none"))
