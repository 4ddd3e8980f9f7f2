"""Read a whole message: a verdict, an answer, or requests that each go through the rules in turn."""

from dataclasses import replace
from datetime import UTC, datetime

from .answers import as_answer, guess_answer, read_answer
from .bookings import read_booking
from .books.requests import read_bookkeeping
from .calendars import read_subscription
from .clause import Clause
from .combining import combine
from .delivery import read_destination_url
from .events import read_event
from .files import read_books_answer
from .inert import is_clearly_inert, is_mention
from .lists import read_list_dictation
from .marking import read_clause
from .memories import read_long_memory
from .notes import read_dictation
from .parts import writes
from .pending import amended, read_bare_value, with_offer_in_focus
from .progress import read_no_time
from .reading import Focus, Part, Reading, Situation
from .recollection import read_replacement
from .requests import COMMANDS, read_request
from .splitting import requests_in
from .tagger import ENTRY_ACTS
from .verdicts import find_verdict
from .weather import read_place_answer, read_weather_condition

LONGEST = 200
"""In tokens. Rules compare a message's phrases with each other, so this bound is what keeps reading time linear."""
# Only the shape of a time matters to a verdict or to inertness, so any date will do.
_ANY_DAY = datetime(2025, 1, 1, 12, tzinfo=UTC)


def read_message(text: str, situation: Situation) -> Reading:
    """The requests in a message. Each is sure, guessed or lost."""
    clause = read_clause(text, situation.now, situation.region)
    verdict = find_verdict(clause) if situation.proposal_open else None
    if (pending := situation.focus.pending) and not (verdict and not verdict.reason):
        about_it = with_offer_in_focus(situation)
        if (
            reading := amended(read_bare_value(clause, about_it) or _read(clause, about_it), pending, situation.now)
        ).amends:
            return reading
    if verdict:
        further = _read(read_clause(verdict.reason, situation.now, situation.region), situation).parts
        return replace(verdict, parts=further if all(part.intents for part in further) else ())
    question = situation.focus.question
    if question is None:
        return _read(clause, situation)
    answer = read_no_time(clause, question) or read_books_answer(clause, question) or read_replacement(clause, question)
    if answer:
        return Reading((answer,))
    if clause.match("cues.refusal") and (question.call or clause.has("cues.dropping")):
        return Reading(verdict="no")
    if len(clause) <= LONGEST and (answer := read_answer(clause, question, situation.now)):
        return Reading((answer,))
    reading = _read(clause, situation)
    if question.slot == "place" and (parts := read_place_answer(clause, reading, question, situation)):
        return Reading(parts)
    if len(clause) <= LONGEST and (answer := guess_answer(clause, reading, question, situation.now)):
        return Reading((answer,))
    return as_answer(reading, clause, question)


def read_verdict(text: str) -> Reading | None:
    """A clear yes or no to a proposal, with whatever followed a no; None for anything else."""
    return find_verdict(read_clause(text, _ANY_DAY))


def is_inert(text: str) -> bool:
    """Whether a message is clearly a wish, a price question, a denial, a quotation or someone else's spending."""
    clause = read_clause(text, _ANY_DAY)
    return 0 < len(clause) <= LONGEST and is_clearly_inert(clause)


def is_list(text: str) -> bool:
    """Whether a message seems to name several things."""
    return read_clause(text, _ANY_DAY).has("cues.listing")


def _read(clause: Clause, situation: Situation) -> Reading:
    text = clause.source.strip()
    if addressed := read_subscription(text, situation) or read_destination_url(text, situation):
        return Reading((addressed,))
    if dictated := read_dictation(clause) or read_list_dictation(clause, situation):
        return dictated
    if booking := read_booking(clause, situation):
        return Reading((booking,))
    if not clause:
        return Reading((Part("conversation", text, is_talk=True),))
    if len(clause) > LONGEST:
        memory = read_long_memory(clause)
        return Reading((memory,)) if memory else Reading((Part("conversation", text),), sure=False)
    if conditional := read_weather_condition(clause, situation):
        return Reading(conditional)
    return read_event(clause, situation, _read) or _read_requests(clause, situation)


def _read_requests(clause: Clause, situation: Situation) -> Reading:
    text = clause.source.strip()
    requests = requests_in(clause, situation)
    if is_mention(clause):
        # In "taxi 20, translate hello" only a model can tell whether the first words are a request of their own.
        alone = not any(each.act in ENTRY_ACTS for each in requests[:-1])
        return Reading((Part("conversation", text, is_talk=alone),), sure=alone)
    if len(requests) > 1:
        for rule in (*COMMANDS, read_bookkeeping):  # These have lists of their own.
            if (whole := rule(clause, situation)) and whole.understood:
                return Reading((replace(whole, rule=rule.__name__),))
    parts = []
    for request in requests:
        parts.append(read_request(request, situation))
        if writes(parts[-1], situation) or not parts[-1].understood:
            # From here on "it" may mean something in this message, which has no id yet.
            focus = Focus(last_domain=parts[-1].domain, recent=situation.focus.recent)
            situation = replace(situation, focus=focus)
    return combine(text, requests, parts, situation)
