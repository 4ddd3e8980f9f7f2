"""Read a memory's text as a whole."""

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Literal, cast

from ..reader.clause import Clause
from ..reader.inert import is_question, is_unreal
from ..reader.marking import read_clause
from ..times import Direction, When, read_time
from .names import is_name, plain_clause, prepared
from .phrases import Fact, Phrase, read_phrases

Type = Literal["fact", "preference", "goal", "constraint", "event"]

LONGEST = 200
"""In characters. A longer text is a note, and one line of it says nothing about the rest."""


@dataclass(frozen=True)
class Statement:
    type: Type = "fact"
    phrases: tuple[Phrase, ...] = ()
    since: datetime | None = None
    until: datetime | None = None

    @property
    def facts(self) -> list[Fact]:
        return [fact for phrase in self.phrases for fact in phrase.facts]


def read_statement(text: str, now: datetime, region: str | None = None) -> Statement:
    """It errs towards reading nothing, since a wrong reading would retire a true memory."""
    plain = plain_clause(text)
    if len(text) > LONGEST or is_quotation(plain):
        return Statement("constraint" if is_allergy(text) else "fact")
    clause = replace(read_clause(prepared(text), now, region), source=text)
    kind = cast(Type, clause.which("facts.types") or "fact")
    if is_unreal(clause):
        return Statement(kind)
    until = None if is_allergy(text) or is_question(clause) else _end(clause, now)
    phrases = tuple(read_phrases(clause, now))
    if any(fact.denied and fact.relation in ("allergy", "diet") for phrase in phrases for fact in phrase.facts):
        kind = "fact"
    since = _start(clause, now, region) if clause.has("facts.done") else None
    return Statement("event" if until and kind == "fact" else kind, phrases, since, until)


def is_allergy(text: str) -> bool:
    return plain_clause(text).has("facts.allergy")


def is_inquiry(text: str) -> bool:
    clause = plain_clause(text)
    return is_question(clause) or bool(clause.opening("cues.showing"))


def asks_for_fact(text: str) -> bool:
    return len(text) <= LONGEST and is_inquiry(text) and not plain_clause(text).has("memory.advice")


def is_supposed(text: str) -> bool:
    return is_unreal(plain_clause(text))


def read_language(text: str) -> str | None:
    return plain_clause(text).classify("memory.languages")[0]


def is_quotation(plain: Clause) -> bool:
    """A line of a transcript, "Maria: I moved to Leeds", in which neither "I" nor "today" is the user's."""
    label = plain_clause(plain.source.replace("：", ":").partition(":")[0])
    if not label or len(label) == len(plain) or label.match("facts.heading"):
        return False
    return is_name(label) and not label.source[-1:].isdigit()


def _end(clause: Clause, now: datetime) -> datetime | None:
    if clause.has("facts.lasting"):
        return None
    passing = clause.has("facts.passing")
    bound = clause.find("facts.until") or clause.find("facts.only_for")
    bound = bound or clause.join(each for each in clause.marked("time") if each.match("facts.bounded"))
    if bound and (passing or not clause.has("facts.appointment")):
        ends = [end_of(each.value) for each in bound.marked("time")]
        ends += [_after(each.value, now) for each in bound.marked("duration")]
    elif passing:
        ends = [end_of(each.value) for each in clause.marked("time") if each.value.has_day]
        ends = ends or [_after(each.value, now) for each in clause.find("facts.for_length").marked("duration")]
    else:
        ends = []
    if clause.marked("repeat") or not all(each.value.has_day or passing for each in bound.marked("time")):
        return None  # "The shop is open until 9" is about every day.
    return max(ends) if ends and max(ends) > now else None


def end_of(when: When) -> datetime:
    """Something at an hour of a day is kept for the rest of that day."""
    return _midnight_after(when.end) if when.has_clock else when.end


def _after(length: timedelta, now: datetime) -> datetime:
    return _midnight_after(now + length)


def _midnight_after(moment: datetime) -> datetime:
    return datetime.combine(moment.date() + timedelta(days=1), time(), moment.tzinfo)


def _start(clause: Clause, now: datetime, region: str | None) -> datetime | None:
    times = [read_time(each.text, now, Direction.BACKWARD, region) for each in clause.marked("time")]
    return times[0].start if len(times) == 1 and times[0] and times[0].start <= now else None
