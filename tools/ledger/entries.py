"""Recording, changing and listing entries."""

from dataclasses import replace
from functools import partial
from typing import Literal

from pydantic.json_schema import SkipJsonSchema

from ...domain.core.unit_of_work import Scope, Selection
from ...domain.ledger import Kind
from ...domain.ledger.finding import Filter
from ...domain.ledger.imports.matches import Match
from ...domain.ledger.ledger import Clearable, Edit
from ...domain.ledger.words import period_from
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, Ids, Limit, PastTime, Phrase
from ..runtime.views import View, listing, single
from .filters import about, account_meant, currency_notes
from .parameters import MONEY, Name, Names, Note, Parts
from .remarks import with_remarks


@tool(
    Toolset.LEDGER,
    risk=Risk.WRITE,
    title="Record an entry",
    tags=MONEY,
    help="Quantity times price is one entry: amount '3*16'. The user's share of a split: '412/4'. Foreign money stays "
    "in its own currency. A refund is its own entry. Repaying a card, or moving money between the user's own "
    "accounts, is a transfer from account to to_account. Money lent, borrowed or to be reimbursed is "
    "ledger_loan_insert. With no amount, the user is asked for it. billed is what the account was charged for a "
    "foreign amount, or what a transfer came to in the other currency.",
)
def ledger_insert(
    call: Call,
    amount: Amount = "",
    note: Note = "",
    when: PastTime = "",
    kind: Kind = "expense",
    category: Name = "",
    currency: Phrase = "",
    merchant: Name = "",
    tags: Names = (),
    account: Name = "",
    to_account: Name = "",
    billed: Amount = "",
    split: Parts = (),
) -> View:
    """Record money spent or received."""
    # In chat the category is the reader's or the model's guess. A program means what it passes.
    filed = {"category": category, "guessed": call.caller.turn_id is not None, "merchant": merchant, "tags": tags}
    moved = {"kind": kind, "currency": currency, "account": account, "to_account": to_account, "billed": billed}
    view = with_remarks(call, partial(call.ledger.add, amount, note, when=when, split=split, **filed, **moved))
    return view.with_notes([call.voice.say("split.later")]) if split and isinstance(view.data, Match) else view


@tool(
    Toolset.LEDGER,
    risk=Risk.WRITE,
    title="Correct an entry",
    tags=MONEY,
    timeout=60,
    help="tags are added and untag removed. person turns an expense into money which that person owes the user. "
    "split files parts of one payment under other categories. alike changes all entries from the same payee too.",
)
def ledger_update(
    call: Call,
    ids: Ids = (),
    match: Phrase = "",
    period: Phrase = "",
    scope: Scope = "one",
    amount: Amount = "",
    note: Note = "",
    when: PastTime = "",
    kind: Kind | None = None,
    category: Name = "",
    currency: Phrase = "",
    merchant: Name = "",
    tags: Names = (),
    untag: Names = (),
    account: Name = "",
    to_account: Name = "",
    person: Name = "",
    billed: Amount = "",
    split: Parts = (),
    alike: bool = False,
    clear: SkipJsonSchema[tuple[Clearable, ...]] = (),
) -> View:
    """Change entries. Pass only the new values."""
    edit = Edit(amount, note, when, kind, category, currency, merchant, tags, untag, account, to_account, person, clear)
    edit, selection = replace(edit, billed=billed, split=split), Selection(ids, match, period, scope)
    return with_remarks(call, partial(call.ledger.update, selection, edit, alike=alike))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Delete an entry", tags=MONEY, timeout=60)
def ledger_delete(call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one") -> View:
    """Delete entries."""
    return with_remarks(call, partial(call.ledger.delete, Selection(ids, match, period, scope)))


@tool(Toolset.LEDGER, risk=Risk.READ, title="Find the latest entry", tags=MONEY, covered_by="ledger_list_recent")
def ledger_get_latest(call: Call, match: Phrase = "") -> View:
    """The entry recorded last."""
    empty = call.voice.say("entry.no_match" if match else "entry.none", words=match)
    return single(call.voice, call.ledger.recent(1, match), empty=empty)


@tool(Toolset.LEDGER, risk=Risk.READ, title="List recent entries", tags=MONEY)
def ledger_list_recent(call: Call, limit: Limit = 10, match: Phrase = "") -> View:
    """The entries recorded last. limit=1 gives the latest."""
    say = call.voice.say
    empty = say("entry.no_match" if match else "entry.none", words=match)
    return listing(call.voice, call.ledger.recent(limit, match), title=say("entry.recent"), empty=empty)


@tool(Toolset.LEDGER, risk=Risk.READ, title="List entries", tags=MONEY)
def ledger_list(
    call: Call,
    period: Phrase = "",
    match: Phrase = "",
    category: Name = "",
    kind: Kind | None = None,
    tag: Name = "",
    account: Name = "",
    over: Phrase = "",
    under: Phrase = "",
    without: Names = (),
    order: Literal["date", "largest"] = "date",
    limit: Limit | None = None,
) -> View:
    """List entries. over and under are amounts; category other is what is unfiled."""
    unit, voice, ranked = call.unit, call.voice, order == "largest"
    wanted = Filter(match, category, kind, tag, account_meant(unit, account), over, under, without)
    found = call.ledger.search(period=period, order=order, limit=limit, **vars(wanted))
    days = period_from(unit, period) if period else None
    words = about(unit, days, wanted)
    title = voice.say("entry.largest" if ranked else "entry.list", about=words or voice.say("entry.all"))
    empty = voice.say("entry.no_match" if words else "entry.none", words=words)
    notes = currency_notes(unit, days, replace(wanted, kind=kind or "expense") if ranked else wanted, ranked=ranked)
    return listing(voice, found, title=title, empty=empty, from_end=not ranked).with_notes(notes)
