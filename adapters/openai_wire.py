"""One request through `ChatOpenAI`, and what its failures mean. Importing this takes about a second."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from typing import Any, cast

import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, convert_to_messages
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from .answer import NOSTREAM, REASONING, REASONING_FIELD, storable
from .model_error import REASON_BY_STATUS, ModelError
from .providers import Provider

_DETAIL_LENGTH = 200
# LangChain and the SDK index into whatever the server sent, so a wrong shape surfaces as any of these.
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class CompatibleChat(ChatOpenAI):
    """`ChatOpenAI` that keeps reasoning, leaves tool arguments unparsed and follows a provider's quirks."""

    quirks: Provider

    def _get_request_payload(self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any) -> dict:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        payload[self.quirks.limit_parameter] = self.quirks.token_limit
        for message, sent in zip(convert_to_messages(input_), payload["messages"], strict=True):
            if not isinstance(message, AIMessage):
                continue
            extras = message.additional_kwargs
            if extras.get(REASONING) or self.quirks.needs_reasoning:
                sent[extras.get(REASONING_FIELD, REASONING)] = extras.get(REASONING, "")
            # Servers parse the history's arguments for their chat template, and fail on broken ones.
            for call in sent.get("tool_calls", [])[len(message.tool_calls) :]:
                call["function"]["arguments"] = "{}"
        payload["messages"] = storable(payload["messages"])
        return payload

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
        field = REASONING if delta.get(REASONING) else "reasoning"
        if piece and isinstance(reasoning := delta.get(field), str) and reasoning:
            piece.message.additional_kwargs[REASONING] = reasoning
            if field != REASONING:
                piece.message.additional_kwargs[REASONING_FIELD] = field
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

    def __init__(self, provider: Provider, base_url: str, model: str, key: str) -> None:
        self._key = key
        # Our own clients, as LangChain's default ones are shared by every event loop in the process.
        try:
            self._http = openai.DefaultAsyncHttpxClient()
        except (ImportError, ValueError, OSError):
            # A SOCKS proxy needs a package that is not installed by default.
            raise ModelError(
                "unreachable", "the proxy or certificate settings in the environment are unusable"
            ) from None
        with openai.DefaultHttpxClient() as unused:
            self._chat = CompatibleChat(
                quirks=provider,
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
                use_responses_api=False,
                output_version="v0",
            )

    async def pieces(
        self, messages: Sequence[BaseMessage], tools: Sequence[dict], *, stream: bool
    ) -> AsyncGenerator[AIMessageChunk, None]:
        """Make one request, with no time limit and no retry, and yield its answer as it arrives."""
        chat = self._chat.bind_tools(tools) if tools else self._chat
        config = RunnableConfig(tags=[*ensure_config().get("tags", []), NOSTREAM])
        try:
            if stream or self._chat.quirks.always_stream:
                async with aclosing(cast(AsyncGenerator, chat.astream(messages, config))) as pieces:
                    async for piece in pieces:
                        yield piece
            else:
                yield cast(AIMessageChunk, await chat.ainvoke(messages, config, stream=False))
        except (ModelError, openai.OpenAIError, *_MALFORMED) as error:
            failure = _failure(error)
            detail = failure.detail.replace(self._key, "***") if self._key else failure.detail
            detail = " ".join(storable(detail).split())[:_DETAIL_LENGTH]
            # No cause is chained: a server may quote the key, and tracebacks get logged.
            raise ModelError(failure.reason, detail, retry_after=failure.retry_after) from None

    def request(self, messages: Sequence[BaseMessage], tools: Sequence[dict]) -> dict[str, Any]:
        """What `pieces` sends, apart from whether to stream."""
        offered: dict[str, Any] = {"tools": list(tools)} if tools else {}
        payload = self._chat._get_request_payload(list(messages), **offered)
        return storable({name: value for name, value in payload.items() if name != "stream"})

    async def close(self) -> None:
        await self._http.aclose()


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
        return ModelError("garbled", error.message)
    return ModelError("garbled", "the answer was not a chat completion")


def _server_message(body: object) -> str:
    message = str((body.get("message") if isinstance(body, dict) else body) or "")
    return "" if message.lstrip().startswith("<") else message


def _seconds(header: str) -> float:
    return float(header) if header.replace(".", "", 1).isdecimal() else 0
