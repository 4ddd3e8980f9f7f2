"""The chat model: any OpenAI-compatible server, with one deadline for a call and one kind of error."""

import asyncio
import random
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import aclosing
from queue import SimpleQueue
from typing import Any, Protocol

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage

from ..settings import Settings
from .answer import Answer
from .model_error import ModelError
from .providers import choose_provider

__all__ = ["ChatModel", "ModelError", "OnText"]

OnText = Callable[[str], None]
FIRST_BACKOFF = 0.5
LONGEST_BACKOFF = 8.0


class Wire(Protocol):
    """Makes single requests to a model. `ChatModel` adds the deadline, the retries and the checks on an answer."""

    def pieces(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], *, stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]: ...

    def request(self, messages: Sequence[BaseMessage], tools: Sequence[dict]) -> dict[str, Any]: ...

    async def close(self) -> None: ...


class ChatModel:
    """Asks the configured model. Safe to share between threads and event loops.

    Requests run on one private event loop: only a cancellable read can be held to a deadline, and pooled
    connections cannot move between loops. `on_text` runs in the caller's own thread or task.
    """

    def __init__(self, settings: Settings, name: str | None = None) -> None:
        self.settings = settings
        self._lock = threading.Lock()
        self._line: _Line | None = None
        self._built: Wire | None = None
        try:
            default = choose_provider(settings.provider, settings.base_url).default_model
        except ValueError:
            default = None  # The first call reports it; turns that need no model still work.
        self.name: str = name or settings.model or default or ""

    def ask(
        self,
        messages: Sequence[BaseMessage],
        tools: Sequence[dict] = (),
        on_text: OnText | None = None,
        *,
        extra_seconds: float = 0,
    ) -> AIMessage:
        """Return the model's answer, or raise ModelError. `on_text` gets each piece of visible text."""
        pieces: SimpleQueue[str | None] = SimpleQueue()
        call = self._connect().start(messages, tools, pieces.put if on_text else None, extra_seconds)
        call.add_done_callback(lambda _: pieces.put(None))
        try:
            while (piece := pieces.get()) is not None and on_text:
                on_text(piece)
            return _result(call)
        finally:
            call.cancel()

    async def aask(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict] = (), on_text: OnText | None = None
    ) -> AIMessage:
        """`ask`, without holding a thread while the model works."""
        line = self._line or await asyncio.to_thread(self._connect)
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[str | None] = asyncio.Queue()

        def put(piece: str | None) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(pieces.put_nowait, piece)

        call = line.start(messages, tools, put if on_text else None)
        call.add_done_callback(lambda _: put(None))
        try:
            while (piece := await pieces.get()) is not None and on_text:
                on_text(piece)
            return _result(call)
        finally:
            call.cancel()

    def request(self, messages: Sequence[BaseMessage], tools: Sequence[dict] = ()) -> dict[str, Any]:
        """The JSON that the server gets for this question. It holds no key."""
        return (self._built or self._wire()).request(messages, tools)

    def close(self) -> None:
        """End calls under way and drop the connections. A later call opens new ones."""
        with self._lock:
            line, self._line = self._line, None
        if line:
            line.close()

    def _connect(self) -> "_Line":
        with self._lock:
            if self._line is None:
                self._built = self._wire()
                self._line = _Line(self._built, self.settings.model_timeout, self.settings.model_retries)
            return self._line

    def _wire(self) -> Wire:
        settings = self.settings
        try:
            provider = choose_provider(settings.provider, settings.base_url, self.name)
        except ValueError as error:
            raise ModelError("rejected", str(error)) from None
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        if not (base_url := provider.address(settings.base_url)):
            raise ModelError("rejected", "set OPENAI_BASE_URL to the server's address")
        if not self.name:
            raise ModelError("rejected", "set DAYKEEPER_MODEL to the name of a model on this server")
        if not key and provider.needs_key and not settings.base_url:
            raise ModelError("unauthorised", "set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server")
        if not (key.isascii() and key.isprintable()):
            raise ModelError("unauthorised", "OPENAI_API_KEY holds characters that no key has")

        from .openai_wire import OpenAiWire

        return OpenAiWire(provider, base_url, self.name, key, settings)


class _Line:
    """The thread and event loop on which a model's calls run."""

    def __init__(self, wire: Wire, timeout: float, retries: int) -> None:
        self._wire, self._timeout, self._retries = wire, timeout, retries
        self._loop = asyncio.new_event_loop()
        self._lock = threading.Lock()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="daykeeper-model", daemon=True)
        self._thread.start()

    def start(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], show: OnText | None, extra_seconds: float = 0
    ) -> Future[AIMessage]:
        with self._lock:
            if self._closed:
                raise ModelError("unreachable", "the model was closed")
            call = self._call(messages, tools, show, self._timeout + extra_seconds)
            return asyncio.run_coroutine_threadsafe(call, self._loop)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            self._loop.run_forever()
            runner.run(self._hang_up())

    async def _hang_up(self) -> None:
        calls = asyncio.all_tasks() - {asyncio.current_task()}
        for call in calls:
            call.cancel()
        await asyncio.gather(*calls, return_exceptions=True)
        await self._wire.close()

    async def _call(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], show: OnText | None, seconds: float
    ) -> AIMessage:
        deadline = self._loop.time() + seconds
        attempt = 0
        while True:
            answer = Answer()
            try:
                async with asyncio.timeout_at(deadline):
                    return await self._attempt(answer, messages, tools, show)
            except TimeoutError:
                raise ModelError("timeout", f"no complete answer in {seconds:g} s") from None
            except ModelError as error:
                backoff = min(FIRST_BACKOFF * 2**attempt, LONGEST_BACKOFF) * random.uniform(0.75, 1)
                wait = max(backoff, error.retry_after or 0)
                hopeless = error.retry_after is None or self._loop.time() + wait >= deadline
                if hopeless or attempt == self._retries or (show and answer.shown):
                    raise
            await asyncio.sleep(wait)
            attempt += 1

    async def _attempt(
        self, answer: Answer, messages: Sequence[BaseMessage], tools: Sequence[dict], show: OnText | None
    ) -> AIMessage:
        try:
            async with aclosing(self._wire.pieces(messages, tools, stream=show is not None)) as pieces:
                async for piece in pieces:
                    if (text := answer.add(piece)) and show:
                        show(text)
        except ModelError as error:
            if error.reason == "unreachable" and answer.size:
                raise ModelError("garbled", "the answer stopped midway", retry_after=0) from None
            raise
        if (text := answer.finish()) and show:
            show(text)
        return answer.message(_call_ids(messages))


def _call_ids(messages: Sequence[BaseMessage]) -> set[str]:
    answers = [message for message in messages if isinstance(message, AIMessage)]
    return {call["id"] or "" for answer in answers for call in (*answer.tool_calls, *answer.invalid_tool_calls)}


def _result(call: Future[AIMessage]) -> AIMessage:
    try:
        return call.result()
    except CancelledError:
        raise ModelError("unreachable", "the model was closed") from None
