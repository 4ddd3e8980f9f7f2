"""All that one request did: its turn if it is one, its model calls and its tool calls."""

import re
from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from ...conversation.turns import turns
from ...core.calls.audit import audit
from ...core.refusals import Refusal
from ..models.log import model_calls
from .logs import LoggedModelCall, LoggedToolCall, LoggedTurn, turns_for

MOST_CALLS = 500
OF_ADMIN = "admin-"
"""How the trace of an administrator's act begins."""

_NO_PROMPT = {"request": None, "answer": None, "erased": True}
_NO_ARGUMENTS = {"arguments": "", "error": None}
_OF_TURN = re.compile(r"turn-([0-9]{1,18})")


class TracedTurn(LoggedTurn, frozen=True):
    reply: str | None


class TracedToolCall(LoggedToolCall, frozen=True):
    arguments: str = Field(description="A summary. Empty if it is another user's, and once the words are erased.")
    error: str | None


class TracedModelCall(LoggedModelCall, frozen=True):
    request: dict[str, Any] | None = Field(description="The JSON that the model's server was sent.")
    answer: dict[str, Any] | None
    erased: bool


class Trace(BaseModel, frozen=True):
    turn: TracedTurn | None
    model_calls: list[TracedModelCall]
    tool_calls: list[TracedToolCall]


def read_trace(connection: Connection, reader: str, user_id: str, trace_id: str, now: datetime) -> Trace:
    turn = None
    if number := _OF_TURN.fullmatch(trace_id):
        this = (turns.c.user_id == user_id) & (turns.c.id == int(number[1]))
        row = connection.execute(turns_for(reader, now).where(this)).mappings().first()
        turn = TracedTurn(**row) if row else None
    asked, called = (
        connection.execute(
            select(log).where(log.c.user_id == user_id, log.c.trace_id == trace_id).order_by(log.c.id).limit(MOST_CALLS)
        )
        .mappings()
        .all()
        for log in (model_calls, audit)
    )
    if not (turn or asked or called):
        raise Refusal("trace.no_such_id", id=trace_id)
    # The audit log keeps a deleted conversation's words for a week, and a turn can go on after deleting its own.
    is_erased = bool(number) and (turn is None or turn.text is None)
    # What an administrator did as one is every administrator's business.
    is_hidden = is_erased or (user_id != reader and not trace_id.startswith(OF_ADMIN))
    # Of a shared turn the prompts stay hidden, since they quote other turns and memories.
    has_arguments = not is_hidden or (turn is not None and not is_erased)
    return Trace(
        turn=turn,
        model_calls=[TracedModelCall(**dict(row) | (_NO_PROMPT if is_hidden else {})) for row in asked],
        tool_calls=[TracedToolCall(**dict(row) | ({} if has_arguments else _NO_ARGUMENTS)) for row in called],
    )
