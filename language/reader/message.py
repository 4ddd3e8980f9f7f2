"""Read a whole message: a verdict, an answer, or requests that each go through the rules in turn."""

from dataclasses import replace
from datetime import UTC, datetime

from ..classifier import classify
from .agenda import read_agenda_follow_up, read_agenda_question
from .answers import read_answer
from .chat import read_command, read_small_talk, read_sum
from .clause import Clause
from .edits import read_correction, read_deletion, read_update
from .entries import read_entries
from .grammar import characters
from .inert import is_clearly_inert, is_mention, is_question
from .marking import read_clause
from .memories import read_fact, read_memory, read_memory_question
from .parts import Rule, part, writes
from .profile import read_profile
from .reading import Focus, Part, Question, Reading, Situation
from .reminders import read_reminder
from .spending import read_spending_follow_up, read_spending_question
from .splitting import Request, Role, split

# The first rule that takes a request decides it, so explicit orders come before guesses from content.
RULES: tuple[Rule, ...] = (
    read_small_talk,
    read_command,
    read_profile,
    read_reminder,
    read_memory,
    read_deletion,
    read_update,
    read_correction,
    read_spending_follow_up,
    read_agenda_follow_up,
    read_spending_question,
    read_agenda_question,
    read_fact,
    read_sum,
    read_entries,
    read_memory_question,
)
_MOST_REQUESTS = 12
# Only the shape of a time matters to a verdict or to inertness, so any date will do.
_ANY_DAY = datetime(2025, 1, 1, 12, tzinfo=UTC)


def read_message(text: str, situation: Situation) -> Reading:
    """The requests in a message. It gives intents only where it accounts for the words around them."""
    clause = read_clause(text, situation.now, situation.region)
    question = situation.focus.question
    if situation.proposal_open and (verdict := _verdict(clause)):
        rest = clause - clause.opening("cues.refusal")
        further = (
            _read(read_clause(verdict.reason, situation.now, situation.region), situation)
            if verdict.reason and rest
            else Reading()
        )
        understood = all(each.intents for each in further.parts)
        return replace(verdict, parts=further.parts if understood else ())
    if question and clause.match("cues.refusal") and (question.intent or clause.has("cues.dropping")):
        return Reading(verdict="no")
    if question and (answer := read_answer(clause, question)):
        return Reading((answer,))
    reading = _read(clause, situation)
    return _as_answer(clause, reading, question) if question else reading


def read_verdict(text: str) -> Reading | None:
    """A clear yes or no to a proposal, with whatever followed a no; None for anything else."""
    return _verdict(read_clause(text, _ANY_DAY))


def is_inert(text: str) -> bool:
    """Whether a message is clearly a wish, a price question, a denial, a quotation or someone else's spending."""
    clause = read_clause(text, _ANY_DAY)
    return bool(clause) and is_clearly_inert(clause)


def _verdict(clause: Clause) -> Reading | None:
    if not clause:
        return Reading(verdict="yes") if clause.source.strip()[:1] in characters("cues.yes_pictures") else None
    if len(clause.unquoted) < len(clause):
        return None
    if clause.match("cues.agreement") and not clause.asks and characters("cues.sarcasm").isdisjoint(clause.source):
        return Reading(verdict="yes")
    refusal = clause.opening("cues.refusal")
    if not refusal or refusal.asks or clause.has("cues.not_refusal"):
        return None
    rest = clause - refusal
    return Reading(verdict="no", reason=clause.source[rest.tokens[0].start :].strip() if rest else "")


def _read(clause: Clause, situation: Situation) -> Reading:
    if not clause or is_mention(clause):
        return Reading((Part("conversation", clause.source.strip()),))
    requests = split(clause)
    if len(requests) > _MOST_REQUESTS:
        return _guessed(clause, sure=False)
    found: list[Part | None] = []
    for request in requests:
        found.append(_apply_rules(request.words, situation))
        if found[-1] is None or writes(found[-1]):
            # From here on "it" may mean something in this message, which has no id yet.
            situation = replace(situation, focus=Focus(last_domain=found[-1] and found[-1].domain))
    if len(requests) == 1:
        return (
            Reading((replace(found[0], text=clause.source.strip(), waits=False),), not found[0].waits)
            if found[0]
            else _guessed(clause)
        )
    return _combined(clause, requests, found)


