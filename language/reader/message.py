"""Read a whole message: a verdict, an answer, or requests that each go through the rules in turn."""

from dataclasses import replace
from datetime import UTC, datetime

from .agenda import read_agenda_follow_up, read_agenda_question
from .almanac import read_almanac_question
from .answers import as_answer, read_answer
from .books.requests import read_bookkeeping
from .chat import read_calculation, read_command, read_small_talk
from .clause import Clause
from .combining import combine, guess
from .corrections import read_correction
from .delivery import read_briefing, read_delivery, read_destination_url
from .edits import read_deletion, read_update
from .entries import read_entries
from .files import read_file_request
from .inert import is_clearly_inert, is_mention
from .marking import read_clause
from .memories import read_fact, read_long_memory, read_memory, read_memory_list, read_memory_question
from .news import read_news
from .notes import read_dictation, read_note_request, read_task_request
from .parts import Rule, writes
from .profile import read_profile
from .progress import read_no_time, read_progress, read_todo
from .reading import Focus, Part, Reading, Situation
from .recollection import read_recollection, read_relation_question
from .reminders import read_reminder
from .spending import read_spending_follow_up, read_spending_question
from .splitting import Role, split
from .timing import with_days_carried
from .verdicts import find_verdict
from .waking import in_the_morning
from .weather import read_place_answer, read_weather_condition, read_weather_question

# The first rule that takes a request decides it, so explicit orders come before guesses from content.
RULES: tuple[Rule, ...] = (
    read_task_request,
    read_note_request,
    read_progress,
    read_small_talk,
    read_command,
    read_file_request,
    read_recollection,
    read_profile,
    read_todo,
    read_delivery,
    read_briefing,
    read_almanac_question,
    read_reminder,
    read_bookkeeping,
    read_memory,
    read_deletion,
    read_update,
    read_correction,
    read_memory_list,
    read_weather_question,
    read_spending_follow_up,
    read_agenda_follow_up,
    read_spending_question,
    read_agenda_question,
    read_news,
    read_fact,
    read_calculation,
    read_entries,
    read_relation_question,
    read_memory_question,
)
LONGEST = 200
"""In tokens. Rules compare a message's phrases with each other, so this bound is what keeps reading time linear."""
# Only the shape of a time matters to a verdict or to inertness, so any date will do.
_ANY_DAY = datetime(2025, 1, 1, 12, tzinfo=UTC)


def read_message(text: str, situation: Situation) -> Reading:
    """The requests in a message. It gives intents only where it accounts for the words around them."""
    clause = read_clause(text, situation.now, situation.region)
    if situation.proposal_open and (verdict := find_verdict(clause)):
        further = _read(read_clause(verdict.reason, situation.now, situation.region), situation).parts
        return replace(verdict, parts=further if all(part.intents for part in further) else ())
    question = situation.focus.question
    if question is None:
        return _read(clause, situation)
    if todo := read_no_time(clause, question):
        return Reading((todo,))
    if clause.match("cues.refusal") and (question.call or clause.has("cues.dropping")):
        return Reading(verdict="no")
    if len(clause) <= LONGEST and (answer := read_answer(clause, question, situation.now)):
        return Reading((answer,))
    reading = _read(clause, situation)
    if question.slot == "place" and (parts := read_place_answer(clause, reading, question, situation)):
        return Reading(parts)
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
    if destination := read_destination_url(text, situation):
        return Reading((destination,))
    if dictated := read_dictation(clause):
        return dictated
    if not clause or is_mention(clause):
        # In "taxi 20, translate hello" only a model can tell whether the first words are a request of their own.
        alone = len(clause) > LONGEST or all(each.role is not Role.MONEY for each in split(clause)[:-1])
        return Reading((Part("conversation", text),), sure=alone)
    if len(clause) > LONGEST:
        memory = read_long_memory(clause)
        return Reading((memory,)) if memory else replace(guess(text), sure=False)
    if conditional := read_weather_condition(clause, situation):
        return Reading(conditional)
    requests, found = split(clause), []
    for request in requests:
        part = next(filter(None, (rule(request.words, situation) for rule in RULES)), None)
        found.append(part and in_the_morning(part, request.words, situation.now))
        if part is None or writes(part, situation) or not part.understood:
            # From here on "it" may mean something in this message, which has no id yet.
            situation = replace(situation, focus=Focus(last_domain=part.domain if part else None))
    reading = combine(text, requests, found, situation)
    return replace(reading, parts=with_days_carried(reading.parts, situation.now))
