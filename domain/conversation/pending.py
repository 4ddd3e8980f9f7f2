"""Messages that were offered or kept as unread, until they are settled or dismissed."""

from datetime import datetime

from sqlalchemy import BigInteger, Column, Connection, ForeignKey, Index, Select, Table, delete, select, update
from sqlalchemy.dialects.postgresql import JSON, insert

from ...language.reader.reading import Pending
from ...storage.schema import metadata
from ..core.records import owner
from ..core.unit_of_work import UnitOfWork
from .conversations import conversations
from .turns import NOT_FORGOTTEN, turns

MAX_LISTED = 50

pending_messages = Table(
    "pending_messages",
    metadata,
    Column("turn_id", BigInteger, ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    owner(primary_key=False),
    Column("message", JSON, nullable=False),  # Not JSONB, which would reorder its readings.
    Column("settled_by", BigInteger),  # The turn that settled it, which finds so again if it is retried.
    Index("pending_messages_by_user", "user_id", "turn_id"),
)
_OPEN = pending_messages.c.settled_by.is_(None)


def keep_pending(connection: Connection, user_id: str, pending: Pending) -> None:
    row = {"turn_id": pending.id, "user_id": user_id, "message": pending.model_dump(mode="json")}
    connection.execute(insert(pending_messages).values(row).on_conflict_do_nothing())


def open_pending(unit: UnitOfWork, *ids: int, limit: int | None = MAX_LISTED) -> list[Pending]:
    """The latest first: these, or else any. Those of a deleted conversation are gone with it."""
    its_conversation = (conversations.c.thread_id == turns.c.thread_id) & (turns.c.id > conversations.c.deleted_through)
    query = select(pending_messages.c.message).join(turns).join(conversations, its_conversation)
    query = query.where(NOT_FORGOTTEN | turns.c.forgets)
    query = query.where(pending_messages.c.user_id == unit.user.id, _OPEN, *([turns.c.id.in_(ids)] if ids else []))
    return [Pending(**each) for each in unit.connection.scalars(query.order_by(turns.c.id.desc()).limit(limit))]


def settle_pending(connection: Connection, user_id: str, pending_id: int, turn_id: int) -> bool:
    """False if another turn has settled it: of two taps, only one takes effect."""
    this = (pending_messages.c.user_id == user_id) & (pending_messages.c.turn_id == pending_id)
    settling = update(pending_messages).where(this, _OPEN | (pending_messages.c.settled_by == turn_id))
    return connection.execute(settling.values(settled_by=turn_id)).rowcount == 1


def still_pending() -> Select[int]:
    """The turns whose proposals must outlive their usual time."""
    return select(pending_messages.c.turn_id).where(_OPEN)


def forget_settled(connection: Connection, before: datetime) -> None:
    old = select(turns.c.id).where(turns.c.received_at < before)
    connection.execute(delete(pending_messages).where(pending_messages.c.settled_by.in_(old)))
