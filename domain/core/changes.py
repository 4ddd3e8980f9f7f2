"""The journal's tables and statements: before-images, and each user's own short numbers for rows, such as #41."""

from datetime import datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    FromClause,
    Identity,
    Index,
    Integer,
    Select,
    Table,
    Text,
    any_,
    bindparam,
    column,
    delete,
    func,
    literal,
    null,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, Insert, insert
from sqlalchemy.sql.dml import ReturningInsert

from ...storage.schema import metadata
from .records import owner, revisions

UNDO_WINDOW = timedelta(days=7)

UNDONE, REDONE = "undo/", "redo/"
"""Before a batch's name: what undoing it changed, which a redo reverts, and what redoing it changed."""

# One row for each row that a batch changed. A batch is what one "undo" reverts: a turn, a direct call or an import.
changes = Table(
    "changes",
    metadata,
    owner(),
    Column("batch", Text, primary_key=True),
    Column("table_name", Text, primary_key=True),
    Column("row_id", Integer, primary_key=True),
    Column("position", BigInteger, Identity(), nullable=False),
    Column("before", JSONB),  # Null where the batch added the row.
    Column("revision_after", BigInteger),  # Null where it deleted the row.
    Column("made_at", DateTime(timezone=True), nullable=False),
    Index("changes_latest", "user_id", "position"),
)


def made_by(*batches: str) -> ColumnElement[bool]:
    """The changes of these batches that stand, whether they were never undone or have been redone."""
    return changes.c.batch.in_([prefix + batch for batch in batches for prefix in ("", REDONE)])


def forget_old_changes(connection: Connection, now: datetime) -> None:
    """Drop the before-images that undo can no longer reach. What was deleted is then gone for good."""
    connection.execute(delete(changes).where(changes.c.made_at < now - UNDO_WINDOW))


@cache
def adding_one(table: Table, names: tuple[str, ...]) -> Select[Any]:
    """Numbers a row, adds it and notes it, in one round trip instead of three."""
    number = select(counting(table).cte("counted")).scalar_subquery()
    given = {name: bindparam(f"new_{name}", type_=table.c[name].type) for name in names}
    added = adding(table).values(user_id=bindparam("user"), id=number, **given).cte("added")
    return select(added).add_cte(_changes_of(table, added, None, added.c.revision).cte("noted"))


@cache
def adding(table: Table) -> ReturningInsert[Any]:
    return insert(table).values(revision=revisions.next_value()).returning(table)


@cache
def noting(table: Table, added: bool) -> Insert:
    """Where a batch changes a row twice, its first before-image and its last revision stand."""
    rows = (table.c.user_id == bindparam("user")) & (table.c.id == any_(bindparam("ids", type_=ARRAY(Integer))))
    before = None if added else func.to_jsonb(table.table_valued())
    noted = _changes_of(table, table, before, table.c.revision if added else bindparam("after", type_=BigInteger), rows)
    again = {"revision_after": noted.excluded.revision_after}
    return noted.on_conflict_do_update(constraint=changes.primary_key, set_=again)


def _changes_of(
    table: Table, rows: FromClause, before: ColumnElement[Any] | None, revision: ColumnElement[int], *where: Any
) -> Insert:
    values = {
        "user_id": rows.c.user_id,
        "batch": bindparam("in_batch", type_=Text),
        "table_name": literal(table.name),
        "row_id": rows.c.id,
        "made_at": bindparam("now", type_=DateTime(timezone=True)),
        "before": null() if before is None else before,
        "revision_after": revision,
    }
    return insert(changes).from_select(list(values), select(*values.values()).where(*where))


def before_images(table: Table, noted: ColumnElement[bool]) -> Select[Any]:
    # Postgres unpacks the image itself, so that an amount never passes through a float.
    columns = (column(each.name, each.type) for each in table.c)
    image = func.jsonb_to_record(changes.c.before).table_valued(*columns).render_derived(with_types=True)
    return select(image).select_from(changes.join(image, true())).where(noted, changes.c.before.is_not(None))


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
