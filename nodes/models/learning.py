"""Asking the model what a batch of the user's messages teaches. It runs as a job, never within a turn."""

import logging
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage
from pydantic import BaseModel, ValidationError

from ...adapters.chat import ModelError
from ...domain.memory.learning.backlog import Backlog
from ...domain.memory.learning.lessons import Lesson, absorb
from ...domain.memory.search.meaning import embed_later
from ...tools.runtime.call import Context
from ...tools.runtime.schema import function_schema
from ..services import Services
from .prompting import learning_messages

logger = logging.getLogger(__name__)

MOST_LESSONS = 40


class _Lessons(BaseModel):
    lessons: list[Lesson]


def learn_batch(services: Services, context: Context) -> bool:
    """False if nothing was waiting. Lessons and marks are committed together, so a retry learns nothing twice."""
    with services.unit(context) as unit:
        batch = Backlog(unit).next_batch()
        usable = [each for each in batch if each.words]
        messages = learning_messages(unit, usable)
        if not (batch and services.models.is_set(unit)):
            return False
    tool = function_schema("remember", "Keep these memories.", _Lessons)
    try:
        answer = services.models.ask(services.caller(context, "learn"), "learn", messages, [tool]) if usable else None
    except ModelError as error:
        if not error.is_withheld:
            raise
        if error.reason == "over_quota":
            with services.unit(context) as unit:
                Backlog(unit).put_off()
        return False
    lessons = list(_lessons(answer))[:MOST_LESSONS] if answer else []
    with services.unit(context, lock=True) as unit:
        still = Backlog(unit).take(batch)
        for number, message in enumerate(usable, 1):
            if message in still:
                absorb(unit, message, [each for each in lessons if each.message == number])
        if lessons and services.executor.dependencies.meaning:
            embed_later(unit)
    return True


def _lessons(answer: AIMessage) -> Iterator[Lesson]:
    """One malformed lesson does not cost the others."""
    for call in answer.tool_calls:
        given: Any = call["args"].get("lessons", [call["args"]])
        for each in given if isinstance(given, Sequence) else ():
            try:
                yield Lesson.model_validate(
                    {k: v for k, v in each.items() if v is not None} if isinstance(each, dict) else each
                )
            except ValidationError as error:
                logger.info("A lesson was dropped: %s", error.errors()[0]["type"])
