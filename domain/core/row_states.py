"""What has become of the rows that receipts told of."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self

from sqlalchemy import exists, select

from .calls.proposals import LIFETIME
from .changes import REDONE, UNDO_WINDOW, changes, made_by
from .records import Record
from .unit_of_work import UnitOfWork

RowState = Literal["standing", "changed", "deleted", "undone"]

_SURELY_JOURNALLED = UNDO_WINDOW - LIFETIME
"""A change this recent leaves the journal only by being undone. One that was confirmed is dated from its preview."""


@dataclass(frozen=True)
class RowStates:
    """Rows go by names such as "entries/41". A revision of None stands for a row that is not there."""

    unit: UnitOfWork
    rows: dict[str, Record]
    left: dict[tuple[str, str], int | None]
    """By batch and row, the revision that a batch which can still be undone left."""

    @classmethod
    def read(cls, unit: UnitOfWork, batches: Collection[str], names: Collection[str]) -> Self:
        ids: dict[str, list[int]] = defaultdict(list)
        for table, _, number in (name.partition("/") for name in names):
            ids[table].append(int(number))
        rows, left = {}, {}
        for table, numbers in ids.items():
            kind = Record.kinds[table]
            rows |= {f"{table}/{each.id}": each for each in unit.newest(kind, kind.table.c.id.in_(numbers), limit=None)}
            noted = select(changes.c.batch, changes.c.row_id, changes.c.revision_after).where(
                changes.c.user_id == unit.user.id,
                made_by(*batches),
                changes.c.table_name == table,
                changes.c.row_id.in_(numbers),
                changes.c.made_at >= unit.moment - UNDO_WINDOW,
            )
            for batch, number, revision in unit.connection.execute(noted):
                left[batch.removeprefix(REDONE), f"{table}/{number}"] = revision
        return cls(unit, rows, left)

    def row(self, name: str) -> Record | None:
        found = self.rows.get(name)
        return None if found is None or found.is_deleted else found

    def of_row(self, batch: str, made_at: datetime, name: str, revision: int | None) -> RowState:
        now = self.row(name)
        if (now and now.revision) == revision:
            return "standing"
        if (batch, name) not in self.left and self._is_recent(made_at):
            return "undone"
        return "changed" if now else "deleted"

    def can_undo(self, batch: str, name: str) -> bool:
        now = self.rows.get(name)
        return (batch, name) in self.left and self.left[batch, name] == (now and now.revision)

    def of_batch(self, batch: str, made_at: datetime) -> RowState | None:
        """For a change of too many rows to name: whether it stands. None once it is too old to undo."""
        noted = (changes.c.user_id == self.unit.user.id) & made_by(batch)
        if self.unit.connection.scalar(
            select(exists().where(noted, changes.c.made_at >= self.unit.moment - UNDO_WINDOW))
        ):
            return "standing"
        return "undone" if self._is_recent(made_at) else None

    def _is_recent(self, made_at: datetime) -> bool:
        return self.unit.moment - made_at < _SURELY_JOURNALLED
