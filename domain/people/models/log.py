"""One row for every model call: what it cost, and for a week what was sent and answered."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    Date,
    DateTime,
    Float,
    Identity,
    Index,
    Integer,
    Select,
    Table,
    Text,
    cast,
    func,
    insert,
    update,
)
from sqlalchemy.dialects.postgresql import JSON

from ....storage.schema import metadata
from ...core.records import owner
from ...core.unit_of_work import UnitOfWork

# JSON, not JSONB, which would reorder the keys that the model saw.
model_calls = Table(
    "model_calls",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("trace_id", Text, nullable=False),
    Column("turn_id", BigInteger),  # No key: the tokens stay spent when the turn is deleted.
    Column("purpose", Text, nullable=False),
    Column("model", Text, nullable=False),
    Column("day", Date, nullable=False),  # The user's own date, so that a change of time zone renews no quota.
    Column("made_at", DateTime(timezone=True), nullable=False),
    Column("input_tokens", Integer, nullable=False),
    Column("output_tokens", Integer, nullable=False, server_default="0"),
    Column("estimated", Boolean, nullable=False, server_default="true"),
    Column("latency_ms", Float),  # Null until it ends.
    Column("error", Text),
    Column("request", JSON(none_as_null=True)),
    Column("answer", JSON(none_as_null=True)),
    Column("erased", Boolean, nullable=False, server_default="false"),
    Index("model_calls_by_day", "user_id", "day"),
    Index("model_calls_by_trace", "user_id", "trace_id"),
    Index("model_calls_unerased", "user_id", postgresql_where="NOT erased"),
)


@dataclass(frozen=True)
class Ending:
    input_tokens: int
    output_tokens: int
    estimated: bool
    """The provider reported no tokens."""
    latency_ms: float
    error: str | None


def begin_call(
    unit: UnitOfWork, trace_id: str, turn_id: int | None, purpose: str, model: str, input_tokens: int
) -> int:
    """The estimate counts at once, so that calls side by side see each other, and one that never ends is paid for."""
    call = {"trace_id": trace_id, "turn_id": turn_id, "purpose": purpose, "model": model, "input_tokens": input_tokens}
    adding = insert(model_calls).values(user_id=unit.user.id, day=unit.now.date(), made_at=unit.moment, **call)
    return unit.connection.execute(adding.returning(model_calls.c.id)).scalar_one()


def end_call(connection: Connection, call_id: int, ending: Ending, request: Any, answer: Any) -> None:
    this = update(model_calls).where(model_calls.c.id == call_id)
    connection.execute(this.values(asdict(ending)))
    # Its conversation may have been deleted while the model worked.
    connection.execute(this.where(~model_calls.c.erased).values(request=request, answer=answer))


def hide_in_calls(connection: Connection, user_id: str, turn_id: int, pattern: str, stand_in: str) -> None:
    """Replace what a regular expression matches in a turn's calls. It must match no quote and no backslash."""
    words = {
        name: cast(func.regexp_replace(cast(model_calls.c[name], Text), pattern, stand_in, "g"), JSON)
        for name in ("request", "answer")
    }
    these = (model_calls.c.user_id == user_id) & ~model_calls.c.erased & (model_calls.c.turn_id == turn_id)
    connection.execute(update(model_calls).where(these).values(words))


def erase_calls_about(connection: Connection, user_id: str, turn_ids: Select[Any]) -> None:
    """The words of these turns' calls, and of the user's calls outside any turn, since learning quotes turns."""
    about = model_calls.c.turn_id.in_(turn_ids) | model_calls.c.turn_id.is_(None)
    _erase(connection, (model_calls.c.user_id == user_id) & about)


def erase_old_calls(connection: Connection, before: datetime) -> None:
    """Older rows keep their figures but lose their words."""
    _erase(connection, model_calls.c.made_at < before)


def prune_calls(connection: Connection, before: datetime) -> None:
    connection.execute(model_calls.delete().where(model_calls.c.made_at < before))


def _erase(connection: Connection, where: ColumnElement[bool]) -> None:
    erasing = update(model_calls).where(~model_calls.c.erased, where)
    connection.execute(erasing.values(request=None, answer=None, erased=True))
