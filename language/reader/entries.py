"""Requests that record money: "lunch 12", "昨天停车花了20", a pasted notice from a bank."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from ..categories import guess_category
from ..times import Direction, read_time
from .amounts import Sum, read_total
from .books.accounts import find_account, find_card, named_accounts, transfer_ends
from .books.names import find_tags
from .certainty import doubted, left_over
from .clause import Clause, plain_words
from .entry_doubts import doubts_of_entry
from .inert import is_question
from .labels import category_of, merchant_of, note_for
from .marking import read_clause
from .parts import part, set_reply, tool_call
from .reading import Doubt, Part, Situation
from .tagger import ENTRY_ACTS, Earlier, Request, tag_as
from .targets import touched

_LONG_AGO = 45
"""In days."""
_BILLS = ("housing", "utilities", "salary", "education")


def read_entry_request(request: Request, situation: Situation) -> Part | None:
    """With no amount the tool asks for it, if the rest is sure."""
    clause, total = request.clause, read_total(request)
    if clause.match("edits.too_much") or clause.match("edits.too_little"):
        return None  # It corrects an entry, even if there is no telling which.
    if total is None and request.act == "refund":
        total = _price_of_last(clause, situation)
    if total is None and (request.chances[request.act] < 0.5 or not _is_unpriced_entry(request)):
        return None
    day, kind, tags = _day(request, situation.now), request.act, find_tags(clause)
    hours = [each for each in clause.marked("time") if not _names_day(each, situation.now)]
    used = day + clause.join([*tags, *hours]) + (total.words if total else day)
    ends = transfer_ends(clause, situation)
    if kind == "transfer" and len(ends) == 1 and clause.marked("thing") and not clause.has("books.moving"):
        kind = "expense"  # An account beside a purchase is what paid for it.
    if kind == "transfer" and list(ends) == ["account"] and clause.has("books.to_person"):
        kind = "expense"  # It has left the user's own accounts.
    only_moves = len(ends) == 2 and _only_moves(clause - used - clause.join(ends.values()))
    if only_moves or kind == "transfer":
        kind, where = "transfer", {end: name.value for end, name in ends.items()}
    else:
        account = find_account(clause, situation) or find_card(clause, situation)
        if not account and kind != "expense":  # "A refund to my card" names where it arrived.
            account = next(iter(named_accounts(clause, situation)), account)
        where, used = {"account": account.value}, used + account
    note = clause[:0] if only_moves else note_for(request, clause - used)
    merchant = merchant_of((clause - used).unmarked("time"))
    if merchant and clause.has("ledger.labelled") and find_card(clause, situation):
        note = merchant  # The rest of a bank's notice is the bank's wording.
    is_debit = kind == "expense" and clause.has("ledger.paid", "ledger.payment")  # As payment notices write it.
    call = tool_call(
        "ledger_insert",
        amount=total and (total.text.removeprefix("-") if is_debit else total.text),
        note=note,
        when=day,
        kind="" if kind == "expense" else kind,
        category=category_of(request, note, kind),
        merchant="" if kind == "transfer" or merchant.text == note.text else merchant,
        tags=[tag.value for tag in tags],
        **where,
    )
    doubts = [
        *left_over(request, used, note),
        *_doubts_of_day(day, clause, total, situation.now),
        *(total.doubts if total else ()),
    ]
    if situation.focus.pending and not note and kind != "transfer":
        doubts.append(Doubt("split"))  # It may be the amount of the message before, which was not booked.
    if not only_moves:
        doubts += doubts_of_entry(request, total, clause - used, note, situation)
    return doubted(part("ledger", clause, call), *doubts)


def read_declined(clause: Clause, situation: Situation) -> Part | None:
    """ "Lunch was 45 but on the boss, don't log it." With no amount of its own, it may be about the entry just made."""
    if not clause.has("ledger.dont_record") or is_question(clause) or len(clause.marked("money", "number")) > 1:
        return None
    return (
        None
        if situation.focus.touched and not clause.marked("money", "number")
        else set_reply("ledger", clause, "left_alone")
    )


def read_repeat_entry(clause: Clause, situation: Situation) -> Part | None:
    """ "Another one, same price"."""
    last = situation.focus.last_call
    if not (
        last and last.tool == "ledger_insert" and touched(("ledger",), situation) and clause.has("ledger.same_price")
    ):
        return None
    if clause.marked("money", "number", "time") or is_question(clause):
        return None
    again = part("ledger", clause, tool_call(last.tool, **last.arguments | {"when": ""}))
    rest = clause.without("ledger.same_price", "ledger.one_more", "ledger.got", "ledger.remark", "cues.empty")
    return doubted(again, *[Doubt("left over", rest.text)] * bool(rest))


def read_entry(clause: Clause, situation: Situation) -> dict[str, Any] | None:
    """The arguments of the one entry that these words are, where other words have shown that they are about money."""
    if not clause:
        return None
    request = tag_as(clause, situation.now, Earlier())
    kind = max(ENTRY_ACTS, key=request.chances.__getitem__)
    found = read_entry_request(request.read_as(kind if request.chances[kind] > 0.5 else "expense"), situation)
    if found is None or any(doubt.kind != "second reading" for doubt in found.doubts):
        return None
    return (found.intents or found.guess)[0].arguments


def shared_by_list(parts: Sequence[Part], now: datetime) -> list[Part]:
    """A day holds for the entries after it too. Tags before the first entry or after the last are for all of them."""
    parts = list(parts)
    places = [at for at, each in enumerate(parts) if each.calls and each.calls[0].tool == "ledger_insert"]
    entries = {at: parts[at].calls[0].arguments for at in places}
    tagged = [at for at in places if "tags" in entries[at]]
    shared = {"tags": entries[tagged[0]]["tags"]} if len(tagged) == 1 and _is_for_all(parts, tagged[0], places) else {}
    dated = [at for at in places if "when" in entries[at]]
    for at in places:
        if at not in dated and read_clause(parts[at].text, now).has("cues.just_now"):
            continue
        earlier = [each for each in dated if each <= at]
        # In "lunch 12 and a taxi 8 yesterday" there is no telling when lunch was.
        reaches_back = not earlier and dated == places[-1:] and parts[dated[0]].text.endswith(entries[dated[0]]["when"])
        day = entries[earlier[-1] if earlier else dated[0]]["when"] if earlier or reaches_back else ""
        parts[at] = parts[at].with_calls(tool_call("ledger_insert", **entries[at] | shared | {"when": day}))
        parts[at] = doubted(parts[at], *([Doubt("left over", day)] if reaches_back else []))
    return parts


def _is_for_all(parts: Sequence[Part], at: int, places: Sequence[int]) -> bool:
    return at == places[-1] or (at == places[0] and parts[at].text.startswith("#"))


def _price_of_last(clause: Clause, situation: Situation) -> Sum | None:
    """A refund with no amount, straight after a purchase, is probably of all of it."""
    rows = touched(("ledger",), situation)
    amount = situation.amount_of(rows.ids[0]) if rows and len(rows.ids) == 1 else ""
    return Sum(amount, clause[:0], (Doubt("row", amount),)) if amount else None


def _is_unpriced_entry(request: Request) -> bool:
    """Whether asking how much makes sense. "Just had lunch" is small talk."""
    clause = request.clause
    return not clause.marked("money") and clause.has("ledger.paid", "ledger.record", "ledger.arrived", "ledger.did")


def _day(request: Request, now: datetime) -> Clause:
    """The words for the day of the payment. A time of day alone says nothing of it."""
    days = [
        (request.chance_of_role(word, "when") + 0.2 * (word.kind == "time"), word.clause)
        for word in request.words
        if word.kind == "time" or (not word.kind and request.chance_of_role(word, "when") > 0.5)
        if _names_day(word.clause, now) and not _is_paid_for(request.clause, word.clause, now)
    ]
    chance, best = max(days, key=lambda each: each[0], default=(0, request.clause))
    return best if chance > 0.3 else best[:0]


def _names_day(words: Clause, now: datetime) -> bool:
    when = read_time(words.text, now, Direction.BACKWARD)
    return when is not None and when.has_day


def _doubts_of_day(day: Clause, clause: Clause, total: Sum | None, now: datetime) -> Iterator[Doubt]:
    """A day that is to come, is long past or has a phrase of its own may be that of something else than the payment."""
    if not (when := read_time(day.text, now, Direction.BACKWARD) if day else None):
        return
    ago = (now.date() - when.start.date()).days
    is_remote = ago > _LONG_AGO and not any(map(str.isdigit, day.text))
    phrase = clause.phrase_of(day)
    is_apart = total and phrase.after(total.words) and not phrase & total.words and not phrase.has("ledger.paid")
    tells_more = (phrase - day).unmarked("time").without("cues.empty", "ledger.padding", "ledger.remark", "ledger.got")
    is_others = ago and is_apart and tells_more and not any(map(str.isdigit, day.text))
    if ago < 0 or when.is_period or plain_words(day.text).has("cues.wish") or is_remote or is_others:
        yield Doubt("left over", day.text)


def _is_paid_for(clause: Clause, time: Clause, now: datetime) -> bool:
    """In "this month's rent" and "tickets for Friday" the time says what was paid for, not when."""
    when = read_time(time.text, now, Direction.BACKWARD)
    if when and when.is_period and guess_category(clause.text) in _BILLS:
        return True
    booked = clause.has("ledger.booking") and time.value and time.value.start.date() > now.date()
    return booked and bool(
        time[:1].match("schedule.topic_before") or clause.after(time).opening("schedule.topic_after")
    )


def _only_moves(words: Clause) -> bool:
    """Whether the words beside two accounts and an amount say only that it went from one to the other."""
    return not words.unmarked("time").without("books.moving", "books.source_lead", "books.target_lead", "cues.empty")
