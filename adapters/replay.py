"""What a model's message holds besides its text and calls, and how it goes back in the next request.

All of it is JSON in the message's `additional_kwargs`, so a stored step can keep it unread.
"""

import json
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages

REASONING_FIELDS = ("reasoning_content", "reasoning")
DETAILS = "reasoning_details"
MESSAGE_FIELDS = (*REASONING_FIELDS, DETAILS, "extra_content")
"""Those of a chat completion's message that go back. Servers add others, which they do not all take as input."""
CALL_FIELDS = "call_fields"
"""Each call's id with its provider's own fields, such as Gemini's signature, in the order of the calls."""
WHOLE_CONTENT = "whole_content"
"""The content as it came, where that was more than the visible text: with its <think> block, or as content blocks."""

_CALL_BLOCKS = ("function_call", "tool_use", "tool_call")


def thoughts_of(message: BaseMessage) -> str:
    found = (message.additional_kwargs.get(field) for field in REASONING_FIELDS)
    return next((each for each in found if each and isinstance(each, str)), "")


def as_it_came(message: BaseMessage) -> BaseMessage:
    """A message for a LangChain model, with its own content back in place."""
    if not isinstance(message, AIMessage):
        return message
    ids = {call["id"] for call in (*message.tool_calls, *message.invalid_tool_calls)}
    if not (ids or message.text.strip()):
        return AIMessage("…")  # Kimi and Anthropic refuse an empty message.
    extras = {name: value for name, value in message.additional_kwargs.items() if name != CALL_FIELDS}
    content = extras.pop(WHOLE_CONTENT, message.content)
    if isinstance(content, list):  # A call that was dropped has no result, so its block must go too.
        content = [block for block in content if _call_id(block) in {*ids, None}]
    return message.model_copy(update={"content": content, "additional_kwargs": extras})


def as_chat_completion(message: BaseMessage) -> dict[str, Any]:
    """A message in the form of Chat Completions, with the fields that LangChain would leave out."""
    if not isinstance(message, AIMessage):
        return convert_to_openai_messages(message)
    whole = as_it_came(message)
    sent = {"role": "assistant", "content": str(whole.text) or None}
    sent |= {name: value for name, value in whole.additional_kwargs.items() if name in MESSAGE_FIELDS}
    # Servers parse the history's arguments for their chat template, and fail on broken ones.
    arguments = [(call, call["args"]) for call in message.tool_calls] + [(c, {}) for c in message.invalid_tool_calls]
    functions = {
        call["id"]: {"name": call["name"], "arguments": json.dumps(args, ensure_ascii=False)}
        for call, args in arguments
    }
    kept = {fields["id"]: fields for fields in message.additional_kwargs.get(CALL_FIELDS, ())}
    calls = [
        {**kept.get(call_id, {}), "id": call_id, "type": "function", "function": functions[call_id]}
        for call_id in kept | functions
        if call_id in functions
    ]
    return sent | ({"tool_calls": calls} if calls else {})


def _call_id(block: str | dict[str, Any]) -> str | None:
    if isinstance(block, dict) and block.get("type") in _CALL_BLOCKS:
        return block.get("call_id") or block.get("id")
    return None
