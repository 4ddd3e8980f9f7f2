"""What came of a tool call."""

import json
from typing import Any, Literal

from pydantic import BaseModel

from ...language.reader.reading import Question, Rows
from ...tool_call import ToolCall, also_stored_as
from .declaration import USUAL_ROOM
from .receipts import ChangedRow
from .views import Table

MAX_ITEMS = 20
MAX_CHANGED = 100

Status = Literal["done", "held", "proposed", "question", "failed"]
"""A held call was tried out and rolled back; it is applied or proposed once the turn's other calls are known."""


class Outcome(BaseModel, frozen=True):
    tool_call: ToolCall = also_stored_as("tool_call", "order")
    status: Status
    data: Any = None
    """The tool's result, as JSON values."""
    text: str = ""
    """What to tell the user: a receipt, a list, a preview, a question or a refusal. Empty if a read has none."""
    wrote: bool = False
    change_id: str | None = None
    """What `undo_change` takes, if rows were changed. All the calls of a turn share one."""
    changed: list[str] = []
    """This call's rows in that change, such as "entries/41". Empty if there are more than MAX_CHANGED."""
    rows: list[ChangedRow] = []
    """The same rows, each with what was done to it."""
    table: Table | None = None
    footnote: str = ""
    card: dict[str, Any] | None = None
    touched: Rows | None = None
    shown: Rows | None = None
    next_thread: str | None = None
    question: Question | None = None
    proposal_id: str | None = None
    code: str = ""
    """The kind of failure, for programs: the key of its wording."""
    advice: str = ""
    """What a model should do about a failure."""
    room: int = USUAL_ROOM
    untrusted: bool = False
    missed: bool = False
    links: list[str] = []

    @property
    def ok(self) -> bool:
        return self.status == "done"

    @property
    def error(self) -> str | None:
        return None if self.ok else self.text

    def truncated(self) -> "Outcome":
        return self.model_copy(update={"data": truncated(self.data, self.room)})

    def for_model(self) -> str:
        """The content of the tool message that answers a model's call."""
        if self.status == "failed":
            return as_json({"error": self.text, "next": self.advice})
        return as_json({"status": "accepted" if self.status == "held" else self.status, "result": self.data})


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def truncated(value: Any, room: int = USUAL_ROOM) -> Any:
    """A JSON value with its long lists and texts cut short, each with its full length."""
    if isinstance(value, list):
        first = [truncated(item, room) for item in value[:MAX_ITEMS]]
        return {"first": first, "total": len(value)} if len(value) > MAX_ITEMS else first
    if isinstance(value, dict):
        return {key: truncated(item, room) for key, item in value.items()}
    if isinstance(value, str) and len(value) > room:
        return f"{value[:room]}… ({len(value)} characters in all)"
    return value
