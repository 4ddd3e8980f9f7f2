"""Every write to a user's rows goes through the journal, which keeps the before-image that undo restores."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Integer, Table, any_, bindparam, delete, func, literal, select, update
from sqlalchemy.dialects.postgresql import ARRAY, insert

from .changes import (
    REDONE,
    UNDO_WINDOW,
    UNDONE,
    adding,
    adding_one,
    before_images,
    changes,
    made_by,
    noting,
    reserve_ids,
)
from .records import Record, revisions
from .refusals import Refusal

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Change:
    before: Record | None
    after: Record | None
    undone: bool = False
    """An undo made this change, or a redo, which undoes an undo."""
    redone: bool = False
    side_effect: bool = False
    """It follows from another change, so it is undone with that one but is no reason to ask first."""

    @classmethod
    def between(cls, before: Record | None, after: Record | None, **origin: bool) -> "Change":
        """The change as the user sees it, to whom a row that is marked as deleted is gone."""
        if before and after and before.is_deleted != after.is_deleted:
            return cls(None, after, **origin) if before.is_deleted else cls(before, None, **origin)
        return cls(before, after, **origin)

    @property
    def record(self) -> Record:
        record = self.after or self.before
        assert record
        return record


@dataclass(frozen=True)
class NotedBatch:
    """What a batch in the journal did."""

    name: str
    made_at: datetime
    added: bool
    edited: bool
    deleted: bool
    """Not if it only replaced a row that the user cannot point at, such as a learned wording."""

    @property
    def is_undo(self) -> bool:
        return self.name.startswith(UNDONE)

    @property
    def is_redo(self) -> bool:
        return self.name.startswith(REDONE)


class Journal:
    def __init__(self, connection: Connection, user_id: str, batch: str, now: datetime) -> None:
        self._connection = connection
        self._user_id = user_id
        self._batch = batch
        self._now = now
        self.changes: list[Change] = []

    def add(self, kind: type[R], rows: Sequence[Mapping[str, Any]]) -> list[R]:
        if len(rows) != 1:
            return self._add_in_steps(kind, rows)
        row = {"created_at": self._now, **rows[0]}
        values = {f"new_{name}": value for name, value in row.items()}
        values |= {"user": self._user_id, "in_batch": self._batch, "now": self._now}
        added = self._records(kind, adding_one(kind.table, tuple(row)), [values])
        self.changes.append(Change(None, added[0]))
        return added

    def _add_in_steps(self, kind: type[R], rows: Sequence[Mapping[str, Any]]) -> list[R]:
        if not rows:
            return []
        table, first = kind.table, reserve_ids(self._connection, self._user_id, kind.table, len(rows))
        numbered = [
            {"created_at": self._now, **row, "user_id": self._user_id, "id": n} for n, row in enumerate(rows, first)
        ]
        added = sorted(self._records(kind, adding(table), numbered), key=lambda record: record.id)
        self._note(table, [record.id for record in added], added=True)
        self.changes += [Change(None, record) for record in added]
        return added

    def change(self, record: R, **values: Any) -> R:
        return self.change_all([record], **values)[0]

    def change_all(self, records: Sequence[R], **values: Any) -> list[R]:
        """Give many rows the same values, in three statements."""
        if not records:
            return []
        table, ids = records[0].table, [record.id for record in records]
        revision = self._connection.execute(select(revisions.next_value())).scalar_one()
        self._note(table, ids, revision=revision)
        statement = update(table).where(self._rows(table, ids)).values(revision=revision, **values)
        changed = {each.id: each for each in self._records(type(records[0]), statement.returning(table))}
        self.changes += [Change.between(record, changed[record.id]) for record in records]
        return [changed[number] for number in ids]

    def change_each(self, edits: Sequence[tuple[R, Mapping[str, Any]]]) -> list[R]:
        """`change` for rows of one kind, in a few round trips however many they are. Values must be plain ones."""
        if len(edits) < 2:
            return [self.change(record, **values) for record, values in edits]
        kind, ids = type(edits[0][0]), [record.id for record, _ in edits]
        table, revision = kind.table, self._connection.execute(select(revisions.next_value())).scalar_one()
        self._note(table, ids, revision=revision)
        by_columns: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)
        for record, values in edits:
            new = {name: value for name, value in values.items() if value != getattr(record, name)}
            by_columns[tuple(new)].append(new | {"number": record.id, "revision": revision})
        this = (table.c.user_id == self._user_id) & (table.c.id == bindparam("number"))
        for rows in by_columns.values():
            self._connection.execute(update(table).where(this), rows)
        changed = {each.id: each for each in self._records(kind, select(table).where(self._rows(table, ids)))}
        self.changes += [Change.between(record, changed[record.id]) for record, _ in edits]
        return [changed[number] for number in ids]

    def remove(self, records: Sequence[Record]) -> None:
        table, ids = records[0].table, [record.id for record in records]
        self._note(table, ids)
        self._connection.execute(delete(table).where(self._rows(table, ids)))
        self.changes += [Change(record, None) for record in records]

    @contextmanager
    def side_effects(self) -> Iterator[None]:
        """The changes made within are side effects."""
        earlier = len(self.changes)
        yield
        self.changes[earlier:] = [replace(each, side_effect=True) for each in self.changes[earlier:]]

    def forget(self) -> None:
        """Put this batch beyond undo, which then still means the user's own last change. For background work."""
        self._connection.execute(delete(changes).where(self._mine, changes.c.batch == self._batch))

    def batches(self) -> list[NotedBatch]:
        """The user's batches that can still be reverted, the latest first."""
        was, remains = changes.c.before.is_not(None), changes.c.revision_after.is_not(None)
        referable = changes.c.table_name.in_([name for name, kind in Record.kinds.items() if kind.referable])
        made_at, added = func.max(changes.c.made_at), func.bool_or(~was & remains)
        deleted = func.bool_or(was & ~remains & referable) | (func.bool_or(was & ~remains) & ~added)
        query = select(changes.c.batch, made_at, added, func.bool_or(was & remains), deleted).where(self._mine)
        query = query.group_by(changes.c.batch).having(made_at >= self._now - UNDO_WINDOW)
        # By when each began, since a turn that was cut off and retried can end after one that built on it.
        return [
            NotedBatch(*row) for row in self._connection.execute(query.order_by(func.min(changes.c.position).desc()))
        ]

    def undo(self, batch: str, rows: Sequence[str] = (), *, keep_added: bool = False) -> None:
        """Revert one batch, whether or not it is the latest. `rows`, such as "entries/41", narrow it to those."""
        in_batch = self._mine & made_by(batch) & ~changes.c.batch.startswith(UNDONE)
        if rows:
            in_batch &= func.concat(changes.c.table_name, "/", changes.c.row_id).in_(rows)
        if keep_added:
            in_batch &= changes.c.before.is_not(None)
        first_done = func.min(changes.c.position).filter(~changes.c.batch.startswith(REDONE))
        made_at, began = self._connection.execute(select(func.max(changes.c.made_at), first_done).where(in_batch)).one()
        if not made_at or made_at < self._now - UNDO_WINDOW:
            raise Refusal("undo.gone", days=UNDO_WINDOW.days)
        undoing = UNDONE + batch.removeprefix(REDONE)
        # The undos before this batch could not be redone once it was made, and its going must not revive them.
        overtaken = changes.c.batch.startswith(UNDONE) & (changes.c.position < (began or 0))
        self._connection.execute(delete(changes).where(self._mine, overtaken | (changes.c.batch == undoing)))
        self._revert_all(in_batch, undoing)

    def redo(self, undo: NotedBatch) -> None:
        """Revert what an undo changed."""
        self._revert_all(self._mine & (changes.c.batch == undo.name), REDONE + undo.name.removeprefix(UNDONE))

    def _revert_all(self, in_batch: ColumnElement[bool], as_batch: str) -> None:
        """Reverting is itself noted, under `as_batch`, so that it can be taken back."""
        names = select(changes.c.table_name).where(in_batch).group_by(changes.c.table_name)
        for name in self._connection.scalars(names.order_by(func.min(changes.c.position))).all():
            self._revert(Record.kinds[name], in_batch & (changes.c.table_name == name), as_batch)
        self._connection.execute(delete(changes).where(in_batch))

    def _revert(self, kind: type[Record], noted: ColumnElement[bool], as_batch: str) -> None:
        """Rows are deleted and put back, so no other table may cascade from a record's."""
        table, is_redo = kind.table, as_batch.startswith(REDONE)
        left = {row.row_id: row.revision_after for row in self._connection.execute(select(changes).where(noted))}
        self._note(table, list(left), batch=as_batch)
        rows = self._rows(table, list(left))
        current = {record.id: record for record in self._records(kind, delete(table).where(rows).returning(table))}
        if {number: record.revision for number, record in current.items()} != {n: r for n, r in left.items() if r}:
            raise Refusal("redo.changed_since" if is_redo else "undo.changed_since")
        restoring = insert(table).from_select(table.c.keys(), before_images(table, noted)).returning(table)
        restored = {record.id: record for record in self._records(kind, restoring)}
        self._note(table, list(restored), added=True, batch=as_batch)
        self.changes += [
            Change.between(current.get(n), restored.get(n), undone=True, redone=is_redo)
            for n in sorted(current | restored)
        ]

    def _note(
        self, table: Table, ids: list[int], *, added: bool = False, revision: int | None = None, batch: str = ""
    ) -> None:
        """Note rows that were just `added`, or that are about to get this `revision`, or with neither to be deleted."""
        values = {"user": self._user_id, "ids": ids, "now": self._now, "after": revision}
        self._connection.execute(noting(table, added), values | {"in_batch": batch or self._batch})

    @property
    def _mine(self) -> ColumnElement[bool]:
        return changes.c.user_id == self._user_id

    def _rows(self, table: Table, ids: list[int]) -> ColumnElement[bool]:
        return (table.c.user_id == self._user_id) & (table.c.id == any_(literal(ids, ARRAY(Integer))))

    def _records(self, kind: type[R], statement: Any, rows: Sequence[Mapping[str, Any]] | None = None) -> list[R]:
        return [kind(**row) for row in self._connection.execute(statement, rows).mappings()]
