"""Messages that record money: "lunch 12", "昨天停车花了20", a pasted notice from a bank."""

from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import Any

from ...tool_call import ToolCall
from ..categories import guess_category
from ..times import Direction, read_time
from .amounts import find_amounts, read_sum
from .books.accounts import find_account, transfer_ends
from .books.names import find_tags, with_things
from .clause import Clause
from .evidence import is_money, is_unpriced_entry
from .inert import AMOUNTS, did_not_happen, is_question, is_unreal
from .labels import bought_at, category_of, kind_of, merchant_of, note_of
from .parts import part, set_reply, tool_call
from .reading import Part, Situation
from .tokens import Pause

_BILLS = ("housing", "utilities", "salary", "education")


def read_entries(clause: Clause, situation: Situation) -> Part | None:
    """One entry for each amount, or none at all if any of them is in doubt."""
    tags = find_tags(clause)
    words = clause - clause.join(tags)
    found = _read_entries(words, situation)
    if found is None and words.marked(*AMOUNTS):
        # The user's own categories, and the merchants that they have filed, are things too.
        known = with_things(words, [*situation.names("category"), *situation.names("merchant")])
        found = _read_entries(known, situation) if known != words else None
    if found is None or not tags:
        return found
    tagged = (
        tool_call(each.tool, **each.arguments, tags=_tags_of(at, words, tags)) for at, each in enumerate(found.intents)
    )
    return replace(found, text=clause.text, intents=tuple(tagged))


def read_entry(clause: Clause, situation: Situation) -> dict[str, Any] | None:
    """The arguments of the one entry that these words are."""
    found = read_entries(clause, situation)
    return found.intents[0].arguments if found and len(found.intents) == 1 else None


def _tags_of(at: int, words: Clause, tags: list[Clause]) -> list[str]:
    """Tags that all stand before the first entry or after the last are for every one; others, for the one before."""
    places = [len(find_amounts(words.before(tag))) for tag in tags]
    for_all = len(set(places)) == 1 and places[0] in (0, len(find_amounts(words)))
    return [tag.value for tag, place in zip(tags, places, strict=True) if for_all or max(place - 1, 0) == at]


def _read_entries(clause: Clause, situation: Situation) -> Part | None:
    if clause.has("ledger.notice"):
        return _from_notice(clause)
    if clause.has("ledger.dont_record"):
        # With no amount of its own, it may be about the entry just made.
        unclear = is_question(clause) or (situation.focus.touched and not clause.marked(*AMOUNTS))
        return None if unclear else set_reply("ledger", clause, "left_alone")
    excuse = clause.find("ledger.excuse")
    told = clause - (excuse - excuse.slot("next")).unmarked("time", *AMOUNTS)
    if told.without("ledger.record").has("ledger.reference", "ledger.elsewhere") or did_not_happen(told):
        return None
    if told.unmarked("time", *AMOUNTS).has("schedule.bad_time"):
        return None
    pieces = _pieces(told)
    days = _days([piece for piece, _ in pieces], situation.now)
    if days is None:
        return None
    entries = [_entry(piece, amount, day, situation) for (piece, amount), day in zip(pieces, days, strict=True)]
    known = [entry for entry in entries if entry]
    return part("ledger", clause, *known) if len(known) == len(entries) else None


def _pieces(clause: Clause) -> list[tuple[Clause, Clause]]:
    """Each amount with the words that belong to it. With no amount, that is all the words and an empty clause."""
    amounts = find_amounts(clause)
    if stated := clause.find("ledger.really_paid"):
        workings = [each for each in clause.phrases() if each.has("ledger.adjustment") and not each.marked("thing")]
        others = [amount for amount in amounts if not amount & stated]
        if len(others) <= 1 or len(clause.marked("thing")) <= 1:
            return [(clause - clause.join(workings + others) + stated, stated.slot("amount"))]
    if not amounts:
        return [(clause, clause[:0])]
    prices_first = not note_of(clause.before(amounts[0]))
    pieces, rest = [], clause
    for amount, following in pairwise(amounts):
        gap = clause.after(amount).before(following) + following
        cuts = [gap[at:] for at, token in enumerate(gap.tokens) if token.pause >= Pause.COMMA]
        cuts += [*gap.find_all("cues.joiner"), following if prices_first else gap]
        pieces.append((rest.before(cuts[0]), amount))
        rest -= pieces[-1][0]
    return [*pieces, (rest, amounts[-1])]


