"""The local reader: from a chat message to tool calls, with no model. `docs/internals/reader.md` describes it."""

from ...tool_call import ToolCall
from .message import is_inert, is_list, read_message, read_verdict
from .reading import Choice, Domain, Focus, Part, Question, Reading, Rows, Situation

__all__ = [
    "Choice",
    "Domain",
    "Focus",
    "Part",
    "Question",
    "Reading",
    "Rows",
    "Situation",
    "ToolCall",
    "is_inert",
    "is_list",
    "read_message",
    "read_verdict",
]
