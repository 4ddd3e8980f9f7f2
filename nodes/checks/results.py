"""When a task's loop is over, and which of its outcomes and of the model's words the user then gets."""

from collections.abc import Mapping, Sequence

from ...language.claims import claims_change, questions_in
from ...language.facts import is_inquiry
from ...language.reader import read_message
from ...language.reader.reading import Question, Situation
from ...language.wording import Localizer
from ...tools.runtime.outcome import Outcome
from ..models.tool_choice import MORE_TOOLS, TO_USER
from ..routing.by_model import ROUTE_TOOL
from ..state import NOTHING_CHANGED, Notice, Result, Step, Task

STUCK = Notice(key="model.stuck")
PARTLY_DONE = Notice(key="model.partly_done")
REPEATED = "call.repeated"

_WRONG_TOOL = {"call.unknown", "call.other_toolset"}
_MODEL_FAULTS = {*_WRONG_TOOL, "call.bad_arguments"}
"""Failures of the model's own making, whose wording tells a user nothing."""
_MEANS = {"now_time", "calculator", "skill_load", "skill_draw", "mcp_list_tools"}
_TARGETS = ("note", "text", "content", "match", "ids")


def is_write(outcome: Outcome) -> bool:
    return outcome.wrote or outcome.status == "held"


def is_lookup(outcome: Outcome) -> bool:
    return outcome.ok and not outcome.wrote and outcome.tool_call.tool not in (MORE_TOOLS, ROUTE_TOOL)


def needs_no_more(task: Task, step: Step) -> bool:
    """Whether one step's outcomes are the whole answer. A receipt, a list or a total needs no model to word it."""
    outcomes = step.outcomes
    if any(each.status == "question" for each in outcomes):
        return True
    if any(each.status == "failed" or each.tool_call.tool == MORE_TOOLS for each in outcomes):
        return False
    reads = [(call, each) for call, each in zip(step.calls, outcomes, strict=True) if is_lookup(each)]
    if any(map(is_write, outcomes)):
        return task.goal is not None or all(call.arguments.get(TO_USER) for call, _ in reads)
    if not all(each.text for _, each in reads) or (reads and all(call.tool in _MEANS for call, _ in reads)):
        return False
    # A search that found nothing may only have had the wrong words, so the model gets to see it.
    return task.goal == "show" or all(call.arguments.get(TO_USER) and not _missed(each) for call, each in reads)


def leaves_more(task: Task, steps: Sequence[Step], voice: Localizer) -> bool:
    """Some models make one call at a time. They get another step while the reader counts more requests than that."""
    last, *others = steps[-1].outcomes
    if others or not is_write(last):
        return False
    parts = read_message(task.text, Situation(voice.now, voice.region)).parts
    # A guess is often at a remark, so only one with a number, in this domain, counts.
    clear = (x for x in parts if x.intents or (x.domain == task.domain and any(map(str.isdigit, x.text))))
    asked = max(sum(_rows_named(call.arguments) for part in clear for call in part.calls), task.text.count("#"))
    made = (each for each in _outcomes(steps) if is_write(each) or each.tool_call.tool == ROUTE_TOOL)
    return sum(_rows_named(each.tool_call.arguments) for each in made) < asked


def _rows_named(arguments: Mapping[str, object]) -> int:
    return str(arguments.get("ids")).count(",") + 1


def _missed(read: Outcome) -> bool:
    return not read.data and any(read.tool_call.arguments.get(name) for name in ("match", "query"))


def is_evasion(task: Task, steps: Sequence[Step]) -> bool:
    """The model talked of a change in place of making it. It is told so once."""
    last, first_time = steps[-1], all(step.calls for step in steps[:-1])
    if last.streamed or not first_time or any(map(is_write, _outcomes(steps))):
        return False
    return (_did_not_try(task, steps) and not _outcomes(steps)) or (
        task.domain != "conversation" and _claims(task, last.text)
    )


def concluded(task: Task, steps: Sequence[Step]) -> Result:
    """The result of a loop that the model or its last calls ended."""
    result = _result(steps)
    handed = any(each.ok and each.tool_call.tool == ROUTE_TOOL for each in _outcomes(steps))
    if steps[-1].calls or any(map(is_write, result.outcomes)) or (handed and not steps[-1].text):
        return _in_receipts(task, steps, result)
    return _in_words(task, steps, result)