def _days(pieces: list[Clause], now: datetime) -> list[Clause] | None:
    """The words for each piece's day, which also holds for the pieces after it. None if a day is unclear or to come."""
    days: list[Clause] = []
    for piece in pieces:
        times = [time for time in piece.marked("time") if not _is_paid_for(piece, time, now)]
        readings = [(time, read_time(time.text, now, Direction.BACKWARD)) for time in times]
        if any(when is None or (when.has_day and when.start.date() > now.date()) for _, when in readings):
            return None
        dated = [time for time, when in readings if when and when.has_day]
        # In "lunch 12 and a taxi 8 yesterday" there is no telling when lunch was.
        reaches_back = dated and days and not days[-1] and not piece.after(dated[0])
        if len(dated) > 1 or (reaches_back and dated[0].value.start.date() != now.date()):
            return None
        days.append(dated[0] if dated else days[-1] if days else piece[:0])
    return days


def _is_paid_for(piece: Clause, time: Clause, now: datetime) -> bool:
    """In "this month's rent" and "tickets for Friday" the time says what was paid for, not when."""
    when = read_time(time.text, now, Direction.BACKWARD)
    if when and when.is_period and guess_category(piece.text) in _BILLS:
        return when.start <= now or piece.has("ledger.paid")
    booked = piece.has("ledger.booking") and time.value.start.date() > now.date()
    return booked and bool(time[:1].match("schedule.topic_before") or piece.after(time).opening("schedule.topic_after"))


def _entry(piece: Clause, amount: Clause, day: Clause, situation: Situation) -> ToolCall | None:
    total, ends = read_sum(piece, amount) if amount else None, transfer_ends(piece, situation)
    moved = {end: name.value for end, name in ends.items()}
    if total and len(ends) == 2 and _only_moves(piece - total.words - piece.join(ends.values())):
        return tool_call("ledger_insert", amount=total.text, when=day, kind="transfer", **moved)
    account = piece[:0] if kind_of(piece) == "transfer" else find_account(piece, situation)
    told = (piece - account).without("ledger.payment")
    words = told - total.words if total else told
    kind = kind_of(told)
    if kind is None or words.without("ledger.own_share").has("ledger.adjustment"):
        return None
    if words.after(amount).opening("ledger.each"):
        return None
    if not (is_money(words, total, kind) if total else is_unpriced_entry(words, kind)):
        return None
    periods = [time for time in words.marked("time") if _is_paid_for(piece, time, situation.now)]
    note = note_of(words.unmarked("time") + words.join(periods)) or words.find("ledger.salary")
    merchant = merchant_of(words.unmarked("time"))
    note = bought_at(merchant, note) or note
    return tool_call(
        "ledger_insert",
        amount=total and total.text,
        note=note,
        when=day,
        kind="" if kind == "expense" else kind,
        category=category_of(words, note, kind),
        merchant="" if kind == "transfer" or merchant.text == note.text else merchant,
        **(moved if kind == "transfer" else {"account": account.value}),
    )


def _only_moves(words: Clause) -> bool:
    """Whether the words beside two accounts and an amount say only that it went from one to the other."""
    return not words.unmarked("time").without("books.moving", "books.source_lead", "books.target_lead", "cues.empty")


def _from_notice(clause: Clause) -> Part | None:
    amounts = clause.find_all("ledger.notice_amount")
    if len(amounts) != 1 or is_question(clause) or is_unreal(clause):
        return None
    if clause.has("cues.negation", "ledger.notice_doubt", "ledger.refund"):
        return None
    merchant = clause.unmarked("time").find("ledger.notice_merchant").slot("merchant")
    when = next(iter(clause.marked("time")), "")
    return part(
        "ledger", clause, tool_call("ledger_insert", amount=amounts[0].slot("amount"), note=merchant, when=when)
    )
