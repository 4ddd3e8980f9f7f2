"""What makes an entry only a guess: its act, the direction of its money, or a number that may be no price."""

from collections.abc import Iterator

from .amounts import Sum
from .books.names import find_tags
from .certainty import BEYOND_DOUBT, SURE, bar_for, doubts_of_act
from .clause import Clause
from .inert import is_clearly_inert, is_someone_elses
from .reading import Doubt, Situation
from .tagger import Request

_LONGEST_LABEL = 4
_DEAREST_FARE = 20
_NAMED_BY = {"income": "ledger.salary", "refund": "ledger.refund"}
_AGAINST = {"expense": ("ledger.income", "ledger.refund"), "income": ("ledger.paid", "ledger.refund")}
"""For a kind of entry, the words that send the money the other way."""


def doubts_of_entry(
    request: Request, total: Sum | None, words: Clause, note: Clause, situation: Situation
) -> Iterator[Doubt]:
    """A thing and its price is an expense unless something speaks against it. A story must show that money moved."""
    known = ("cues.empty", "ledger.padding", "ledger.remark", "ledger.payment", "ledger.each", "ledger.companion")
    is_label = words.without("ledger.paid").size <= _LONGEST_LABEL and not (words - note).without(*known)
    yield from doubts_of_act(request, request.act, least=_bar(request, total, words, is_label))
    unknown = (words - note).without(*known, "ledger.paid", "ledger.got", "ledger.record")
    if (unknown or len(note.runs()) > 1 or note.size > _LONGEST_LABEL) and not is_label and situation.has_model():
        yield Doubt("left over", (unknown or note).text)
    if total:
        yield from _doubts_of_price(request, total)
    against = next(filter(None, map(words.find, _AGAINST.get(request.act, ()))), None)
    if against and (request.act == "expense" or not against & words.find("ledger.income")):
        yield Doubt("direction", against.text)
    if offset := request.clause.find("ledger.offset"):
        yield Doubt("direction", offset.text)
    adjustment = words.without("ledger.labelled", "ledger.each", "ledger.payment", "ledger.own_share")
    adjustment = adjustment.find("ledger.adjustment")
    if adjustment and total and not request.clause.has("ledger.really_paid"):
        yield Doubt("left over", adjustment.text)
    if total and not total.has_currency and request.act == "expense" and not words.has("ledger.paid", "ledger.got"):
        # After a bare number, unknown words may say that it is no price at all.
        after = words.after(total.words) & request.clause.phrase_of(total.words)
        unknown = after.without(*known, "ledger.record", "books.merchant")
        if (
            unknown
            and words.before(total.words)
            and not after.marked("thing", "hint")
            and (unknown & note or "." not in total.text)
        ):
            yield Doubt("stitched" if unknown & note else "left over", unknown.text)


def _bar(request: Request, total: Sum | None, words: Clause, is_label: bool) -> float:
    """How sure the tagger must be of the act. A label needs least, and words that point another way need most."""
    clause = request.clause - request.clause.join(find_tags(request.clause))
    is_expense = request.act == "expense"
    unpaid = is_expense and not clause.has("ledger.paid", "ledger.got", "ledger.record")
    if (
        is_clearly_inert(clause)
        or words.unmarked("thing").has("ledger.elsewhere", "ledger.reference")
        or (is_expense and is_someone_elses(clause))
        or (unpaid and words.unmarked("thing", "hint").has("ledger.price", "ledger.measure"))
    ):
        return BEYOND_DOUBT
    is_named = is_expense or (request.act in _NAMED_BY and words.has(_NAMED_BY[request.act]))
    if words.has("cues.negation") or not is_named or not (is_label or total is None):
        return bar_for(words.without("ledger.labelled"))
    if not words.marked("thing") and request.has_neighbours:
        return SURE  # As one piece of a sentence, an unknown word beside a number is less surely goods.
    if is_expense and total and not unpaid:
        return 0.6
    return 0.98 if words.unmarked("thing", "hint").has("ledger.state", "cues.wish") else 0.78


def _doubts_of_price(request: Request, total: Sum) -> Iterator[Doubt]:
    """A rate is no payment, and a bare number may count people or name a bus."""
    clause = request.clause
    if clause.has("ledger.paid", "ledger.got", "ledger.shared") or request.act != "expense":
        return
    if "*" not in total.text and (rate := clause.find("cues.no_payment") or clause.find("ledger.each")):
        yield Doubt("left over", rate.text)
    lead = clause.before(total.words)
    if total.text.isdigit() and (
        lead.ending("ledger.vague_lead")
        or total.words & clause.find("ledger.labelled")
        or (lead.ending("ledger.route") and int(total.text) > _DEAREST_FARE)
    ):
        yield Doubt("role", total.text)
