"""Messages that record money: "lunch 12", "昨天打车花了35", a pasted notice from a bank."""

from datetime import datetime
from itertools import pairwise

from ..categories import guess_category
from ..classifier import classify
from ..times import Direction, read_time
from .amounts import Sum, find_amounts, read_sum
from .clause import Clause
from .inert import AMOUNTS, did_not_happen, is_question, is_unreal
from .parts import intent, part, set_reply
from .reading import Intent, Part, Situation
from .tokens import Pause

# How many words the reader may not know, by how strong the evidence of spending is.
_UNKNOWN_WITH_VERB, _UNKNOWN_WITH_CURRENCY, _UNKNOWN_WITH_THING = 8, 4, 2.5
_LONGEST = 200
_BILLS = ("housing", "utilities", "salary", "education")


def read_entries(clause: Clause, situation: Situation) -> Part | None:
    if len(clause) > _LONGEST:
        return None
    if clause.has("ledger.notice"):
        return _from_notice(clause)
    if clause.has("ledger.dont_record"):
        return None if is_question(clause) else set_reply("ledger", clause, "left_alone")
    if clause.has("ledger.reference", "ledger.elsewhere") or did_not_happen(clause):
        return None
    if clause.unmarked("time", "number", "money").has("schedule.bad_time"):
        return None
    stated = clause.find("ledger.really_paid")
    amounts = [stated.slot("amount")] if stated else find_amounts(clause)
    if not amounts:
        return _without_amount(clause, situation.now)
    if stated:
        others = [
            phrase for phrase in clause.phrases() if phrase.has("ledger.adjustment") and not phrase.marked("thing")
        ]
        pieces = [(clause - clause.join(others + find_amounts(clause) + [stated]) + amounts[0], amounts[0])]
    else:
        pieces = _pieces(clause, amounts)
    days = _days([piece for piece, _ in pieces], situation.now)
    if days is None:
        return None
    entries = [_entry(piece, amount, day, situation.now) for (piece, amount), day in zip(pieces, days, strict=True)]
    known = [entry for entry in entries if entry]
    return part("ledger", clause, *known) if len(known) == len(entries) else None


def _pieces(clause: Clause, amounts: list[Clause]) -> list[tuple[Clause, Clause]]:
    """Each amount with the words that belong to it."""
    if written := clause.find("ledger.written_sum"):
        amounts = [amount for amount in amounts if not amount & written] + written.marked(*AMOUNTS)[:1]
        amounts.sort(key=lambda amount: amount.tokens[0].index)
    leading = not _note(clause.before(amounts[0]))
    pieces, rest = [], clause
    for amount, following in pairwise(amounts):
        gap = clause.after(amount).before(following)
        pauses = (gap + following)[: len(gap) + 1]
        cuts = [pauses[at:] for at, token in enumerate(pauses.tokens) if token.pause >= Pause.COMMA]
        cuts += gap.find_all("cues.joiner") + [following if leading else gap + following]
        pieces.append((rest.before(cuts[0]), amount))
        rest -= pieces[-1][0]
    return [*pieces, (rest, amounts[-1])]


def _days(pieces: list[Clause], now: datetime) -> list[Clause] | None:
    """The time words of each piece. A day holds for later pieces, but does it for earlier ones? None says unsure."""
    days: list[Clause] = []
    for piece in pieces:
        times = [time for time in piece.marked("time") if not _is_bill_period(piece, time, now)]
        dated = [time for time in times if (when := read_time(time.text, now, Direction.BACKWARD)) and when.has_day]
        if len(dated) > 1:
            return None
        if dated and days and not days[-1] and not piece.after(dated[0]) and piece.opening("cues.joiner"):
            return None
        days.append(dated[0] if dated else days[-1] if days else piece[:0])
    return days


def _is_bill_period(piece: Clause, time: Clause, now: datetime) -> bool:
    """In "March rent" the month says what was paid for, not when."""
    when = read_time(time.text, now, Direction.BACKWARD)
    if when is None or not when.is_period:
        return False
    if when.start > now:
        return guess_category(piece.text) in _BILLS and piece.has("ledger.paid")
    return now < when.end or guess_category(piece.text) in _BILLS


def _entry(piece: Clause, amount: Clause, day: Clause, now: datetime) -> Intent | None:
    total = read_sum(piece, amount)
    words = (piece - total.words).without("ledger.payment")
    kind = _kind(piece.without("ledger.payment"))
    if kind is None or words.has("ledger.adjustment") or _is_future(day, now):
        return None
    if not _is_money(piece, words, total, kind):
        return None
    labels = [time for time in words.marked("time") if _is_bill_period(piece, time, now)]
    note = _note(words.unmarked("time") + words.join(labels)) or words.find("ledger.salary")
    category = _category(piece, note, kind)
    return intent("ledger_insert", amount=total.text, note=note, when=day, kind=kind, category=category)


def _is_future(day: Clause, now: datetime) -> bool:
    when = read_time(day.text, now, Direction.BACKWARD) if day else None
    return bool(day) and (when is None or when.start.date() > now.date())


def _kind(piece: Clause) -> str | None:
    """Empty for an expense, and None where the words point two ways."""
    if piece.has("ledger.fee"):
        return None if piece.has("ledger.refund") else ""
    if piece.has("ledger.transfer"):
        return None if piece.has("ledger.refund", "ledger.income", "ledger.companion") else "transfer"
    if piece.has("ledger.tax_refund"):
        return "income"
    if piece.has("ledger.refund"):
        return None if piece.without("ledger.refund").has("ledger.paid") else "refund"
    if piece.has("ledger.income"):
        rest = piece.without("ledger.income")
        return None if rest.has("ledger.paid", "ledger.paid_out") else "income"
    return None if piece.has("ledger.moved") and not piece.marked("thing") else ""


