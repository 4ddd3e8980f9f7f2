"""The ledger's toolset."""

from typing import Annotated, Literal

from pydantic import Field

from ..domain.ledger import Category, Entry, Kind, Summary
from ..domain.ledger.entries import MAX_NOTE
from ..domain.ledger.summary import Totals
from ..domain.unit import Scope, Selection
from ..language.wording import Voice
from .call import Call
from .declaration import Risk, Toolset, tool
from .parameters import Amount, Ids, Limit, PastTime, Phrase, Words
from .views import View, listing, single, table_of

Note = Annotated[Words, Field(max_length=MAX_NOTE)]


@tool(
    Toolset.LEDGER,
    risk=Risk.WRITE,
    title="Record an entry",
    tags=("money",),
    help="Quantity times price is one entry: amount '3*16'. The user's share of a split: '412/4'. Foreign money stays "
    "in its own currency. A refund is its own entry. Repaying a card, or moving money between the user's own "
    "accounts, is a transfer. With no amount, the user is asked for it.",
)
def ledger_insert(
    call: Call,
    amount: Amount = "",
    note: Note = "",
    when: PastTime = "",
    kind: Kind = "expense",
    category: Category | None = None,
    currency: Phrase = "",
) -> Entry:
    """Record money spent or received."""
    return call.ledger.add(amount, note, when=when, kind=kind, category=category, currency=currency)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Correct an entry", tags=("money",))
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
    category: Category | None = None,
    currency: Phrase = "",
) -> list[Entry]:
    """Change entries. Pass only the new values."""
    selection = Selection(ids, match, period, scope)
    return call.ledger.update(
        selection, amount=amount, note=note, when=when, kind=kind, category=category, currency=currency
    )


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Delete an entry", tags=("money",))
def ledger_delete(
    call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one"
) -> list[Entry]:
    """Delete entries."""
    return call.ledger.delete(Selection(ids, match, period, scope))


@tool(Toolset.LEDGER, risk=Risk.READ, title="Find the latest entry", tags=("money",))
def ledger_get_latest(call: Call, match: Phrase = "") -> View:
    """The entry recorded last."""
    empty = call.voice.say("entry.no_match" if match else "entry.none", words=match)
    return single(call.voice, call.ledger.recent(1, match), empty=empty)


@tool(Toolset.LEDGER, risk=Risk.READ, title="List recent entries", tags=("money",))
def ledger_list_recent(call: Call, limit: Limit = 10) -> View:
    """The entries recorded last."""
    say = call.voice.say
    return listing(call.voice, call.ledger.recent(limit), title=say("entry.recent"), empty=say("entry.none"))


@tool(Toolset.LEDGER, risk=Risk.READ, title="List entries", tags=("money",))
def ledger_list(
    call: Call,
    period: Phrase = "",
    match: Phrase = "",
    category: Category | None = None,
    kind: Kind | None = None,
    order: Literal["date", "largest"] = "date",
    limit: Limit | None = None,
) -> View:
    """List entries."""
    voice = call.voice
    found = call.ledger.search(period=period, match=match, category=category, kind=kind, order=order, limit=limit)
    about = _about(voice, period and voice.period(*call.ledger.days(period)), match, category, kind)
    title = voice.say("entry.largest" if order == "largest" else "entry.list", about=about or voice.say("entry.all"))
    empty = voice.say("entry.no_match" if about else "entry.none", words=about)
    return listing(voice, found, title=title, empty=empty, from_end=order == "date")


@tool(Toolset.LEDGER, risk=Risk.READ, title="Add up entries", tags=("money",))
def ledger_summary(
    call: Call, period: Phrase = "", match: Phrase = "", category: Category | None = None, kind: Kind | None = None
) -> View:
    """Totals of spending and income, by default for this month."""
    voice, summary = call.voice, call.ledger.summary(period, match, category)
    about = _about(voice, voice.period(summary.start, summary.end), match, category, None)
    totals = summary.totals or [Totals(currency=call.unit.user.profile.currency)]
    headline = voice.say(
        "summary.headline", about=about, totals=voice.say("format.semicolon").join(_figures(voice, totals, kind))
    )
    rows = [] if kind not in (None, "expense") else _breakdown(voice, summary)
    if len(rows) < 2:
        return View(summary, headline)
    lines = [f"{row['category']}  {row['amount']}" for row in rows]
    return View(summary, "\n".join([headline, *lines]), table_of(voice, headline, rows))


def _about(voice: Voice, period: str, match: str, category: Category | None, kind: Kind | None) -> str:
    named = (period, match, category and voice.say(f"categories.{category}"), kind and voice.say(f"kinds.{kind}"))
    return " · ".join(filter(None, named))


def _figures(voice: Voice, totals: list[Totals], kind: Kind | None) -> list[str]:
    """The figure asked for even when it is zero; with no kind asked for, spending and whatever else there is."""
    figures = {"expense": "spent", "refund": "refunded", "income": "income", "transfer": "transferred"}
    wanted = [figures[kind]] if kind else ["spent", "income"]
    said = []
    for figure in wanted:
        amounts = [voice.money(getattr(each, figure), each.currency) for each in totals if getattr(each, figure)]
        if amounts or figure == wanted[0]:
            nothing = voice.money(Totals.model_fields[figure].default, totals[0].currency)
            net = figure == "spent" and any(each.refunded for each in totals)
            said.append(voice.say(f"summary.{'net' if net else figure}", amount=" + ".join(amounts) or nothing))
    return said


def _breakdown(voice: Voice, summary: Summary) -> list[dict[str, str]]:
    return [
        {"category": voice.say(f"categories.{category}"), "amount": voice.money(amount, totals.currency)}
        for totals in summary.totals
        for category, amount in totals.by_category.items()
    ]
