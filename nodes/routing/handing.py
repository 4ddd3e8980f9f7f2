"""Tasks that join a turn late: those that a subgraph hands back, and those that waited for the answer to a question."""

from collections.abc import Mapping, Sequence

from ..state import DialogueState, Result, Routing, Step, Task, Turn
from .by_model import MAX_TASKS, ROUTE_TOOL, TOO_MANY, in_place_of

_NUMBERS_EACH = 100
"""A handed task's number follows from its giver's, so that a retry finds its stored steps and its writes."""


def with_handed(result: Result, task: Task, steps: Sequence[Step]) -> Result:
    """The result, with what the model gave to `route` in any step."""
    calls = (each for step in steps for each in step.outcomes if each.ok and each.tool_call.tool == ROUTE_TOOL)
    once = {str(call.data): call.data for call in calls}  # A model that mends one call may send the others again.
    tasks = [Task(**each, likely=task.likely) for given in once.values() for each in given]
    if len(tasks) > MAX_TASKS:
        return result.model_copy(update={"notices": [*result.notices, TOO_MANY]})
    if len(tasks) == 1 and result.is_empty:
        tasks = [in_place_of(task, tasks[0])]
    return result.model_copy(update={"handed": tasks}) if tasks else result


def taking_back(turn: Turn, results: Mapping[int, Result]) -> Turn:
    """The turn with each handed task after the one that gave it, or in its place if that did nothing else."""
    if not any(each.handed for each in results.values()):
        return turn
    tasks, known = [], {task.number for task in turn.routing.tasks}
    for task in turn.routing.tasks:
        result, first = results.get(task.number, Result()), _NUMBERS_EACH * (task.number + 1)
        if not (result.handed and result.is_empty):
            tasks.append(task)
        if first not in known:
            tasks += [
                each.model_copy(update={"number": number, "handed": True})
                for number, each in enumerate(result.handed, first)
            ]
    failed = turn.routing.model_failed or any(each.handed and each.model_failed for each in results.values())
    return turn.model_copy(update={"routing": turn.routing.model_copy(update={"tasks": tasks, "model_failed": failed})})


def with_deferred(routing: Routing, dialogue: DialogueState) -> Routing:
    """An answer takes up the tasks that were put off until its question was answered."""
    question = dialogue.focus.question
    if not (question and routing.answers and routing.tasks and question.text in dialogue.deferred):
        return routing
    later = enumerate(dialogue.deferred[question.text], len(routing.tasks))
    tasks = [*routing.tasks, *(task.model_copy(update={"number": number}) for number, task in later)]
    return routing.model_copy(update={"tasks": tasks})


def left_deferred(turn: Turn, results: Mapping[int, Result], left: DialogueState) -> dict[str, list[Task]]:
    """By question, for those that are still open."""
    new: dict[str, list[Task]] = {}
    for task in turn.routing.tasks:
        if (result := results.get(task.number)) and result.deferred_by:
            new.setdefault(result.deferred_by, []).append(task)
    still_open = {each.text for each in (left.focus.question, *left.later_questions) if each}
    return {text: tasks for text, tasks in (turn.dialogue.deferred | new).items() if text in still_open}