def cut_short(steps: Sequence[Step], reason: Notice) -> Result:
    result = _result(steps)
    outcome = PARTLY_DONE if any(map(is_write, result.outcomes)) else NOTHING_CHANGED
    return _told(result, notices=[reason, outcome], model_failed=len(steps) == 1 and reason.key.startswith("model."))


def _in_receipts(task: Task, steps: Sequence[Step], result: Result) -> Result:
    """The tools speak. Of the model's own words only a question gets through."""
    last, held = steps[-1], any(each.status == "held" for each in result.outcomes)
    reads = [each for each in last.outcomes if each in result.lookups and each.tool_call.tool not in _MEANS]
    asked = any(each.status == "question" for each in result.outcomes)
    return _told(
        result,
        outcomes=[*result.outcomes, *([] if held or asked else reads)],  # A read beside a held write is out of date.
        question=None if asked or last.streamed or task.goal == "show" else _question(task, last.text),
        notices=[STUCK, PARTLY_DONE] if any(each.code in _MODEL_FAULTS for each in _unmended(steps)) else [],
    )


def _in_words(task: Task, steps: Sequence[Step], result: Result) -> Result:
    """Nothing was written. Wherever the user may have wanted a change, the reply says so, whatever the model said."""
    last, refused = steps[-1], bool(result.outcomes)
    only_asks = result.lookups or task.likely.goal in ("show", "talk") or is_inquiry(task.text)
    may_want_change = task.goal == "change" or (task.goal is None and not only_asks) or refused
    notices = [NOTHING_CHANGED] if may_want_change else []
    question = _question(task, last.text) if task.domain != "conversation" or task.goal == "change" else None
    if last.text and not _claims(task, last.text):
        if task.goal != "change" or not (refused or _did_not_try(task, steps)):
            return _told(result, text="" if last.streamed else last.text, question=question, notices=notices)
        if question:
            return _told(result, question=question, notices=notices)
    # No wording can be trusted here, so the user gets what the tools said.
    found = [each for each in result.lookups if each.text][-1:] if task.goal != "change" else []
    told = [*result.outcomes, *found]
    return _told(result, outcomes=told, notices=[] if told else [STUCK, NOTHING_CHANGED])


def _did_not_try(task: Task, steps: Sequence[Step]) -> bool:
    """A task that waited may rightly do nothing: its condition was not met."""
    return task.goal == "change" and not task.waits and not any(each.ok for each in _outcomes(steps))


def _claims(task: Task, text: str) -> bool:
    return claims_change(text, tersely=task.domain != "conversation" or task.goal == "change")


def _question(task: Task, text: str) -> Question | None:
    asked = questions_in(text)
    return Question(domain=task.domain, text=asked) if asked and not _claims(task, asked) else None


def _result(steps: Sequence[Step]) -> Result:
    outcomes, failures = _outcomes(steps), [each for each in _unmended(steps) if each.code not in _MODEL_FAULTS]
    return Result(
        outcomes=[each for each in outcomes if is_write(each) or each.status == "question" or each in failures],
        lookups=[each for each in outcomes if is_lookup(each)],
        streamed="".join(step.streamed for step in steps),
    )


def _unmended(steps: Sequence[Step]) -> list[Outcome]:
    """The failures that no later call took the place of."""
    failures: list[Outcome] = []
    for step in steps:
        calls = [each for each in step.outcomes if each.code != REPEATED]
        for call in calls:
            if tried := [each for each in failures if _is_another_try(call, each)]:
                failures.remove(tried[0])
        failures += [each for each in calls if each.status == "failed"]
    return failures


def _is_another_try(call: Outcome, failed: Outcome) -> bool:
    now, before = call.tool_call.arguments, failed.tool_call.arguments
    same_target = all(now[name] == before[name] for name in _TARGETS if name in now and name in before)
    return failed.code in _WRONG_TOOL or (call.tool_call.tool == failed.tool_call.tool and same_target)


def _outcomes(steps: Sequence[Step]) -> list[Outcome]:
    return [outcome for step in steps for outcome in step.outcomes]


def _told(result: Result, **more: object) -> Result:
    return result.model_copy(update=more)
