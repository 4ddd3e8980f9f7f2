"""One request through `ChatOpenAI`, and what its failures mean. Importing this takes about a second."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any, cast

import openai
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ..settings import Settings
from .answer import EXTRAS, NOSTREAM, storable
from .langchain_model import last_piece
from .model_error import REASON_BY_STATUS, ModelError
from .providers import Provider
from .proxies import UNUSABLE
from .replay import CALL_FIELDS, MESSAGE_FIELDS, as_chat_completion, as_it_came

_DETAIL_LENGTH = 200
_USUAL_CALL_FIELDS = ("index", "id", "type", "function")
# LangChain and the SDK index into whatever the server sent, so a wrong shape surfaces as any of these.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class CompatibleChat(ChatOpenAI):
    """`ChatOpenAI` that reads a provider's own fields, for which it has no public hook, and parses no arguments."""

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict, default_chunk_class: type, base_generation_info: dict | None
    ) -> ChatGenerationChunk | None:
        chunk = storable(chunk)
        choice = (chunk.get("choices") or [{}])[0]
        delta = choice.get("delta") or {}
        chunk["choices"] = [{"delta": _regular(delta), "finish_reason": choice.get("finish_reason")}]
        if (usage := chunk.get("usage")) and (cached := usage.get("prompt_cache_hit_tokens")):
            usage["prompt_tokens_details"] = usage.get("prompt_tokens_details") or {"cached_tokens": cached}
        piece = super()._convert_chunk_to_generation_chunk(chunk, AIMessageChunk, base_generation_info)
        if piece:
            extras = {name: delta[name] for name in MESSAGE_FIELDS if delta.get(name) is not None}
            extras[CALL_FIELDS] = [
                {name: value for name, value in call.items() if value and name not in _USUAL_CALL_FIELDS}
                for call in delta.get("tool_calls") or []
            ]
            piece.message.additional_kwargs[EXTRAS] = [extras]
        return piece

    def _create_chat_result(self, response: dict | openai.BaseModel, generation_info: dict | None = None) -> ChatResult:
        """Read a plain response as a stream of one piece, so that both are checked by the same code."""
        body = response if isinstance(response, dict) else response.model_dump(warnings=False)
        if body.get("error"):
            raise ModelError("rejected", _server_message(body["error"]))
        choice = body["choices"][0]
        calls = [{**call, "index": index} for index, call in enumerate(choice["message"].get("tool_calls") or [])]
        delta = {**choice["message"], "tool_calls": calls}
        whole = {**body, "choices": [{"delta": delta, "finish_reason": choice.get("finish_reason") or "stop"}]}
        piece = cast(ChatGenerationChunk, self._convert_chunk_to_generation_chunk(whole, AIMessageChunk, None))
        return ChatResult(generations=[ChatGeneration(message=piece.message, generation_info=piece.generation_info)])


