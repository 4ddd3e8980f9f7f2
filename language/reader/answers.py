"""Messages that answer the open question."""

from dataclasses import replace
from typing import Any

from .amounts import find_amounts, read_sum
from .clause import Clause
from .inert import is_question
from .parts import part
from .reading import Choice, Intent, Part, Question
from .reminders import TIMES


def read_answer(clause: Clause, question: Question) -> Part | None:
    """The question's intent with its slot filled, if that is all that the message says."""
    if (
        question.intent is None
        or question.slot is None
        or is_question(clause.without("cues.suggesting"))
        and not _is_bare(clause)
    ):
        return None
    asked = question.intent.arguments
    if question.choices:
        filled = _chosen(clause, question.slot, question.choices)
    else:
        read = {"amount": _amount, "when": _when}.get(question.slot)
        filled = read(clause, asked) if read else None
    if filled is None:
        return None
    answer = Intent(tool=question.intent.tool, arguments=asked | filled)
    return replace(part(question.domain, clause, answer), answers=True)


def _is_bare(clause: Clause) -> bool:
    return not clause.without("cues.suggesting").has("cues.question")


def _amount(clause: Clause, asked: dict[str, Any]) -> dict[str, Any] | None:
    amounts = find_amounts(clause)
    if not amounts:
        return None
    total = read_sum(clause, amounts[0])
    rest = (clause - total.words).without("cues.answering", "ledger.padding", "ledger.payment", "ledger.remark")
    return {"amount": total.text} if _repeats(rest, asked.get("note", "")) else None


def _when(clause: Clause, asked: dict[str, Any]) -> dict[str, Any] | None:
    notice = clause.find("schedule.before")
    rest = clause - (notice - notice.slot("next"))
    times = rest.marked(*TIMES)
    words = [time.text for time in times]
    if not times and (hour := rest.without("cues.answering").only("number")) and hour.value in range(1, 25):
        times, words = [hour], [f"{hour.value}:00"]
    rest = (rest - rest.join(times)).without("cues.answering", "schedule.firm_trigger", "schedule.loose_trigger")
    if not times or not _repeats(rest, asked.get("text") or asked.get("note", "")):
        return None
    # The tool asks for an hour on a day that it was already told.
    dated = any(not time.only("time") or time.value.has_day for time in times if not time.only("number"))
    earlier = [asked["when"]] if asked.get("when") and not dated else []
    return {"when": " ".join(earlier + words)} | ({"before": notice.slot("lead").text} if notice else {})


def _repeats(words: Clause, subject: str) -> bool:
    """Whether the words only name again what the question was about."""
    return all(token.key in subject.casefold() for token in words.tokens)


def _chosen(clause: Clause, slot: str, choices: list[Choice]) -> dict[str, Any] | None:
    rest = clause.without("cues.answering", "edits.pointer", "edits.verb")
    if slot == "ids" and clause.has("cues.every_choice") and not rest.without("cues.every_choice"):
        return {slot: [each for choice in choices for each in _listed(choice.value)]}
    picked = _picked(clause, rest, choices)
    if len(picked) != 1:
        return None
    return {slot: _listed(picked[0].value) if slot == "ids" else picked[0].value}


def _picked(clause: Clause, rest: Clause, choices: list[Choice]) -> list[Choice]:
    if number := clause.find("edits.number").slot("id").only("number"):
        return [choice for choice in choices if str(number.value) in map(str, _listed(choice.value))]
    place = clause.find("edits.position")
    number = next(iter(place.marked("ordinal", "number")), None) if not rest - place else rest.only("number")
    if number and number.value in range(1, len(choices) + 1):
        return [choices[int(number.value) - 1]]
    if clause.has("cues.last_choice") and not rest.without("cues.last_choice"):
        return choices[-1:]
    named = [choice for choice in choices if rest and _repeats(rest, choice.label)]
    return named or [choice for choice in choices if number and number.value in _listed(choice.value)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
