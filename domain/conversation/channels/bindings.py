"""A binding says whose a private chat is. It is a way in, like a session, so it is neither undone nor exported."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from pydantic import BaseModel
from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    select,
)
from sqlalchemy.dialects.postgresql import insert

from ....language.wording import Localizer
from ....storage.announcements import announce
from ....storage.schema import metadata
from ...core.records import owner
from ...core.refusals import Refusal
from ...core.text import made_storable
from ...core.unit_of_work import UnitOfWork

MOST_BINDINGS = 10

bindings = Table(
    "bindings",
    metadata,
    Column("id", Uuid, primary_key=True),
    owner(primary_key=False),
    Column("channel", Text, nullable=False),
    Column("identity", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("thread_id", Text, nullable=False),
    Column("all_reminders", Boolean, nullable=False, server_default="false"),
    Column("trouble", Text),
    Column("grants", Integer, nullable=False, server_default="0"),
    Column("created_at", DateTime(timezone=True), nullable=False),
    UniqueConstraint("channel", "identity"),
)


def binding_key() -> Column[UUID]:
    return Column("binding_id", Uuid, ForeignKey("bindings.id", ondelete="CASCADE"), nullable=False)


class Binding(BaseModel, frozen=True):
    id: UUID
    user_id: str
    channel: str
    identity: str
    """The platform's id for the person."""
    name: str
    thread_id: str
    all_reminders: bool
    """Otherwise only those that were set in this chat come here."""
    trouble: str | None
    """Why the latest reply was not sent."""
    grants: int
    """How many more messages the person has agreed to, on a platform that asks for each."""
    created_at: datetime

    def label(self, voice: Localizer) -> str:
        return f"{voice.say(f'channel.names.{self.channel}')} · {self.name or self.identity}"


def bind(connection: Connection, user_id: str, channel: str, identity: str, name: str, now: datetime) -> None:
    """A chat that is somebody's already stays theirs."""
    chat = {"channel": channel, "identity": identity, "name": made_storable(name[:60])}
    adding = insert(bindings).values(id=uuid4(), user_id=user_id, thread_id=str(uuid4()), created_at=now, **chat)
    connection.execute(adding.on_conflict_do_nothing())
    announce(connection, user_id, bindings.name)


def binding_of(connection: Connection, channel: str, identity: str) -> Binding | None:
    return next(iter(_found(connection, bindings.c.channel == channel, bindings.c.identity == identity)), None)


def find_binding(connection: Connection, id: UUID) -> Binding | None:
    return next(iter(_found(connection, bindings.c.id == id)), None)


def change_binding(connection: Connection, id: UUID, **values: Any) -> None:
    connection.execute(bindings.update().where(bindings.c.id == id).values(**values))


@dataclass(frozen=True)
class Bindings:
    unit: UnitOfWork

    def listed(self) -> list[Binding]:
        return _found(self.unit.connection, bindings.c.user_id == self.unit.user.id)

    def own(self, id: UUID) -> Binding:
        if found := next((each for each in self.listed() if each.id == id), None):
            return found
        raise Refusal("channel.no_such_id")

    def unbind(self, id: UUID) -> None:
        """What was waiting to be read or sent there goes too. The conversation stays."""
        self.unit.connection.execute(bindings.delete().where(bindings.c.id == self.own(id).id))
        announce(self.unit.connection, self.unit.user.id, bindings.name)


def _found(connection: Connection, *where: ColumnElement[bool]) -> list[Binding]:
    query = select(bindings).where(*where).order_by(bindings.c.created_at, bindings.c.channel, bindings.c.id)
    return [Binding(**row) for row in connection.execute(query).mappings()]
