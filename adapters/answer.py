"""Puts a model's answer together from its pieces, trusting none of them."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, InvalidToolCall, ToolCall, ToolCallChunk, UsageMetadata

from .model_error import ModelError

MAX_CHARACTERS = 64_000
LOOP_CHARACTERS = 600
REASONING = "reasoning_content"
REASONING_FIELD = "reasoning_field"
NOSTREAM = "nostream"
"""LangGraph's tag that keeps a model's own pieces out of the stream: the graph decides what reaches the user."""

CUT_SHORT = ("length", "content_filter", "insufficient_system_resource", "abort", "error", "sensitive", "network_error")
_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(f"({_OPEN}|{_CLOSE})")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Any) -> Any:
    """A JSON value without NULs and lone surrogates, which Postgres and UTF-8 refuse."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("", value)
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value


class VisibleText:
    """A model's text without its <think> blocks, whose tags may be split across pieces."""

    def __init__(self) -> None:
        self.text = ""
        self._held = ""
        self._thinking = False
        self._seen_tag = False

    def add(self, piece: str) -> str:
        """Take a piece, and return what it makes visible."""
        text = self._held + piece
        start = text.rfind("<")
        tail = text[start:] if start >= 0 else ""
        self._held = tail if any(tag != tail and tag.startswith(tail) for tag in (_OPEN, _CLOSE)) else ""
        shown = ""
        for part in _TAG.split(text.removesuffix(self._held)):
            if part == _CLOSE and not self._seen_tag:
                # Some chat templates put the opening tag in the prompt, so all before this was thought.
                self.text = shown = ""
            if part in (_OPEN, _CLOSE):
                self._thinking, self._seen_tag = part == _OPEN, True
            else:
                shown += self._show(part)
        return shown

    def finish(self) -> str:
        """Return the ending that was held back in case it began a tag."""
        held, self._held = self._held, ""
        return self._show(held)

    def _show(self, part: str) -> str:
        if self._thinking:
            return ""
        part = part if self.text else part.lstrip()
        self.text += part
        return part


@dataclass
class _Call:
    id: str
    name: str = ""
    arguments: str = ""


class Answer:
    """One attempt's answer. A plain response is a stream of one piece."""

    def __init__(self) -> None:
        self._visible = VisibleText()
        self.size = 0
        self.shown = False
        self._calls: list[_Call] = []
        self._open_calls: dict[int | None, _Call] = {}
        self._extras: dict[str, str] = {}
        self._metadata: dict[str, str] = {}
        self._usage: UsageMetadata | None = None

    def add(self, piece: AIMessageChunk) -> str:
        """Take a piece, and return the text it makes visible."""
        reasoning = piece.additional_kwargs.get(REASONING, "")
        calls = sum(len(call["name"] or "") + len(call["args"] or "") + 1 for call in piece.tool_call_chunks)
        # An empty piece counts too, so that a stream of nothing also ends.
        self.size += max(1, len(piece.text) + len(reasoning) + calls)
        if self.size > MAX_CHARACTERS:
            raise ModelError("garbled", f"the answer ran past {MAX_CHARACTERS} characters")
        if reasoning:
            self._extras[REASONING] = self._extras.get(REASONING, "") + reasoning
        if field := piece.additional_kwargs.get(REASONING_FIELD):
            self._extras[REASONING_FIELD] = field
        for call in piece.tool_call_chunks:
            self._add_call(call)
        for key in ("finish_reason", "model_name"):
            if value := piece.response_metadata.get(key):
                self._metadata[key] = str(value)
        # Servers that report usage on every piece report running totals.
        self._usage = piece.usage_metadata or self._usage
        text = self._visible.add(str(piece.text))
        if text and _goes_round(self._visible.text):
            raise ModelError("garbled", "the answer kept repeating itself")
        self.shown |= bool(text)
        return text

    def finish(self) -> str:
        """Return the last of the visible text."""
        return self._visible.finish()

    def message(self, taken_ids: set[str]) -> AIMessage:
        """The whole answer, with call ids that differ from each other and from `taken_ids`."""
        finish = self._metadata.get("finish_reason")
        if finish is None:
            raise ModelError("garbled", "the answer stopped midway" if self.size else "the answer was empty")
        cut_short = finish in CUT_SHORT
        if cut_short and not self._calls:  # Half a text would pass for a whole one.
            raise ModelError("garbled", f"the model stopped before the end ({finish[:40]})")
        valid: list[ToolCall] = []
        invalid: list[InvalidToolCall] = []
        taken = {"", *taken_ids}
        for call in self._calls:
            call_id = f"call_{uuid4().hex[:24]}" if call.id in taken else call.id
            taken.add(call_id)
            # A server may itself close the JSON of the call it cut, so that one is refused even if it parses.
            was_cut = cut_short and call is self._calls[-1]
            arguments = None if was_cut else _json_object(call.arguments.strip() or "{}")
            if call.name and arguments is not None:
                valid.append(ToolCall(type="tool_call", id=call_id, name=call.name, args=arguments))
                continue
            error = "The arguments are not a complete JSON object." if call.name else "The call names no tool."
            name = call.name or "unnamed"
            invalid.append(
                InvalidToolCall(type="invalid_tool_call", id=call_id, name=name, args=call.arguments, error=error)
            )
        return AIMessage(
            content=self._visible.text,
            tool_calls=valid,
            invalid_tool_calls=invalid,
            additional_kwargs=self._extras,
            response_metadata=self._metadata,
            usage_metadata=self._usage,
        )

    def _add_call(self, piece: ToolCallChunk) -> None:
        call = self._open_calls.get(piece["index"])
        if call is None or _starts_another(piece, call):
            call = self._open_calls[piece["index"]] = _Call(piece["id"] or "")
            self._calls.append(call)
        call.name = call.name or piece["name"] or ""
        call.arguments += piece["args"] or ""


def _goes_round(text: str) -> bool:
    """Whether it ends with one passage over and over, which a weak model keeps up until its token limit."""
    tail = text[-LOOP_CHARACTERS:]
    period = len(tail) - 40 - tail.rfind(tail[-40:], 0, len(tail) - 1)
    return len(tail) == LOOP_CHARACTERS and period <= LOOP_CHARACTERS // 4 and tail[period:] == tail[:-period]


def _starts_another(piece: ToolCallChunk, call: _Call) -> bool:
    """Some servers give every call the same index, and some repeat the name and id on every piece of one."""
    if not (piece["name"] and call.name):
        return False
    if piece["name"] != call.name or (piece["id"] and piece["id"] != call.id):
        return True
    return bool(piece["args"]) and _json_object(call.arguments) is not None


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        value = storable(json.loads(text, strict=False, parse_float=_finite, parse_constant=_finite))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number
