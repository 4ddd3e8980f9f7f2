"""Each user's own short numbers for their rows, such as #41."""

from functools import cache
from typing import Any

from sqlalchemy import Column, Connection, Integer, Table, Text, bindparam
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.sql.dml import ReturningInsert

from ..storage.schema import metadata
from .records import owner

counters = Table(
    "counters",
    metadata,
    owner(),
    Column("table_name", Text, primary_key=True),
    Column("last_id", Integer, nullable=False),
)


def reserve_ids(connection: Connection, user_id: str, table: Table, count: int) -> int:
    """The first of `count` new row numbers. A number is never given out again, even after its row is deleted."""
    counted = connection.execute(counting(table), {"user": user_id, "count": count})
    return counted.scalar_one() - count + 1


@cache
def counting(table: Table) -> ReturningInsert[Any]:
    counted = insert(counters).values(user_id=bindparam("user"), table_name=table.name, last_id=bindparam("count", 1))
    more = {"last_id": counters.c.last_id + counted.excluded.last_id}
    return counted.on_conflict_do_update(constraint=counters.primary_key, set_=more).returning(counters.c.last_id)
