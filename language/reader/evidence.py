"""Whether the words around an amount show that money moved, or only happen to stand beside a number."""

from ..categories import guess_category
from ..classifier import classify
from .amounts import Sum
from .clause import Clause
from .inert import AMOUNTS
from .labels import Kind

# How many words the reader may not know, by how strong the evidence is.
_WITH_VERB, _WITH_CURRENCY, _WITH_THING = 8, 4, 2.5
_LEEWAY = 2
_LARGEST_QUANTITY = 100
_KNOWN = (
    "record",
    "paid",
    "got",
    "padding",
    "remark",
    "comment",
    "companion",
    "income",
    "refund",
    "transfer",
    "labelled",
)
_NO_SENTENCE = ("doing", "record", "remark", "comment", "companion", "padding")
# "Just had lunch" is small talk, while "just got a haircut" is more likely meant for the ledger.
_CHATTED_ABOUT = ("food", "groceries", "health", "entertainment", "education", "travel")


def is_money(words: Clause, total: Sum, kind: Kind) -> bool:
    """`words` are an entry's, less its amount."""
    paid = words.has("ledger.paid", "ledger.own_share")
    if _has_stranger(words) or (words.has("ledger.measure") and not (total.has_currency and paid)):
        return False
    if any(number.value >= _LARGEST_QUANTITY for number in words.without("ledger.labelled").marked("number")):
        return False
    unknown = _unknown(words).size
    if paid or (words.has("ledger.record") and words.marked("thing")):
        return unknown <= _WITH_VERB
    if not words.has("ledger.did") and _has_afterthought(words, total):
        return False
    priced = total.has_currency or _has_cents(total.text)
    limit = _WITH_CURRENCY if priced else _WITH_THING
    if kind != "expense":
        return unknown <= limit + _LEEWAY
    if words.marked("thing") and words.has("ledger.got"):
        limit += _LEEWAY
    return unknown <= limit and not _is_sentence(words) and _is_label(words, total, priced)


def is_unpriced_entry(words: Clause, kind: Kind) -> bool:
    """Whether something was paid for, or is to be logged, so that asking how much makes sense."""
    if words.has("ledger.measure") or _has_stranger(words) or _unknown(words).size > _WITH_THING:
        return False
    if any(not words.after(number) for number in words.marked(*AMOUNTS)):
        return False  # It may be the amount, passed over as a label.
    named = words.marked("thing") or (words.marked("hint") and not _unknown(words))
    if words.has("ledger.firm_record") or (words.has("ledger.paid") and named):
        return True
    if not words.marked("thing"):
        return False
    if kind != "expense":
        return words.has("ledger.arrived") and words.has("ledger.salary", "ledger.refund")
    fresh = words.has("ledger.just_now") and not _unknown(words) and guess_category(words.text) not in _CHATTED_ABOUT
    return fresh or (words.has("ledger.record") and words.has("ledger.got"))


def _is_label(words: Clause, total: Sum, priced: bool) -> bool:
    """Whether words with no verb of paying name what the amount bought."""
    lead, words = words.before(total.words), words.without("ledger.padding")
    # An unknown verb of its own may send the money either way: 旧手机 回血800.
    beside = lead.phrase_of(total.words)
    if _unknown(beside) and not beside.marked("thing", "hint") and (lead - beside).marked("thing", "hint"):
        return False
    if words.marked("thing"):
        # In "benched 225 at the gym" the number belongs to the unknown word.
        verb = lead.ending("ledger.some_deed")
        return priced or not _unknown(lead) or (bool(lead.marked("thing", "hint")) and not verb & _unknown(lead))
    if words.marked("hint"):
        return priced or _ends_in_hint(lead) or (words.has("ledger.got") and _ends_in_hint(words))
    if not _unknown(words):
        return False
    if words.has("ledger.firm_record"):
        return True
    return priced and (
        (words + total.words).has("ledger.record", "ledger.each")
        or classify((words + total.words).text).domain == "ledger"
    )


def _unknown(words: Clause) -> Clause:
    rest = words.without("cues.empty", "ledger.just_now", *(f"ledger.{name}" for name in _KNOWN))
    return rest - words.join(words.marked("thing", "hint", "time", "count", "number", "ordinal", "duration"))


def _is_sentence(words: Clause) -> bool:
    """With no verb of paying, an entry is a label and its price. A sentence is about something else."""
    return words.without(*(f"ledger.{name}" for name in _NO_SENTENCE)).has("ledger.state")


def _has_stranger(words: Clause) -> bool:
    """Whether the verb's subject looks like somebody's name."""
    verb = words.find("ledger.paid") or words.find("ledger.got")
    subject = words.phrase_of(verb).before(verb).unmarked("time")
    return bool(subject.unmarked("thing", "hint").opening("ledger.stranger") & subject[:1])


def _has_afterthought(words: Clause, total: Sum) -> bool:
    """An unknown remark after a bare price may well take it back: "sofa 900, keep dreaming"."""
    later = (words - words.phrase_of(total.words)).after(total.words)
    named = (words - later).marked("thing", "hint") or _unknown(words - later)
    return any(
        _unknown(phrase) and not (phrase.marked("thing") or phrase.has("ledger.got", "ledger.companion"))
        for phrase in later.phrases()[0 if named else 1 :]
    )


def _has_cents(text: str) -> bool:
    return text[-3:-2] == "." and text[-2:].isdigit()


def _ends_in_hint(words: Clause) -> bool:
    """A vague word is evidence as the head of a compound (鸡丝凉面, "late fee"), not as any part of one."""
    label = words.unmarked("time", "count").trim("ledger.note_opening", "ledger.note_ending")
    return bool(label.ending("ledger.hinted"))
