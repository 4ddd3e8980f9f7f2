"""A chat's two queues: the messages to answer, and the replies to send. Each is served strictly in order.

Waits are timed by the database's clock, the only one that all processes share.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    Identity,
    Index,
    Integer,
    Row,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    exists,
    func,
    select,
    union,
)
from sqlalchemy.dialects.postgresql import JSON, insert

from ....storage.schema import metadata
from .bindings import binding_key, bindings

KEPT = timedelta(days=7)
MOST_WAITING = 200
LONGEST_BACKOFF = 60

messages = Table(
    "channel_messages",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    binding_key(),
    Column("key", Text, nullable=False),
    Column("content", JSON(none_as_null=True)),  # Null once it is answered: only its key is needed then.
    Column("arrivals", Integer, nullable=False, server_default="1"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("due_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("awaited_until", DateTime(timezone=True)),  # While a webhook waits to carry the reply, none is pushed.
    Column("carried", Text),  # What that webhook answered, for a redelivery.
    Column("created_at", DateTime(timezone=True), nullable=False),
    UniqueConstraint("binding_id", "key"),
    Index("channel_messages_waiting", "binding_id", "id", postgresql_where="content IS NOT NULL"),
)

# A row is deleted once it has been sent.
replies = Table(
    "channel_replies",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    binding_key(),
    Column("text", Text, nullable=False),
    Column("buttons", JSON, nullable=False),
    Column("proposes", Boolean, nullable=False),
    Column("reminder_uid", Uuid),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("due_at", DateTime(timezone=True), server_default=func.now()),  # Null until the person writes again.
    Column("created_at", DateTime(timezone=True), nullable=False),
    Index("channel_replies_waiting", "binding_id", "id"),
)

_UNANSWERED = messages.c.content.is_not(None)


@dataclass(frozen=True)
class Queues:
    connection: Connection
    binding_id: UUID

    def is_full(self) -> bool:
        waiting = select(func.count()).where(messages.c.binding_id == self.binding_id, _UNANSWERED)
        return self.connection.execute(waiting).scalar_one() >= MOST_WAITING

    def store(self, key: str, content: Any, now: datetime, awaited: timedelta | None = None) -> Row[Any]:
        """The message's row. For a redelivery it is the first one, with one more arrival."""
        until = func.now() + awaited if awaited else None
        row = {"binding_id": self.binding_id, "key": key, "content": content, "created_at": now, "awaited_until": until}
        again = {"arrivals": messages.c.arrivals + 1, "awaited_until": until}
        storing = insert(messages).values(row).on_conflict_do_update(index_elements=["binding_id", "key"], set_=again)
        return self.connection.execute(storing.returning(messages)).one()

    def begin_next(self) -> Row[Any] | None:
        """The oldest unanswered message, if it is due. The attempt counts from now, in case it kills the process."""
        oldest = select(func.min(messages.c.id)).where(messages.c.binding_id == self.binding_id, _UNANSWERED)
        due = messages.update().where(messages.c.id == oldest.scalar_subquery(), messages.c.due_at <= func.now())
        return self.connection.execute(due.values(attempts=messages.c.attempts + 1).returning(messages)).first()

    def message(self, id: int) -> Row[Any] | None:
        return self.connection.execute(select(messages).where(messages.c.id == id).with_for_update()).first()

    def change_message(self, id: int, **values: Any) -> None:
        self.connection.execute(messages.update().where(messages.c.id == id).values(**values))

    def finish(self, id: int) -> bool:
        """False if the message has been answered, or its chat unbound, meanwhile."""
        finishing = messages.update().where(messages.c.id == id, _UNANSWERED).values(content=None)
        return self.connection.execute(finishing).rowcount == 1

    def put_off_message(self, message: Row[Any], at_least: float = 0) -> None:
        self.change_message(message.id, due_at=_after_backoff(message.attempts - 1, at_least))

    def add_reply(self, parts: Sequence[str], buttons: list[Any], now: datetime, *, proposes: bool = False) -> None:
        """The buttons go under the last part."""
        for number, text in enumerate(parts, 1):
            row = {"text": text, "buttons": buttons if number == len(parts) else [], "proposes": proposes}
            self.connection.execute(insert(replies).values(binding_id=self.binding_id, created_at=now, **row))

    def keep_notification(self, parts: Sequence[str], reminder_uid: UUID, now: datetime) -> None:
        """Until the person writes again. It replaces the same reminder's last one, so that a nag cannot pile up."""
        about = {"binding_id": self.binding_id, "reminder_uid": reminder_uid}
        self.connection.execute(replies.delete().filter_by(**about))
        keeping = insert(replies).values(buttons=[], proposes=False, due_at=None, created_at=now, **about)
        self.connection.execute(keeping, [{"text": text} for text in parts])

    def unsent(self) -> Sequence[Row[Any]]:
        waiting = select(replies).where(replies.c.binding_id == self.binding_id).order_by(replies.c.id)
        return self.connection.execute(waiting).all()

    def next_reply(self) -> Row[Any] | None:
        oldest = select(func.min(replies.c.id)).where(replies.c.binding_id == self.binding_id).correlate(None)
        awaited = exists().where(messages.c.binding_id == self.binding_id, messages.c.awaited_until > func.now())
        due = select(replies).where(replies.c.id == oldest.scalar_subquery(), replies.c.due_at <= func.now(), ~awaited)
        return self.connection.execute(due).first()

    def remove_replies(self, ids: Collection[int]) -> None:
        self.connection.execute(replies.delete().where(replies.c.id.in_(ids)))

    def put_off_reply(self, reply: Row[Any], at_least: float) -> None:
        later = {"attempts": reply.attempts + 1, "due_at": _after_backoff(reply.attempts, at_least)}
        self.connection.execute(replies.update().where(replies.c.id == reply.id).values(later))

    def hold_replies(self) -> None:
        self.connection.execute(replies.update().filter_by(binding_id=self.binding_id).values(due_at=None))

    def release_replies(self) -> None:
        """After a moment, so that none overtakes a webhook's response."""
        soon = func.now() + timedelta(seconds=1)
        self.connection.execute(replies.update().filter_by(binding_id=self.binding_id).values(due_at=soon))


def chats_with_work(connection: Connection, channels: Collection[str]) -> Sequence[UUID]:
    """Those in which the head of a queue is due."""
    oldest_messages = select(func.min(messages.c.id)).where(_UNANSWERED).group_by(messages.c.binding_id)
    oldest_replies = select(func.min(replies.c.id)).group_by(replies.c.binding_id)
    due = (
        select(table.c.binding_id).where(table.c.id.in_(oldest.correlate(None)), table.c.due_at <= func.now())
        for table, oldest in ((messages, oldest_messages), (replies, oldest_replies))
    )
    chats = select(bindings.c.id).where(bindings.c.channel.in_(channels), bindings.c.id.in_(union(*due)))
    return connection.scalars(chats).all()


def prune_messages(connection: Connection, now: datetime) -> None:
    for table in (messages, replies):
        connection.execute(table.delete().where(table.c.created_at < now - KEPT))


def _after_backoff(failures: int, at_least: float) -> Any:
    return func.now() + timedelta(seconds=max(min(2 ** min(failures, 10), LONGEST_BACKOFF), min(at_least, 86_400)))
