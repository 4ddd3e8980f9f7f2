"""The secret in a user's calendar feed. Only its digest is kept, and neither undo nor an export reaches that."""

from datetime import datetime

from sqlalchemy import Column, Connection, DateTime, Table, Text, delete, insert, select

from ....storage.schema import metadata
from ...core.records import owner
from ...core.unit_of_work import UnitOfWork
from ...people.access.secrets import digest

feeds = Table(
    "calendar_feeds",
    metadata,
    owner(),
    Column("digest", Text, nullable=False, unique=True),
    Column("created_at", DateTime(timezone=True), nullable=False),
)


def digest_of(secret: str) -> str:
    return digest(secret).hex()


def open_feed(unit: UnitOfWork, hashed: str) -> None:
    """A user has one feed, so this ends the one before."""
    revoke_feed(unit)
    unit.connection.execute(insert(feeds).values(user_id=unit.user.id, digest=hashed, created_at=unit.moment))


def revoke_feed(unit: UnitOfWork) -> None:
    unit.connection.execute(delete(feeds).where(feeds.c.user_id == unit.user.id))


def feed_since(unit: UnitOfWork) -> datetime | None:
    return unit.connection.scalar(select(feeds.c.created_at).where(feeds.c.user_id == unit.user.id))


def feed_owner(connection: Connection, secret: str) -> str | None:
    return connection.scalar(select(feeds.c.user_id).where(feeds.c.digest == digest_of(secret)))
