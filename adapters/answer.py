"""Puts a model's answer together from its pieces, trusting none of them."""

import json
import math
import re
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, InvalidToolCall, ToolCall, ToolCallChunk, UsageMetadata

from .model_error import ModelError
from .replay import CALL_FIELDS, DETAILS, WHOLE_CONTENT

MAX_CHARACTERS = 64_000
"""Of an answer's visible text and calls."""
MAX_WITH_THOUGHTS = 500_000
LOOP_CHARACTERS = 600
EXTRAS = "extras"
"""The key under which a piece lists what it holds besides text and calls. In a list, LangChain merges none of it."""
NOSTREAM = "nostream"
"""LangGraph's tag that keeps a model's own pieces out of the stream: the graph decides what reaches the user."""

AT_LIMIT = re.compile(r"length|max_\w*tokens", re.IGNORECASE)
CUT_SHORT = re.compile(
    f"{AT_LIMIT.pattern}|filter|sensitive|safety|refusal|recitation|exceed|insufficient|incomplete|abort|error|fail",
    re.IGNORECASE,
)
"""Finds the reasons for ending that leave an answer unfinished. Each provider has its own names for them."""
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
    fields: dict[str, Any] = field(default_factory=dict)


class Answer:
    """One attempt's answer. A plain response is a stream of one piece."""

    def __init__(self) -> None:
        self._visible = VisibleText()
        self.size = 0
        self.shown = False
        self._calls: list[_Call] = []
        self._open_calls: dict[int | None, _Call] = {}
        self._content = ""
        self._extras: dict[str, Any] = {}
        self._metadata: dict[str, str] = {}
        self._usage: UsageMetadata | None = None

    def add(self, piece: AIMessageChunk) -> str:
        """Take a piece, and return the text it makes visible."""
        extras = dict(*piece.additional_kwargs.get(EXTRAS, ()))
        # An empty piece counts too, so that a stream of nothing also ends.
        self.size += max(1, len(piece.text) + _size(extras) + _size(piece.tool_call_chunks))
        call_fields = extras.pop(CALL_FIELDS, None) or [{}] * len(piece.tool_call_chunks)
        for call, fields in zip(piece.tool_call_chunks, call_fields, strict=True):
            self._add_call(call, fields)
        for name, value in extras.items():
            self._keep(name, value)
        self._content += piece.text
        for key in ("finish_reason", "model_name"):
            if value := piece.response_metadata.get(key):
                self._metadata[key] = str(value)
        # Servers that report usage on every piece report running totals.
        self._usage = piece.usage_metadata or self._usage
        text = self._visible.add(str(piece.text))
        written = len(self._visible.text) + sum(len(call.name) + len(call.arguments) + 1 for call in self._calls)
        if written > MAX_CHARACTERS or self.size > MAX_WITH_THOUGHTS:
            raise ModelError("garbled", "the answer ran to too many characters")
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
        cut_short = CUT_SHORT.search(finish)
        if cut_short and not self._calls:  # Half a text would pass for a whole one.
            reason = "at_limit" if AT_LIMIT.search(finish) else "garbled"
            raise ModelError(reason, f"the model stopped before the end ({finish[:40]})", usage=self._usage)
        valid: list[ToolCall] = []
        invalid: list[InvalidToolCall] = []
        taken = {"", *taken_ids}
        for call in self._calls:
            call.id = call_id = f"call_{uuid4().hex[:24]}" if call.id in taken else call.id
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
        if any(call.fields for call in self._calls):
            self._extras[CALL_FIELDS] = [call.fields | {"id": call.id} for call in self._calls]
        if _CLOSE in self._content:
            self._extras.setdefault(WHOLE_CONTENT, self._content)
        return AIMessage(
            content=self._visible.text,
            tool_calls=valid,
            invalid_tool_calls=invalid,
            additional_kwargs=self._extras,
            response_metadata=self._metadata,
            usage_metadata=self._usage,
        )

    def _add_call(self, piece: ToolCallChunk, fields: dict[str, Any]) -> None:
        call = self._open_calls.get(piece["index"])
        if call is None or _starts_another(piece, call):
            call = self._open_calls[piece["index"]] = _Call(piece["id"] or "")
            self._calls.append(call)
        call.name = call.name or piece["name"] or ""
        call.arguments += piece["args"] or ""
        call.fields |= fields

    def _keep(self, name: str, value: Any) -> None:
        kept = self._extras.get(name)
        if isinstance(value, str) and isinstance(kept, str):
            value = kept + value
        elif name == DETAILS and isinstance(value, list) and isinstance(kept, list):
            value = _joined_details(kept, value)
        self._extras[name] = value


def _size(value: Any) -> int:
    """The characters in a JSON value's strings."""
    if isinstance(value, dict | list):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else 0


def _joined_details(details: list[Any], pieces: list[Any]) -> list[Any]:
    """OpenRouter streams a thought in pieces, and its signature holds only for the whole."""
    for piece in pieces:
        last = details[-1] if details else None
        if not (isinstance(last, dict) and isinstance(piece, dict) and _goes_on(last, piece)):
            details.append(piece)
            continue
        words = {key: f"{last[key]}{piece.get(key) or ''}" for key in ("text", "summary") if last.get(key)}
        details[-1] = last | {key: value for key, value in piece.items() if value} | words
    return details


def _goes_on(last: dict[str, Any], piece: dict[str, Any]) -> bool:
    is_same = all(last.get(key) == piece.get(key) for key in ("type", "index"))
    return is_same and last.get("type") in ("reasoning.text", "reasoning.summary") and not last.get("signature")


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
