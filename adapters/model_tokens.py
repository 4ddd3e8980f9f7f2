"""An estimate of tokens, for a call of which the provider reports none."""

import json
import math
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from .replay import thoughts_of

PICTURE_TOKENS = 1000


def tokens_in(text: str) -> int:
    """Four ASCII characters to a token, and a token for any other character."""
    plain = len(text.encode("ascii", errors="ignore"))
    return math.ceil(plain / 4) + len(text) - plain


def estimate_tokens(messages: Sequence[BaseMessage], tools: Sequence[dict[str, Any]] = ()) -> int:
    return sum(map(_message_tokens, messages)) + sum(map(_json_tokens, tools))


def _message_tokens(message: BaseMessage) -> int:
    pictures = sum(isinstance(part, dict) and part.get("type") == "image_url" for part in message.content)
    calls = [*message.tool_calls, *message.invalid_tool_calls] if isinstance(message, AIMessage) else []
    words = message.text + thoughts_of(message)
    return tokens_in(words) + pictures * PICTURE_TOKENS + sum(_json_tokens([c["name"], c["args"]]) for c in calls)


def _json_tokens(value: Any) -> int:
    return tokens_in(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
