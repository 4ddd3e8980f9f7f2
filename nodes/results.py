"""When a task's loop is over, and which of its outcomes and of the model's words the user then gets."""

from collections.abc import Sequence

from ..language.claims import claims_change
from ..language.reader.reading import Question
from ..tools.outcome import Outcome
from .state import NOTHING_CHANGED, Notice, Result, Step, Task

STUCK = Notice(key="model.stuck")
PARTLY_DONE = Notice(key="model.partly_done")
REPEATED = "call.repeated"

# Failures of the model's own making, which tell a user nothing.
_MODEL_FAULTS = {"call.unknown", "call.other_toolset", "call.bad_arguments"}
_MEANS = {"now_time", "calculator"}


def is_write(outcome: Outcome) -> bool:
    return outcome.wrote or outcome.status == "held"


def needs_no_more(task: Task, outcomes: Sequence[Outcome]) -> bool:
    """Whether one step's outcomes are the whole answer. A receipt, a list or a total needs no model to word it."""
    if any(each.status == "question" for each in outcomes):
        return True
    if any(each.status == "failed" for each in outcomes):
        return False
    shown = all(each.text for each in outcomes) and any(each.order.tool not in _MEANS for each in outcomes)
    return any(map(is_write, outcomes)) or (task.goal == "show" and shown)


def is_evasion(task: Task, steps: Sequence[Step]) -> bool:
    """The model talked of a change in place of making it. It is told so once."""
    last, first_time = steps[-1], all(step.calls for step in steps[:-1])
    if last.streamed or not first_time or any(map(is_write, _outcomes(steps))):
        return False
    unexplained = task.goal == "change" and not _outcomes(steps) and not _is_question(last.text)
    return unexplained or (task.domain != "conversation" and claims_change(last.text))


def concluded(task: Task, steps: Sequence[Step]) -> Result:
    """The result of a loop that the model or its last calls ended."""
    last, result = steps[-1], _result(steps)
    if last.calls:
        reads = [each for each in last.outcomes if each in result.lookups and each.order.tool not in _MEANS]
        shown = reads if task.goal == "show" else []
        return _told(
            result,
            outcomes=[*result.outcomes, *shown],
            notices=[STUCK, PARTLY_DONE] if _unmended(steps, faults=True) else [],
        )
    if any(map(is_write, result.outcomes)):
        return _told(result, notices=[STUCK, PARTLY_DONE] if _unmended(steps, faults=True) else [])

    honest = last.text and not claims_change(last.text)
    text = "" if last.streamed else last.text
    if honest and _is_question(last.text) and (task.domain != "conversation" or task.goal == "change"):
        question = Question(domain=task.domain, text=last.text)
        return _told(result, outcomes=[], text=text, question=question)
    if honest and task.goal != "change":
        failed_writes = any(each.status == "failed" for each in result.outcomes)
        return _told(result, text=text, notices=[NOTHING_CHANGED] if failed_writes else [])
    # No wording can be trusted here, so the user gets what the tools said.
    found = [each for each in result.lookups if each.text][-1:] if task.goal != "change" else []
    told = [*result.outcomes, *found]
    return _told(result, outcomes=told, notices=[] if told else [STUCK, NOTHING_CHANGED])


def cut_short(steps: Sequence[Step], reason: Notice) -> Result:
    result = _result(steps)
    return _told(result, notices=[reason, PARTLY_DONE if any(map(is_write, result.outcomes)) else NOTHING_CHANGED])


def _result(steps: Sequence[Step]) -> Result:
    outcomes, failures = _outcomes(steps), _unmended(steps, faults=False)
    return Result(
        outcomes=[each for each in outcomes if is_write(each) or each.status == "question" or each in failures],
        lookups=[each for each in outcomes if each.ok and not each.wrote],
        streamed="".join(step.streamed for step in steps),
    )


def _unmended(steps: Sequence[Step], *, faults: bool) -> list[Outcome]:
    """The failures that no later call took the place of: the model's own faults, or else the rest."""
    failures: list[Outcome] = []
    for step in steps:
        for outcome in (each for each in step.outcomes if each.code != REPEATED):
            tried = [f for f in failures if f.order.tool == outcome.order.tool or f.code in _MODEL_FAULTS]
            if tried:
                failures.remove(tried[0])
        failures += [each for each in step.outcomes if each.status == "failed" and each.code != REPEATED]
    return [each for each in failures if (each.code in _MODEL_FAULTS) == faults]


def _outcomes(steps: Sequence[Step]) -> list[Outcome]:
    return [outcome for step in steps for outcome in step.outcomes]


def _told(result: Result, **more: object) -> Result:
    return result.model_copy(update=more)


def _is_question(text: str) -> bool:
    return text.endswith(("?", "？"))
