"""The test of certainty. A reading is sure only if every word has a known part to play; otherwise it is a guess."""

from collections.abc import Iterator
from dataclasses import replace

from ..tokens import Pause, is_numeral
from .clause import Clause
from .reading import Doubt, Part
from .tagger import ENTRY_ACTS, Request

SURE = 0.9
"""The tagger's chance from which no second reading is held possible."""
BEYOND_DOUBT = 0.997
"""The same, where some of the words speak for another reading."""
SURE_OF_DOMAIN = 0.95
WORTH_OFFERING = 0.2
"""A reading with a smaller chance is not offered."""
_UNLIKELY = 0.2
_FEW_REMARKS = 4


def doubted(part: Part, *doubts: Doubt) -> Part:
    """The part as a guess, if there is any doubt."""
    if not doubts or not (part.intents or part.guess):
        return part
    return replace(
        part, intents=(), guess=part.intents or part.guess, doubts=tuple(dict.fromkeys((*part.doubts, *doubts)))
    )


def doubts_of_act(request: Request, *acts: str, least: float = SURE) -> Iterator[Doubt]:
    """`acts` would all lead to the same calls."""
    if request.chance(*acts) < least:
        yield Doubt("second reading", next(act for act in request.chances if act not in acts))
    if request.bounds < 1 - _UNLIKELY * (1 if request.act in ENTRY_ACTS else 2):
        yield Doubt("split")


def bar_for(remarks: Clause) -> float:
    """How sure the tagger must be of an addition that no rule bears out, with these words left beside it.

    The more is said, the more may have turned it round; all the more if it denies, supposes or reports something.
    """
    if remarks.has("cues.negation", "cues.wish", "cues.hypothetical", "cues.reported", "cues.question", "ledger.their"):
        return BEYOND_DOUBT
    size = remarks.without("cues.empty").size
    return BEYOND_DOUBT if size > 2 * _FEW_REMARKS else 0.99 if size > _FEW_REMARKS else SURE


def long_remarks(request: Request, is_tagged: bool) -> list[Doubt]:
    """Several words that play no part in a reminder or a fact may be a request of their own."""
    remarks = request.clause.join(word.clause for word in request.playing("remark"))
    if not is_tagged:  # A rule has accounted for the phrases that give the order and the time.
        read = (each for each in request.clause.phrases() if each.has("cues.order") or each.marked("time", "repeat"))
        remarks -= request.clause.join(read)
    remarks = remarks.without("cues.empty", "cues.order", "cues.ordering", "cues.closing", "schedule.before")
    is_long = request.act in ("remind", "remember") and remarks.size >= _FEW_REMARKS
    return [Doubt("left over", remarks.text)] * is_long


def left_over(request: Request, used: Clause, text: Clause) -> Iterator[Doubt]:
    """Numbers and time words that a reading makes nothing of.

    `used` are the words that it took as values. `text` are those that it stores as they are, where a number or a date
    may be part of a name, as in "route 66" and "tickets for Friday".
    """
    known = used + request.clause.join(
        request.clause.find_all("ledger.labelled") + request.clause.find_all("edits.unchanged")
    )
    for word in (word for word in request.words if not word.clause & known):
        matters = request.chance_of_role(word, "amount", "when", "quantity", "ways", "extra", "length")
        is_stored = bool(word.clause & text)
        if not word.kind:  # Such as a dialect's word for yesterday.
            is_left = request.chance_of_role(word, "when") > 0.6 and not word.clause.match("cues.empty")
            is_left |= word.key == "<digits>" and len(word.clause.text) <= 4 and matters > 0.03
        elif word.kind in ("money", "repeat") and not is_stored:
            is_left = True
        elif word.is_amount and is_stored:
            least = 0.5 if used.marked("money") else _UNLIKELY
            is_left = matters > least or request.clause.after(word.clause).pause > Pause.NONE
        else:
            is_left = matters > (0.5 if is_stored else 0.05 if word.kind in ("number", "duration") else _UNLIKELY)
        if is_left:
            yield Doubt("left over", word.clause.text)
    for time in used.marked("time"):  # A number straight after a time may be the end of it.
        for token in (request.clause - known).after(time).tokens[:1]:
            if token.start == time.tokens[-1].end and is_numeral(token.key) and not token.marks:
                yield Doubt("left over", token.key)
    unmarked = (request.clause - known).unmarked("time", "repeat", "duration", "count", "thing")
    yield from (Doubt("left over", each.text) for each in unmarked.find_all("cues.time_word"))
