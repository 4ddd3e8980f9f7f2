"""One row for every tool call, whatever came of it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    Float,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    insert,
    select,
)

from ....storage.schema import metadata
from ..records import owner

audit = Table(
    "audit",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("trace_id", Text, nullable=False),
    Column("tool", Text, nullable=False),
    Column("version", Integer),
    Column("writes", Boolean, nullable=False),
    Column("arguments", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("size", Integer, nullable=False),
    Column("latency_ms", Float, nullable=False),
    Column("error", Text),
    Column("made_at", DateTime(timezone=True), nullable=False),
    Index("audit_by_user", "user_id", "id"),
)
_WRITE = insert(audit).inline()


@dataclass(frozen=True)
class AuditRow:
    user_id: str
    trace_id: str
    """Shared by all the calls of one turn."""
    tool: str
    version: int | None
    writes: bool
    """Whether the tool is one that writes, whatever came of this call."""
    arguments: str
    """A summary: long values are cut short."""
    status: str
    size: int
    """Of the result, in characters of JSON."""
    latency_ms: float
    error: str | None
    made_at: datetime


def write_audit(connection: Connection, row: AuditRow) -> None:
    connection.execute(_WRITE, vars(row))


def blank_audit(connection: Connection, before: datetime) -> None:
    """Older rows keep their facts but lose the user's words, so that what was deleted does not live on here."""
    worded = (audit.c.made_at < before) & (audit.c.arguments != "")
    connection.execute(audit.update().where(worded).values(arguments="", error=None))


def prune_audit(connection: Connection, before: datetime) -> None:
    connection.execute(audit.delete().where(audit.c.made_at < before))


def last_write_tried(connection: Connection, user_id: str, apart_from: str) -> tuple[str, str] | None:
    """The trace and the tool of the user's latest call to a writing tool, outside one trace."""
    tried = (audit.c.user_id == user_id) & audit.c.writes & (audit.c.trace_id != apart_from)
    latest = select(audit.c.trace_id, audit.c.tool).where(tried, audit.c.status != "replayed")
    row = connection.execute(latest.order_by(audit.c.id.desc()).limit(1)).first()
    return (row.trace_id, row.tool) if row else None


def read_audit(connection: Connection, user_id: str, limit: int = 100) -> list[AuditRow]:
    """The user's latest calls, oldest first."""
    columns = (column for column in audit.c if column.name != "id")
    latest = select(*columns).where(audit.c.user_id == user_id).order_by(audit.c.id.desc()).limit(limit)
    return [AuditRow(**row) for row in connection.execute(latest).mappings()][::-1]