def _is_money(piece: Clause, words: Clause, total: Sum, kind: str) -> bool:
    """Whether there is positive evidence that money moved, and little else that the reader does not know."""
    if words.has("ledger.measure") and not (total.has_currency and words.has("ledger.paid")):
        return False
    unknown = _unknown(words)
    if (
        words.has("ledger.paid")
        or piece.has("ledger.really_paid")
        or (words.has("ledger.record") and words.marked("thing"))
    ):
        return unknown.size <= _UNKNOWN_WITH_VERB
    if any(
        _is_afterthought(phrase)
        for phrase in words.after(piece.phrase_of(total.words)).phrases()[_named(piece, total) :]
    ):
        return False
    limit = _UNKNOWN_WITH_CURRENCY if total.has_currency else _UNKNOWN_WITH_THING
    if kind or words.marked("thing"):
        return unknown.size <= limit + (2 if kind or words.has("ledger.got") else 0)
    if words.marked("hint"):
        return unknown.size <= limit and (total.has_currency or _ends_in_hint(piece.before(total.words)))
    if not 0 < unknown.size <= limit or words.has("ledger.state"):
        return False
    if words.has("ledger.record"):
        return total.has_currency or words.has("ledger.firm_record")
    priced = total.has_currency or _has_cents(total.text)
    return priced and classify(piece.text).domain == "ledger"


def _has_cents(text: str) -> bool:
    return text[-3:-2] == "." and text[-2:].isdigit()


def _ends_in_hint(words: Clause) -> bool:
    """A vague word is evidence as the head of a compound (鸡丝凉面, "late fee"), not as any part of one."""
    return bool(words.trim("ledger.note_opening", "ledger.note_ending").unmarked("time").ending("ledger.hinted"))


def _named(piece: Clause, total: Sum) -> int:
    """1 if the phrase after the amount has to say what it was for, as in "12, lunch"."""
    return 0 if _note(piece - piece.after(piece.phrase_of(total.words)) - total.words) else 1


def _is_afterthought(phrase: Clause) -> bool:
    """An unknown remark after a bare price may well take it back: "sofa 900, yeah, keep dreaming"."""
    return bool(_unknown(phrase)) and not (phrase.marked("thing") or phrase.has("ledger.got", "ledger.companion"))


def _unknown(words: Clause) -> Clause:
    known = ("record", "paid", "got", "padding", "remark", "companion", "income", "refund", "transfer", "labelled")
    rest = words.without("cues.empty", *(f"ledger.{name}" for name in known))
    return rest - words.join(words.marked("thing", "hint", "time", "count", "number", "ordinal", "duration"))


def _note(words: Clause) -> Clause:
    rest = words.without("ledger.record", "ledger.remark", "ledger.padding")
    runs = (run for phrase in rest.phrases() for run in phrase.runs())
    rest = rest.join(run - run.ending("ledger.note_ending") for run in runs)
    phrases = [phrase.trim("ledger.note_opening", "ledger.note_ending") for phrase in rest.phrases()]
    named = [phrase for phrase in phrases if phrase.marked("thing", "hint")]
    return rest.join(named if len(named) == 1 and named[0].size > 3 else phrases)


def _category(piece: Clause, note: Clause, kind: str) -> str | None:
    """Only what the note alone would not tell the tool."""
    if kind == "income":
        return "salary" if piece.has("ledger.salary") else "other"
    if kind == "transfer":
        return None
    category = guess_category(piece.without("ledger.payment").text)
    return None if guess_category(note.text) else category


def _without_amount(clause: Clause, now: datetime) -> Part | None:
    """Something was paid for, or is to be logged, so the tool asks how much."""
    kind = _kind(clause)
    bought = clause.has("ledger.paid") or (kind and clause.has("ledger.arrived")) or clause.has("ledger.record")
    told = bought and (clause.marked("thing") or (clause.marked("hint") and clause.has("ledger.paid")))
    if kind is None or not (told or clause.has("ledger.firm_record")) or clause.has("ledger.state", "ledger.measure"):
        return None
    days = _days([clause], now)
    unsure = any(
        not number.match("ledger.never_amount") for number in clause.marked(*AMOUNTS) if not clause.after(number)
    )
    if days is None or unsure or _is_future(days[0], now) or _unknown(clause).size > _UNKNOWN_WITH_THING:
        return None
    note = _note(clause.unmarked("time"))
    category = _category(clause, note, kind)
    return part("ledger", clause, intent("ledger_insert", note=note, when=days[0], kind=kind, category=category))


def _from_notice(clause: Clause) -> Part | None:
    amounts = clause.find_all("ledger.notice_amount")
    times = clause.marked("time")
    doubted = (
        is_question(clause) or is_unreal(clause) or clause.has("cues.negation", "ledger.notice_doubt", "ledger.refund")
    )
    if len(amounts) != 1 or doubted:
        return None
    merchant = clause.unmarked("time").find("ledger.notice_merchant").slot("merchant")
    entry = intent("ledger_insert", amount=amounts[0].slot("amount"), note=merchant, when=times[0] if times else "")
    return part("ledger", clause, entry)
