"""Every user's turns, tool calls, model calls and deliveries, the latest first.

An administrator sees everybody's figures, and only their own words and those that a user shares.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, Float, Select, Table, Text, case, cast, extract, func, select
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from ...conversation.conversations import conversations
from ...conversation.turns import NOT_FORGOTTEN, turns
from ...core.calls.audit import audit
from ...core.changes import UNDO_WINDOW
from ...schedule.delivery.destinations import destinations
from ...schedule.delivery.outbox import Status, deliveries
from ...schedule.inbox import Kind, occurrences
from ..models.log import model_calls

Logged = TypeVar("Logged", bound=BaseModel)

TURN_LATENCY = cast(1000 * extract("epoch", turns.c.ended_at - turns.c.began_at), Float)
_TURN_FAILED = func.coalesce(
    func.jsonb_path_exists(cast(turns.c.answer, JSONB), cast('$.cards[*] ? (@.status == "failed")', JSONPATH)), False
)


class Traced(BaseModel, frozen=True):
    id: int
    user_id: str
    trace_id: str
    made_at: datetime
    latency_ms: float | None = Field(description="Null while it is under way, and if its process died.")


class LoggedTurn(Traced, frozen=True):
    text: str | None = Field(
        description="Null if it is another user's and not shared, after 7 days, and once it is deleted or forgotten."
    )
    routes: list[str] | None
    failed: bool
    model_calls: int
    tokens: int


class LoggedToolCall(Traced, frozen=True):
    tool: str
    version: int | None
    status: str
    size: int


class LoggedModelCall(Traced, frozen=True):
    purpose: str
    model: str
    input_tokens: int
    output_tokens: int
    estimated: bool = Field(description="The provider reported no tokens.")
    error: str | None


class LoggedDelivery(BaseModel, frozen=True):
    id: int
    user_id: str
    service: str | None = Field(description="Null if the destination has been removed.")
    name: str | None
    kind: Kind | None = Field(description="Null for a test.")
    status: Status
    attempts: int
    error: str | None
    created_at: datetime
    at: datetime = Field(description="The next attempt while it is waiting, or else the last.")


def turns_for(reader: str, now: datetime) -> Select:
    """The reader sees the words of their own turns and of shared ones, for as long as the audit log keeps any."""
    is_readable = (turns.c.received_at >= now - UNDO_WINDOW) & (turns.c.id > conversations.c.deleted_through)
    is_readable &= NOT_FORGOTTEN & ((turns.c.user_id == reader) | turns.c.shared)
    return select(
        turns.c.id,
        turns.c.user_id,
        ("turn-" + cast(turns.c.id, Text)).label("trace_id"),
        turns.c.received_at.label("made_at"),
        TURN_LATENCY.label("latency_ms"),
        case((is_readable, turns.c.text)).label("text"),
        case((is_readable, turns.c.reply)).label("reply"),
        turns.c.answer["routes"].label("routes"),
        _TURN_FAILED.label("failed"),
        turns.c.model_calls,
        (turns.c.input_tokens + turns.c.output_tokens).label("tokens"),
    ).outerjoin(conversations, conversations.c.thread_id == turns.c.thread_id)


@dataclass(frozen=True)
class Logs:
    connection: Connection
    reader: str
    now: datetime
    limit: int
    before: int | None = None
    """The id of the last row that the reader has."""
    user_id: str | None = None
    failed: bool = False
    """Only what went wrong."""

    def turns(self) -> list[LoggedTurn]:
        return self._read(LoggedTurn, turns, turns_for(self.reader, self.now), _TURN_FAILED)

    def tool_calls(self, tool: str | None = None) -> list[LoggedToolCall]:
        query = select(audit).where(*([audit.c.tool == tool] if tool else []))
        return self._read(LoggedToolCall, audit, query, audit.c.status == "failed")

    def model_calls(self) -> list[LoggedModelCall]:
        query = select(*(model_calls.c[name] for name in LoggedModelCall.model_fields))
        return self._read(LoggedModelCall, model_calls, query, model_calls.c.error.is_not(None))

    def deliveries(self) -> list[LoggedDelivery]:
        """Without their words or addresses."""
        to = (destinations.c.user_id == deliveries.c.user_id) & (destinations.c.uid == deliveries.c.destination_uid)
        of = (occurrences.c.user_id == deliveries.c.user_id) & (occurrences.c.id == deliveries.c.notification_id)
        query = select(deliveries, destinations.c.service, destinations.c.name, occurrences.c.kind)
        query = query.select_from(deliveries.outerjoin(destinations, to).outerjoin(occurrences, of))
        return self._read(LoggedDelivery, deliveries, query, deliveries.c.error.is_not(None))

    def _read(self, kind: type[Logged], table: Table, query: Select, failed: ColumnElement[bool]) -> list[Logged]:
        if self.before is not None:
            query = query.where(table.c.id < self.before)
        if self.user_id:
            query = query.where(table.c.user_id == self.user_id)
        if self.failed:
            query = query.where(failed)
        rows = self.connection.execute(query.order_by(table.c.id.desc()).limit(self.limit))
        return [kind(**row) for row in rows.mappings()]
