"""Values that belong to no user and that every process reads, each under a name."""

from typing import Any

from sqlalchemy import Column, Connection, Table, Text, delete, select
from sqlalchemy.dialects.postgresql import JSONB, insert

from ...storage.schema import metadata

shared_settings = Table(
    "shared_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSONB, nullable=False),
)


def read_shared(connection: Connection, name: str) -> Any:
    """None if it is not set."""
    return connection.scalar(select(shared_settings.c.value).where(shared_settings.c.name == name))


def write_shared(connection: Connection, name: str, value: Any) -> None:
    """None unsets it."""
    if value is None:
        connection.execute(delete(shared_settings).where(shared_settings.c.name == name))
        return
    writing = insert(shared_settings).values(name=name, value=value)
    connection.execute(writing.on_conflict_do_update(index_elements=["name"], set_={"value": writing.excluded.value}))


def settle_shared(connection: Connection, name: str, value: Any) -> Any:
    """Set it unless it is set, and return what stands. Processes that race get the same."""
    connection.execute(insert(shared_settings).values(name=name, value=value).on_conflict_do_nothing())
    return read_shared(connection, name)
