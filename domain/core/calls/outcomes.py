"""The outcome of each keyed write. It is stored in the write's own transaction, so a retry finds both or neither."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    DateTime,
    ForeignKey,
    Table,
    Text,
    bindparam,
    delete,
    exists,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import JSON, insert

from ....storage.schema import metadata
from ...conversation.turns import turns
from ..records import owner

outcomes = Table(
    "outcomes",
    metadata,
    owner(),
    Column("key", Text, primary_key=True),
    Column("turn_id", BigInteger, ForeignKey("turns.id", ondelete="CASCADE"), index=True),
    Column("outcome", JSON, nullable=False),  # Not JSONB, so that a replay has its keys in the same order.
    Column("made_at", DateTime(timezone=True), nullable=False),
)

_THIS = (outcomes.c.user_id == bindparam("user")) & (outcomes.c.key == bindparam("wanted"))
_KEEP = insert(outcomes).on_conflict_do_nothing()
KEPT = select(outcomes.c.outcome).where(_THIS)


def keep_outcome(
    connection: Connection, user_id: str, key: str, turn_id: int | None, outcome: Mapping[str, Any], now: datetime
) -> None:
    row = {"user_id": user_id, "key": key, "turn_id": turn_id, "outcome": outcome, "made_at": now}
    connection.execute(_KEEP, row)


def replace_outcome(connection: Connection, user_id: str, key: str, outcome: Mapping[str, Any]) -> None:
    connection.execute(update(outcomes).where(_THIS), {"user": user_id, "wanted": key, "outcome": outcome})


def kept_outcome(connection: Connection, user_id: str, key: str) -> dict[str, Any] | None:
    return connection.scalar(KEPT, {"user": user_id, "wanted": key})


def outcomes_of_turn(connection: Connection, user_id: str, turn_id: int) -> list[dict[str, Any]]:
    of_turn = select(outcomes.c.outcome).where(outcomes.c.user_id == user_id, outcomes.c.turn_id == turn_id)
    return list(connection.scalars(of_turn.order_by(outcomes.c.key)))


def forget_outcomes(connection: Connection, before: datetime) -> None:
    """But for those of a turn that was never answered, which a retry at any time must find."""
    unanswered = exists().where(turns.c.id == outcomes.c.turn_id, turns.c.reply.is_(None))
    connection.execute(delete(outcomes).where(outcomes.c.made_at < before, ~unanswered))
