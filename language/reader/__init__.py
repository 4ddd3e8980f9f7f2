"""The local reader: from a chat message to tool calls, with no model. `docs/reader.md` describes it."""

from .message import is_inert, is_list, read_message, read_verdict
from .reading import Choice, Domain, Focus, Intent, Part, Question, Reading, Rows, Situation

__all__ = [
    "Choice",
    "Domain",
    "Focus",
    "Intent",
    "Part",
    "Question",
    "Reading",
    "Rows",
    "Situation",
    "is_inert",
    "is_list",
    "read_message",
    "read_verdict",
]
