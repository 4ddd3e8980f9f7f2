"""Messages that answer the open question."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from ...tool_call import ToolCall
from ..normalise import fold
from ..times import Direction, read_time
from .amounts import read_sum, read_total
from .certainty import doubted
from .clause import Clause
from .inert import is_question
from .parts import part
from .reading import Choice, Doubt, Part, Question, Reading
from .tagger import Earlier, tag_as
from .targets import place_number
from .timing import TIMES, tagged_when


def read_answer(clause: Clause, question: Question, now: datetime) -> Part | None:
    """The question's intent with its slot filled, if that is all that the message says."""
    if question.call is None or question.slot is None or clause.without("cues.suggesting").has("cues.question"):
        return None
    asked = question.call.arguments
    if question.choices:
        filled = _chosen(clause, question.slot, question.choices)
    elif question.slot == "when":
        filled = _when(clause, asked, now)
    else:
        filled = _amount(clause, asked, question.slot) if question.slot in ("amount", "billed") else None
    if filled is None:
        return None
    answer = ToolCall(tool=question.call.tool, arguments=asked | filled)
    return replace(part(question.domain, clause, answer), answers=True)


def guess_answer(clause: Clause, reading: Reading, question: Question, now: datetime) -> Part | None:
    """The amount or the time that was asked for, among other words that name nothing else to store."""
    asked, act = question.call, {"amount": "expense", "when": "remind"}.get(question.slot or "")
    if asked is None or act is None or not clause or len(reading.parts) != 1 or is_question(clause):
        return None
    request = tag_as(clause, now, Earlier(), act)
    value = read_total(request) if act == "expense" else tagged_when(request, now)
    if not (value and value.text) or clause.marked("thing"):
        return None
    rest = (clause - value.words).without("cues.answering", "ledger.remark", "ledger.padding", "schedule.firm_trigger")
    if clause.has("schedule.firm_trigger") and any("text" in call.arguments for call in reading.parts[0].calls):
        return None  # It asks for another reminder.
    if rest and reading.parts[0].understood and (act == "remind" or rest.before(value.words)):
        return None
    answer = part(
        question.domain,
        clause,
        ToolCall(tool=asked.tool, arguments=asked.arguments | {question.slot or "": value.text}),
    )
    return replace(doubted(answer, *value.doubts, *[Doubt("left over", rest.text)] * (rest.size > 1)), answers=True)


def as_answer(reading: Reading, clause: Clause, question: Question) -> Reading:
    """A model's question takes whatever is not clearly a new request; a tool's takes its request said again in full."""
    if question.call is not None:
        return replace(
            reading, parts=tuple(replace(each, answers=_says_again(each, question)) for each in reading.parts)
        )
    if any(each.intents for each in reading.parts) and not clause.opening("edits.correction_opening"):
        return reading
    return Reading((Part(question.domain, clause.source.strip(), answers=True),))


def _says_again(request: Part, question: Question) -> bool:
    asked = question.call
    return asked is not None and any(
        each.tool == asked.tool
        and question.slot in each.arguments
        and fold(_subject(asked.arguments)) in fold(request.text)
        for each in request.intents
    )


def _subject(asked: dict[str, Any]) -> str:
    return asked.get("text") or asked.get("note") or ""


def _amount(clause: Clause, asked: dict[str, Any], slot: str) -> dict[str, Any] | None:
    for amount in clause.marked("money", "number"):
        total = read_sum(clause, amount)
        rest = (clause - total.words).without("cues.answering", "ledger.padding", "ledger.payment", "ledger.remark")
        if _repeats(rest, _subject(asked)):
            return {slot: total.text}
    return None


def _when(clause: Clause, asked: dict[str, Any], now: datetime) -> dict[str, Any] | None:
    notice = clause.find("schedule.before")
    rest = clause - (notice - notice.slot("next"))
    times = rest.marked(*TIMES)
    words = [time.text for time in times]
    hour = rest.unmarked(*TIMES).without("cues.answering").only("number")
    if hour and hour.value in range(1, 25) and not any(time.only("time") and time.value.has_clock for time in times):
        times, words = [*times, hour], [*words, f"{int(hour.value)}:00"]
    rest = (rest - rest.join(times)).without("cues.answering", "schedule.firm_trigger", "schedule.loose_trigger")
    if not times or not _repeats(rest, _subject(asked)):
        return None
    # The tool may have been told a day and asked for the hour, or told a week and asked for the day.
    narrowed = " ".join([asked.get("when", ""), *words]).strip()
    when = narrowed if read_time(narrowed, now, Direction.FORWARD) else " ".join(words)
    return {"when": when} | ({"before": notice.slot("lead").text} if notice else {})


def _repeats(words: Clause, subject: str) -> bool:
    """Whether the words only name again what the question was about."""
    folded = fold(subject).replace("'", "")
    return all(token.key in folded for token in words.tokens)


def _chosen(clause: Clause, slot: str, choices: list[Choice]) -> dict[str, Any] | None:
    rest = clause.without("cues.answering", "edits.pointer", "edits.verb")
    if slot == "ids" and clause.has("cues.every_choice") and not rest.without("cues.every_choice"):
        return {slot: [each for choice in choices for each in _listed(choice.value)]}
    picked = _picked(clause, rest, choices)
    if len(picked) != 1:
        return None
    return {slot: _listed(picked[0].value) if slot == "ids" else picked[0].value}


def _picked(clause: Clause, rest: Clause, choices: list[Choice]) -> list[Choice]:
    if wanted := clause.find("edits.number").slot("id"):
        return _with_id(choices, wanted.text)
    place, bare = clause.find("edits.position"), rest.only("number")
    number = place_number(place) if place and not rest - place else bare.value if bare else 0
    if number and number % 1 == 0 and abs(number) <= len(choices):
        return [choices[int(number) - (number > 0)]]
    if clause.has("cues.last_choice") and not rest.without("cues.last_choice"):
        return choices[-1:]
    return [choice for choice in choices if rest and _repeats(rest, choice.label)] or _with_id(choices, rest.text)


def _with_id(choices: list[Choice], wanted: str) -> list[Choice]:
    return [choice for choice in choices if wanted in map(str, _listed(choice.value))]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