class OpenAiWire:
    """A pool of connections to one server. All requests must come from one event loop."""

    def __init__(self, provider: Provider, base_url: str, model: str, key: str, settings: Settings) -> None:
        self._provider, self._model, self._key = provider, model, key
        self._uses_responses = provider.uses_responses(model)
        limit = settings.model_output_limit or provider.token_limit
        limit_parameter = "max_output_tokens" if self._uses_responses else provider.limit_parameter
        self._fields = ({limit_parameter: limit} if limit else {}) | settings.model_request_fields
        # Our own clients, as LangChain's default ones are shared by every event loop in the process.
        try:
            self._http = openai.DefaultAsyncHttpxClient()
        except (ValueError, OSError):
            raise ModelError("unreachable", UNUSABLE) from None
        with openai.DefaultHttpxClient() as unused:
            self._chat = CompatibleChat(
                model=model,
                base_url=base_url,
                api_key=SecretStr(key or "none"),
                http_client=unused,
                http_async_client=self._http,
                http_socket_options=(),
                max_retries=0,
                timeout=None,
                stream_chunk_timeout=None,
                stream_usage=True,
                require_finish_signal=False,
                use_responses_api=self._uses_responses,
                output_version="responses/v1" if self._uses_responses else "v0",
            )

    async def pieces(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], *, stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]:
        """Make one request, with no time limit and no retry, and yield its answer as it arrives."""
        ask = self._respond if self._uses_responses else self._complete
        try:
            async with aclosing(ask(messages, tools, stream or self._provider.always_stream)) as pieces:
                async for piece in pieces:
                    yield piece
        except (ModelError, openai.OpenAIError, *_MALFORMED) as error:
            failure = _failure(error)
            detail = failure.detail.replace(self._key, "***") if self._key else failure.detail
            detail = " ".join(storable(detail).split())[:_DETAIL_LENGTH]
            # No cause is chained: a server may quote the key, and tracebacks get logged.
            raise ModelError(failure.reason, detail, retry_after=failure.retry_after) from None

    def request(self, messages: Sequence[BaseMessage], tools: Sequence[dict]) -> dict[str, Any]:
        """What `pieces` sends, apart from whether to stream. It has the form of Chat Completions for either API."""
        sent = list(map(as_chat_completion, messages))
        if self._provider.needs_reasoning:
            sent = [{"reasoning_content": ""} | each if each["role"] == "assistant" else each for each in sent]
        offered = {"tools": list(tools)} if tools else {}
        return storable({"model": self._model, "messages": sent, **offered, **self._fields})

    async def close(self) -> None:
        await self._http.aclose()

    def _complete(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]:
        """Chat Completions. LangChain would drop a provider's own fields, so `extra_body` replaces its messages."""
        return self._ask(messages, tools, stream, extra_body=self.request(messages, ()))

    async def _respond(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]:
        """The Responses API. Nothing is stored at the provider, so the reasoning comes and goes back encrypted."""
        sent = [each.model_copy(update={"content": storable(each.content)}) for each in map(as_it_came, messages)]
        fields = dict(self._fields)
        options: dict[str, Any] = {"store": False, "include": ["reasoning.encrypted_content"]}
        if effort := fields.pop("reasoning_effort", None):  # LangChain gives it this API's name.
            options["reasoning_effort"] = effort
        received: list[AIMessageChunk] = []
        async with aclosing(self._ask(sent, tools, stream, extra_body=fields, **options)) as pieces:
            async for piece in pieces:
                received.append(piece)
                yield AIMessageChunk(content=storable(str(piece.text)))
        whole = received[0] + received[1:] if stream else received[0]
        if whole.response_metadata.get("status"):  # A stream that broke has none.
            yield last_piece(whole)

    async def _ask(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], stream: bool, **options: Any
    ) -> AsyncGenerator[AIMessageChunk, None]:
        chat = self._chat.bind_tools(tools) if tools else self._chat
        config = RunnableConfig(tags=[*ensure_config().get("tags", []), NOSTREAM])
        if stream:
            async with aclosing(cast(AsyncGenerator, chat.astream(messages, config, **options))) as pieces:
                async for piece in pieces:
                    yield piece
        else:
            yield cast(AIMessageChunk, await chat.ainvoke(messages, config, stream=False, **options))


def _regular(delta: dict[str, Any]) -> dict[str, Any]:
    """A delta in the one shape LangChain reads whole; it silently drops calls that lack a key."""
    content = delta.get("content") or delta.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    calls = []
    for position, call in enumerate(delta.get("tool_calls") or []):
        function = call.get("function") or {}
        arguments = function.get("arguments")
        if not isinstance(arguments, str | None):
            arguments = json.dumps(arguments, ensure_ascii=False)
        calls.append(
            {
                "index": position if call.get("index") is None else call["index"],
                "id": str(call.get("id") or "") or None,
                "function": {"name": function.get("name"), "arguments": arguments},
            }
        )
    return {"role": "assistant", "content": content, "tool_calls": calls}


def _failure(error: Exception) -> ModelError:
    if isinstance(error, ModelError):
        return error
    if isinstance(error, openai.APIStatusError):
        status = error.status_code
        reason = REASON_BY_STATUS.get(status, "unreachable" if status >= 500 else "rejected")
        passing = (status in (408, 429) or status >= 500) and error.code != "insufficient_quota"
        wait = _seconds(error.response.headers.get("retry-after", "")) if passing else None
        return ModelError(reason, f"HTTP {status} {_server_message(error.body)}", retry_after=wait)
    if isinstance(error, openai.APIConnectionError):
        cause: BaseException = error
        while isinstance(cause, openai.APIError) and cause.__cause__:
            cause = cause.__cause__
        return ModelError("unreachable", str(cause) or type(cause).__name__, retry_after=0)
    if isinstance(error, openai.APIError):
        return ModelError("garbled", _server_message(error.body) or error.message)
    return ModelError("garbled", "the answer was not a chat completion")


def _server_message(body: object) -> str:
    """The innermost message. Gemini puts its error in a list, and OpenRouter its provider's in `metadata.raw`."""
    if isinstance(body, str):
        with suppress(ValueError, RecursionError):
            body = json.loads(body)
    if isinstance(body, list):
        return _server_message(body[0]) if body else ""
    if isinstance(body, dict):
        raw = metadata.get("raw") if isinstance(metadata := body.get("metadata"), dict) else None
        found = (raw, *map(body.get, ("message", "error", "detail")))
        return next(filter(None, map(_server_message, found)), "")
    message = str(body or "")
    return "" if message.lstrip().startswith("<") else message


def _seconds(header: str) -> float:
    return float(header) if header.replace(".", "", 1).isdecimal() else 0
