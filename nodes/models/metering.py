"""One model call on a user's account: admitted by the quota, then counted and logged, whatever comes of it.

A transaction comes before the call and another after it. None is open while the model works.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from sqlalchemy import Connection

from ...adapters.answer import storable
from ...adapters.chat import ChatModel, ModelError, OnText
from ...adapters.model_tokens import estimate_tokens, tokens_in
from ...adapters.replay import thoughts_of
from ...domain.conversation.secrets import hide_urls_in_calls
from ...domain.conversation.turns import count_model_call
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.models.log import Ending, begin_call, end_call
from ...domain.people.models.quotas import quota_of, tokens_spent
from ...storage.database import Database
from ...tools.runtime.call import Caller

STOPPED = "stopped"
_UNBILLED = ("unreachable", "rate_limited", "unauthorised", "rejected")
"""The failures before which the model did no work."""


@dataclass
class MeteredCall:
    database: Database
    caller: Caller
    model: ChatModel
    messages: Sequence[BaseMessage]
    tools: Sequence[dict[str, Any]]
    _id: int = 0
    _started: float = 0
    _shown: list[str] = field(default_factory=list)

    def admit(self, unit: UnitOfWork, purpose: str, *, within_quota: bool = True) -> None:
        if within_quota:
            check_quota(unit)
        estimate = estimate_tokens(self.messages, self.tools)
        self._id = begin_call(unit, self.caller.trace_id, self.caller.turn_id, purpose, self.model.name, estimate)
        self._started = time.perf_counter()

    def ask(self, on_text: OnText | None = None, *, extra_seconds: float = 0) -> AIMessage:
        result: AIMessage | ModelError | None = None
        try:
            result = self.model.ask(self.messages, self.tools, self._noting(on_text), extra_seconds=extra_seconds)
            return result
        except ModelError as error:
            result = error
            raise
        finally:
            self._end(result)

    async def aask(self, on_text: OnText | None = None) -> AIMessage:
        result: AIMessage | ModelError | None = None
        try:
            result = await self.model.aask(self.messages, self.tools, self._noting(on_text))
            return result
        except ModelError as error:
            result = error
            raise
        finally:
            await asyncio.shield(asyncio.to_thread(self._end, result))

    def _noting(self, on_text: OnText | None) -> Callable[[str], None] | None:
        def note(piece: str) -> None:
            self._shown.append(piece)
            if on_text:
                on_text(piece)

        return on_text and note

    def _end(self, result: AIMessage | ModelError | None) -> None:
        """Log how the call ended, and count its tokens. A result of None means that its caller stopped it."""
        ending, request = self._ending(result), None
        with suppress(ModelError):  # The settings are such that nothing was sent.
            request = self.model.request(self.messages, self.tools)
        shown = {"content": "".join(self._shown)} if self._shown else None
        answer = _as_json(result) if isinstance(result, AIMessage) else shown
        with self.database.transaction() as connection:
            end_call(connection, self._id, ending, request, storable(answer))
            self._count_for_turn(connection, ending)

    def _count_for_turn(self, connection: Connection, ending: Ending) -> None:
        if turn_id := self.caller.turn_id:
            count_model_call(connection, turn_id, ending.input_tokens, ending.output_tokens)
            hide_urls_in_calls(connection, self.caller.context.user_id, turn_id)

    def _ending(self, result: AIMessage | ModelError | None) -> Ending:
        took = 1000 * (time.perf_counter() - self._started)
        usage = result.usage_metadata if isinstance(result, AIMessage) else result and result.usage
        if usage and usage["input_tokens"] > 0:
            error = str(result) if isinstance(result, ModelError) else None
            return Ending(_bounded(usage["input_tokens"]), _bounded(usage["output_tokens"]), False, took, error)
        if isinstance(result, ModelError) and result.reason in _UNBILLED:
            return Ending(0, 0, False, took, str(result))
        read = estimate_tokens(self.messages, self.tools)
        if isinstance(result, AIMessage):
            return Ending(read, estimate_tokens([result]), True, took, None)
        return Ending(read, tokens_in("".join(self._shown)), True, took, str(result or STOPPED))


def check_quota(unit: UnitOfWork) -> None:
    limit = quota_of(unit.connection, unit.user.id).daily_tokens
    if limit is not None and tokens_spent(unit.connection, unit.user.id, unit.now.date()) >= limit:
        raise ModelError("over_quota" if limit else "no_quota", f"{limit:,}")


def _bounded(tokens: int) -> int:
    """A provider's count of tokens, limited so that a turn's sum of them fits its column."""
    return min(max(tokens, 0), 10_000_000)


def _as_json(answer: AIMessage) -> dict[str, Any]:
    calls = (*answer.tool_calls, *answer.invalid_tool_calls)
    return {
        "content": answer.text,
        "reasoning": thoughts_of(answer),
        "tool_calls": [{"id": each["id"], "name": each["name"], "arguments": each["args"]} for each in calls],
        "finish_reason": answer.response_metadata.get("finish_reason"),
    }
