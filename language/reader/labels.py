"""What an entry is called and filed under: its kind, note and category."""

from typing import Literal

from ..categories import guess_category
from .clause import Clause

Kind = Literal["expense", "income", "refund", "transfer"]
_SELF_SUFFICIENT = 3
"""A phrase of more words than this that names the thing needs no others in its note."""


def kind_of(words: Clause) -> Kind | None:
    """None where the words point two ways."""
    if words.has("ledger.fee"):
        return None if words.has("ledger.refund") else "expense"
    if words.has("ledger.transfer"):
        return None if words.has("ledger.refund", "ledger.income", "ledger.companion") else "transfer"
    if words.has("ledger.tax_refund"):
        return "income"
    if words.has("ledger.refund"):
        return None if words.has("ledger.partly_returned") else "refund"
    if words.has("ledger.income"):
        return None if words.without("ledger.income").has("ledger.paid", "ledger.paid_out") else "income"
    return None if words.has("ledger.moved", "ledger.card") and not words.marked("thing") else "expense"


def note_of(words: Clause) -> Clause:
    """The words that say what it was, as a receipt should show them."""
    comments = [comment for comment in words.find_all("ledger.comment") if not comment.marked("thing")]
    rest = (words - words.join(comments)).without(
        "ledger.record", "ledger.remark", "ledger.own_share", "ledger.padding"
    )
    runs = (run for phrase in rest.phrases() for run in phrase.runs())
    rest = rest.join(run - run.ending("ledger.note_ending") for run in runs)
    phrases = [phrase.trim("ledger.note_opening", "ledger.note_ending") for phrase in rest.phrases()]
    named = [phrase for phrase in phrases if phrase.marked("thing", "hint")]
    return rest.join(named if len(named) == 1 and named[0].size > _SELF_SUFFICIENT else phrases)


def merchant_of(words: Clause) -> Clause:
    """Where it was spent, if the words say so: "lunch at joe's", 在全家买水."""
    name = words.find("books.merchant").slot("merchant")
    name = next(iter(name.phrases()), name)
    name = next(iter(name.runs()), name)
    end = name[1:].find("books.merchant_end")
    name = name.before(end) if end else name
    return (
        name[:0]
        if name.marked("money", "number") or name[:1].match("books.not_merchant") or name.match("books.not_merchant")
        else name
    )


def bought_at(merchant: Clause, note: Clause) -> Clause:
    """Of a note such as "Tesco on groceries", the goods."""
    if not merchant or note.before(merchant):
        return note[:0]
    goods = note.after(merchant).match("books.goods").slot("goods")
    return goods if goods.marked("thing", "hint") else note[:0]


def category_of(words: Clause, note: Clause, kind: Kind) -> str | None:
    """Only what the tool would not guess from the note."""
    if kind == "income":
        return "salary" if words.has("ledger.salary") else "other"
    return None if kind == "transfer" or guess_category(note.text) else guess_category(words.text)
