"""`route`, the tool with which a model splits a message into tasks, or hands part of its own task to another domain."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage
from pydantic import BaseModel, Field, ValidationError

from ...tools.runtime.schema import function_schema
from ..domain import Domain
from ..state import MAX_MESSAGE, Goal, Notice, Routing, Task

ROUTE_TOOL = "route"
MAX_TASKS = 12
TOO_MANY = Notice(key="input.too_many", values={"limit": MAX_TASKS})

_DESCRIPTION = (
    "Hand tasks to the domains that have the tools for them: {domains}. goal: change (store, edit, delete, undo, "
    "draft), show (only a list or a total) or talk (a worded answer). text: the user's own words for the task, with "
    "any date or subject that it shares; leave it out to hand over everything. waits: it needs an earlier result."
)


@cache
def _route_arguments(names: tuple[str, ...]) -> type[Any]:
    class Routed(BaseModel):
        domain: Literal[names]  # pyright: ignore[reportInvalidTypeForm]
        goal: Goal
        text: Annotated[str, Field(max_length=MAX_MESSAGE)] | None = None
        waits: bool | None = None

    class Route(BaseModel):
        tasks: Annotated[list[Routed], Field(min_length=1)]

    return Route


def route_tool(domains: Sequence[Domain]) -> dict[str, Any]:
    description = _DESCRIPTION.format(domains="; ".join(f"{each.name} ({each.covers})" for each in domains))
    return function_schema(ROUTE_TOOL, description, _route_arguments(tuple(each.name for each in domains)))


def routed(domains: Sequence[Domain], arguments: Mapping[str, Any], whole: Task) -> list[Task]:
    """The tasks, not yet numbered, that a call of `route` makes of a task. Empty if its arguments are unusable."""
    try:
        given = _route_arguments(tuple(each.name for each in domains)).model_validate(arguments).tasks
    except ValidationError:
        return []
    return [
        Task(
            number=0,
            domain=each.domain,
            goal=each.goal,
            text=(each.text or "").strip() or whole.text,
            waits=bool(each.waits),
            likely=whole.likely,
        )
        for each in given
    ]


def in_place_of(whole: Task, task: Task) -> Task:
    """A lone task gets the user's own words, which a model's copy can only make worse, and the reader's guess."""
    guess = whole.guess if task.domain == whole.domain else []
    return task.model_copy(
        update={"text": whole.text, "guess": guess, "readings": whole.readings, "wording": whole.wording}
    )


def routing_from(domains: Sequence[Domain], answer: AIMessage, likeliest: Routing) -> Routing:
    """The router model's split. Where it gave no usable one the likeliest subgraph is asked after all."""
    [whole] = likeliest.tasks
    tasks = [task for call in answer.tool_calls for task in routed(domains, call["args"], whole)]
    if len(tasks) > MAX_TASKS:
        return Routing(notices=[TOO_MANY])
    if len(tasks) == 1:
        tasks = [in_place_of(whole, tasks[0])]
    numbered = [task.model_copy(update={"number": number}) for number, task in enumerate(tasks)]
    return likeliest.model_copy(update={"tasks": numbered or [whole]})
