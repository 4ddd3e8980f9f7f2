"""Routing by the model: one call that both splits a message and names each task's domain."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal

from langchain_core.messages import AIMessage
from pydantic import BaseModel, Field, ValidationError

from ...domain.core.unit_of_work import UnitOfWork
from ...tools.runtime.schema import function_schema
from ..domain import Domain
from ..models.asking import Prompt
from ..models.gateway import BoundModel
from ..models.prompting import router_messages
from ..state import MAX_MESSAGE, Goal, Notice, Routing, Task, Turn

MAX_TASKS = 12


@cache
def _route_arguments(names: tuple[str, ...]) -> type[Any]:
    """The arguments of `route`, the one tool of the router's model."""

    class Routed(BaseModel):
        domain: Literal[names]  # pyright: ignore[reportInvalidTypeForm]
        goal: Goal
        text: Annotated[str, Field(max_length=MAX_MESSAGE)] | None = None
        waits: bool | None = None

    class Route(BaseModel):
        tasks: Annotated[list[Routed], Field(min_length=1)]

    return Route


def routing_prompt(
    domains: Sequence[Domain], model: BoundModel, unit: UnitOfWork, turn: Turn, extensions: str
) -> Prompt:
    route = function_schema("route", "Hand off the tasks.", _route_arguments(tuple(each.name for each in domains)))
    return Prompt(model, router_messages(domains, unit, turn, extensions), [route])


def routing_from(domains: Sequence[Domain], answer: AIMessage, turn: Turn, guess: Routing) -> Routing:
    """Where the model gave no usable routing the local guess stands, since asking again would cost another call."""
    arguments = _route_arguments(tuple(each.name for each in domains))
    try:
        routed = [task for call in answer.tool_calls for task in arguments.model_validate(call["args"]).tasks]
    except ValidationError:
        return guess
    if not routed:
        return guess
    if len(routed) > MAX_TASKS:
        return Routing(notices=[Notice(key="input.too_many", values={"limit": MAX_TASKS})])
    # A lone task gets the user's own words, which a model's copy can only make worse.
    texts = [(each.text or "").strip() or turn.text for each in routed] if len(routed) > 1 else [turn.text]
    tasks = [
        Task(number=number, domain=each.domain, goal=each.goal, text=text, waits=bool(each.waits))
        for number, (each, text) in enumerate(zip(routed, texts, strict=True))
    ]
    question = turn.dialogue.focus.question
    answers = question and any(task.domain == question.domain and task.goal != "show" for task in tasks)
    if len(tasks) == len(guess.tasks) == 1:  # Should the model fail from here on, the reader's guess can be offered.
        own = {"guess": guess.tasks[0].guess} if tasks[0].domain == guess.tasks[0].domain else {}
        tasks = [
            tasks[0].model_copy(update=own | {"readings": guess.tasks[0].readings, "wording": guess.tasks[0].wording})
        ]
    return Routing(tasks=tasks, answers=bool(answers), settles=guess.settles)
