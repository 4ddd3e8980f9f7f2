"""Nodes that wait on a model, written once for `invoke` and `ainvoke`.

Such a node is a generator. It yields a `Prompt` and is sent the model's answer, or has the ModelError thrown into it.
Under `ainvoke` its database work runs in a thread of its own, and the wait for the model holds none.
"""

import asyncio
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.types import Command

from ...adapters.chat import ModelError
from ...storage.queues import give_up_place
from ..state import Notice
from .gateway import BoundModel

T = TypeVar("T")


@dataclass(frozen=True)
class Prompt:
    model: BoundModel
    messages: Sequence[BaseMessage]
    tools: Sequence[dict[str, Any]]
    on_text: Callable[[str], None] | None = None


Asking = Generator[Prompt, AIMessage, T]


class AskingNode(Runnable[Any, Command]):
    def __init__(self, body: Callable[[Any], Asking[Command]]) -> None:
        self._body = body

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Command:
        work, answer = self._body(input), None
        while isinstance(next_ := _advance(work, answer), Prompt):
            try:
                answer = next_.model.ask(next_.messages, next_.tools, next_.on_text)
            except ModelError as error:
                answer = error
        return next_

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Command:
        work, answer = self._body(input), None
        while isinstance(next_ := await in_own_thread(_advance, work, answer), Prompt):
            try:
                answer = await next_.model.aask(next_.messages, next_.tools, next_.on_text)
            except ModelError as error:
                answer = error
        return next_


class WaitingNode(Runnable[Any, Command]):
    """A node that may wait for the network or a lock. A few would fill the loop's threads, so each has its own."""

    def __init__(self, body: Callable[[Any], Command]) -> None:
        self._body = body

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Command:
        return self._body(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Command:
        return await in_own_thread(self._body, input)


async def in_own_thread(work: Callable[..., Any], *arguments: Any) -> Any:
    thread = ThreadPoolExecutor(1, "daykeeper-wait")
    try:
        return await asyncio.wrap_future(thread.submit(copy_context().run, work, *arguments))
    finally:
        thread.shutdown(wait=False)


def notice_of(error: ModelError) -> Notice:
    return Notice(key=f"model.{error.reason}", values={"detail": error.detail})


def _advance(work: Asking[Command], answer: Any) -> Prompt | Command:
    try:
        prompt = work.throw(answer) if isinstance(answer, ModelError) else work.send(answer)
    except StopIteration as finished:
        return finished.value
    give_up_place()
    return prompt
