"""A program's own LangChain chat model, held to the same deadline and checks as the configured one."""

import asyncio
import json
import threading
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.runnables import RunnableConfig, ensure_config
from pydantic_core import to_jsonable_python

from ..settings import Settings
from .answer import CUT_SHORT, EXTRAS, NOSTREAM, storable
from .chat import ChatModel
from .model_error import REASON_BY_STATUS, ModelError
from .replay import WHOLE_CONTENT, as_chat_completion, as_it_came

_ENDINGS = ("normalized_finish_reason", "finish_reason", "stop_reason", "stopReason", "done_reason")
"""Where integrations say why an answer ended."""
_CALLS = ("tool_calls", "function_call")
"""Where integrations keep a second copy of the calls."""


class LangChainModel(ChatModel):
    def __init__(self, settings: Settings, model: BaseChatModel) -> None:
        names = (getattr(model, each, None) for each in ("model_name", "model", "model_id"))
        super().__init__(settings, next((each for each in names if isinstance(each, str)), type(model).__name__))
        self._model = model

    def _wire(self) -> "_ThreadWire":
        return _ThreadWire(self._model, self.name)


class _ThreadWire:
    """Each call has a thread. The model's async client may be tied to its program's event loop, so it is not used."""

    def __init__(self, model: BaseChatModel, name: str) -> None:
        self._model, self._name = model, name

    async def pieces(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], *, stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]:
        """Make one request, and yield its answer as it arrives. Retries are the model's own."""
        queue: asyncio.Queue[AIMessageChunk | ModelError | None] = asyncio.Queue()
        put, abandoned = partial(asyncio.get_running_loop().call_soon_threadsafe, queue.put_nowait), threading.Event()
        work = partial(_pass_on, self._answer(messages, tools, stream), put, abandoned)
        threading.Thread(target=copy_context().run, args=[work], name="daykeeper-given-model", daemon=True).start()
        try:
            while (piece := await queue.get()) is not None:
                if isinstance(piece, ModelError):
                    raise piece
                yield piece
        finally:
            abandoned.set()

    def request(self, messages: Sequence[BaseMessage], tools: Sequence[dict]) -> dict[str, Any]:
        """What the model is asked, in OpenAI's form, for the log."""
        return storable(
            {"model": self._name, "messages": list(map(as_chat_completion, messages)), "tools": list(tools)}
        )

    async def close(self) -> None:
        """The model is its program's to close."""

    def _answer(self, messages: Sequence[BaseMessage], tools: Sequence[dict], stream: bool) -> Iterator[AIMessageChunk]:
        """The text in pieces, and then one piece with all the rest."""
        chat = self._model.bind_tools(tools) if tools else self._model
        config = RunnableConfig(tags=[*ensure_config().get("tags", []), NOSTREAM])
        whole: Any = None
        messages = list(map(as_it_came, messages))
        for piece in chat.stream(messages, config) if stream else [chat.invoke(messages, config)]:
            whole = piece if whole is None else whole + piece
            yield AIMessageChunk(content=storable(str(piece.text)))
        yield last_piece(whole)


def _pass_on(pieces: Iterator[AIMessageChunk], put: Callable[[Any], object], abandoned: threading.Event) -> None:
    """Hand over each piece, and then None or the error."""
    ending = None
    try:
        for piece in pieces:
            if abandoned.is_set():
                return
            put(piece)
    except Exception as error:  # noqa: BLE001 - every integration has errors of its own
        ending = _failure(error)
    with suppress(RuntimeError):  # The loop has been closed.
        put(ending)


def last_piece(whole: AIMessage) -> AIMessageChunk:
    """All of a LangChain model's answer but its text."""
    if isinstance(whole, AIMessageChunk) and whole.tool_call_chunks:  # Unparsed: LangChain would mend JSON that is cut.
        calls = [(each["id"], each["name"], each["args"]) for each in whole.tool_call_chunks]
    else:
        calls = [(each["id"], each["name"], json.dumps(each["args"], default=str)) for each in whole.tool_calls]
        calls += [(each["id"], each["name"], each["args"]) for each in whole.invalid_tool_calls]
    endings = (str(whole.response_metadata.get(key)) for key in _ENDINGS)
    extras = {name: value for name, value in whole.additional_kwargs.items() if name not in _CALLS and value}
    if isinstance(whole.content, list):
        extras[WHOLE_CONTENT] = whole.content
    return AIMessageChunk(
        content="",
        tool_call_chunks=[
            tool_call_chunk(id=call_id, name=name, args=arguments, index=index)
            for index, (call_id, name, arguments) in enumerate(storable(list(map(list, calls))))
        ],
        additional_kwargs={EXTRAS: [storable(to_jsonable_python(extras, bytes_mode="base64", fallback=str))]},
        response_metadata={"finish_reason": next(filter(CUT_SHORT.search, endings), "stop")},
        usage_metadata=whole.usage_metadata,
    )


def _failure(error: Exception) -> ModelError:
    """Only the error's type and status, since its words may quote a key. Callbacks get the error itself."""
    if isinstance(error, NotImplementedError):
        return ModelError("rejected", "this chat model cannot call tools")
    if isinstance(status := getattr(error, "status_code", None), int):
        return ModelError(
            REASON_BY_STATUS.get(status, "unreachable" if status >= 500 else "rejected"), f"HTTP {status}"
        )
    return ModelError("unreachable", type(error).__name__)