def _apply_rules(words: Clause, situation: Situation) -> Part | None:
    return next(filter(None, (rule(words, situation) for rule in RULES)), None)


def _guessed(clause: Clause, *, sure: bool = True) -> Reading:
    text = clause.source.strip()
    guess = classify(text)
    return Reading((Part(guess.domain, text),), sure and guess.sure)


def _combined(clause: Clause, requests: list[Request], found: list[Part | None]) -> Reading:
    """Keep what was understood only if what was not cannot change its meaning."""
    guesses = [None if known else classify(request.words.text) for request, known in zip(requests, found, strict=True)]
    parts = [
        known or part(guess.domain if guess else "conversation", request.words)
        for request, known, guess in zip(requests, found, guesses, strict=True)
    ]
    sure = all(guess.sure for guess in guesses if guess)
    if not any(each.intents or each.waits for each in parts):
        if all(each.reply for each in parts):
            return Reading((replace(parts[-1], text=clause.source.strip()),))
        domains = {each.domain for each in parts} - {"conversation"}
        return Reading(tuple(parts), sure) if len(domains) > 1 else _guessed(clause)
    unclear = [at for at, each in enumerate(parts) if not each.understood]
    if not all(_is_independent(at, requests, parts) for at in unclear):
        return Reading(tuple(Part(each.domain, each.text, waits=each.waits) for each in parts), sure=False)
    return Reading(tuple(_in_order([each for each in parts if each.intents or not each.reply])))


def _is_independent(at: int, requests: list[Request], parts: list[Part]) -> bool:
    request, words = requests[at], requests[at].words
    if words.has("edits.oops", "ledger.dont_record", "cues.retraction") or request.role is Role.EDIT:
        return False
    if at + 1 < len(requests) and words.has("cues.hypothetical", "cues.reported") and not requests[at + 1].is_apart:
        return False
    if request.role in (Role.REMIND, Role.REMEMBER) or words.has("cues.other_topic"):
        return True
    if at == 0:
        return requests[1].is_apart or requests[1].role in (Role.REMIND, Role.REMEMBER)
    if parts[at - 1].domain != "ledger" or not writes(parts[at - 1]):
        return parts[at].domain != parts[at - 1].domain or request.is_apart
    own_question = is_question(words) and words.has("ledger.total", "ledger.elsewhere", "schedule.own")
    return own_question or (request.is_apart and not words.has("cues.pronoun"))


def _in_order(parts: list[Part]) -> list[Part]:
    """A part waits for an earlier write in its domain, so that a total counts the entry before it."""
    ordered = []
    for at, each in enumerate(parts):
        after_write = any(writes(earlier) and earlier.domain == each.domain for earlier in parts[:at])
        undoes = any(intent.tool == "undo" for intent in each.intents)
        after_profile = any(
            intent.tool == "update_user_profile" for earlier in parts[:at] for intent in earlier.intents
        )
        ordered.append(replace(each, waits=at > 0 and (each.waits or after_write or undoes or after_profile)))
    return ordered


def _as_answer(clause: Clause, reading: Reading, question: Question) -> Reading:
    """A model's question takes whatever is not clearly a new request, and a tool's takes its request said again in full."""
    if question.intent is None:
        if any(each.intents for each in reading.parts) and not clause.opening("edits.correction_opening"):
            return reading
        return Reading((Part(question.domain, clause.source.strip(), answers=True),))
    subject = str(question.intent.arguments.get("note") or question.intent.arguments.get("text") or "").casefold()
    parts = []
    for each in reading.parts:
        again = any(
            intent.tool == question.intent.tool
            and question.slot in intent.arguments
            and subject in each.text.casefold()
            for intent in each.intents
        )
        parts.append(replace(each, answers=again))
    return replace(reading, parts=tuple(parts))
