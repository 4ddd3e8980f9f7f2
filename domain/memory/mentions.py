"""Which messages memory has dealt with, and which memories each of their turns put into the transcript."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Table, Uuid, any_, bindparam, func, select, text
from sqlalchemy.dialects.postgresql import ARRAY, insert

from ...storage.schema import metadata
from ..conversation.turns import turns
from ..core.records import owner
from ..core.unit_of_work import UnitOfWork
from .memory import Memory, memories

mentions = Table(
    "memory_mentions",
    metadata,
    Column("turn_id", BigInteger, ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    owner(primary_key=False),
    Column("processed", Boolean, nullable=False),  # False while the message waits to be learned from.
    Column("memory_uids", ARRAY(Uuid), nullable=False, server_default="{}"),
    Index("memory_mentions_waiting", "user_id", "turn_id", postgresql_where=text("NOT processed")),
)

_adding = insert(mentions).values(processed=True)
_MENTION = _adding.on_conflict_do_update(
    constraint=mentions.primary_key,
    set_={
        "memory_uids": mentions.c.memory_uids + _adding.excluded.memory_uids,
        "processed": mentions.c.processed | bindparam("now_processed"),
    },
)
_MESSAGE = select(turns.c.text).where(turns.c.id == bindparam("turn"))


def mention(unit: UnitOfWork, turn_id: int | None, named: Sequence[Memory], *, processed: bool = True) -> None:
    """`processed` is False for a look-up, after which the message may still have something to teach."""
    if turn_id is None:
        return
    row = {"turn_id": turn_id, "user_id": unit.user.id, "memory_uids": [each.uid for each in named]}
    unit.connection.execute(_MENTION, row | {"now_processed": processed})


def message_of(unit: UnitOfWork, turn_id: int | None) -> str:
    if turn_id is None:
        return ""
    return unit.connection.execute(_MESSAGE, {"turn": turn_id}).scalar_one()


def forgotten_turns(unit: UnitOfWork, thread_id: str, since: datetime) -> set[tuple[datetime, str]]:
    """The time and text of each turn that named a memory which is now gone. Undo brings both back."""
    held = select(func.count()).where(
        memories.c.user_id == unit.user.id, memories.c.uid == any_(mentions.c.memory_uids)
    )
    uid = func.unnest(mentions.c.memory_uids).column_valued("uid")
    named = select(func.count(uid.distinct())).correlate(mentions)
    query = select(turns.c.received_at, turns.c.text).join(mentions, mentions.c.turn_id == turns.c.id)
    lost = held.scalar_subquery() < named.scalar_subquery()
    found = unit.connection.execute(query.where(turns.c.thread_id == thread_id, turns.c.received_at >= since, lost))
    return {(row.received_at, row.text) for row in found}
