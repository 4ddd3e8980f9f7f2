"""What all parts of an archive share: how a row is written out, and known again when it comes back."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, TypeVar
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import AfterValidator, AwareDatetime, BaseModel, FailFast, Field
from sqlalchemy import select

from ...core.journal import R
from ...core.records import Record
from ...core.refusals import Refusal
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork


def _within_reach(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 9000:
        raise ValueError("the year is out of range")
    return moment


T = TypeVar("T")
Rows = Annotated[list[T], FailFast()]
"""Validation stops at the first bad row: a fault kept for each would take far more memory than the file."""
Moment = Annotated[AwareDatetime, AfterValidator(_within_reach)]
Short = Annotated[Storable, Field(max_length=200)]


class Saved(BaseModel):
    uid: UUID | None = None
    """What a second import knows the row by. A row without one is known by its content."""
    created_at: Moment | None = None


S = TypeVar("S", bound=Saved)


def every(unit: UnitOfWork, kind: type[R]) -> list[R]:
    return unit.newest(kind, limit=None)[::-1]


def local(unit: UnitOfWork, moment: datetime) -> str:
    return moment.astimezone(unit.user.zone).isoformat()


def written(unit: UnitOfWork, record: Record, /, *fields: str, **more: Any) -> dict[str, Any]:
    own = record.model_dump(mode="json", include={"id", *fields})
    return own | more | {"uid": str(record.uid), "created_at": local(unit, record.created_at)}


@dataclass
class Importer:
    unit: UnitOfWork
    added: dict[str, int] = field(default_factory=dict)
    skipped: int = 0
    remarks: list[str] = field(default_factory=list)
    """What the user is told of things that were not brought."""
    rows_before: int = 0
    """How many rows of their list come before those in hand."""
    _known: dict[type[Record], set[UUID]] = field(default_factory=dict)
    _seen: Counter[UUID] = field(default_factory=Counter)

    def add(self, kind: type[R], rows: Sequence[S], columns: Callable[[S], dict[str, Any] | None]) -> list[tuple[R, S]]:
        """Add the new rows. `columns` gives None for one that the user has under another uid."""
        unit, table = self.unit, kind.table
        if not rows:
            return []
        if kind not in self._known:
            self._known[kind] = set(unit.connection.scalars(select(table.c.uid).filter_by(user_id=unit.user.id)))
        known, new, values = self._known[kind], [], []
        for number, (uid, saved) in enumerate(zip(self.uids_of(rows), rows, strict=True), self.rows_before + 1):
            try:
                row = None if uid in known else columns(saved)
            except Refusal as refusal:
                noun, reason = unit.voice.say(f"{kind.noun}.noun"), refusal.worded(unit.voice)
                raise Refusal("import.bad_row", noun=noun, number=number, reason=reason) from refusal
            if row is not None:
                values.append(row | {"uid": uid, "created_at": saved.created_at or unit.moment})
                known.add(uid)
                new.append(saved)
        self.skipped += len(rows) - len(new)
        if new:
            self.added[kind.noun] = self.added.get(kind.noun, 0) + len(new)
        return list(zip(unit.journal.add(kind, values), new, strict=True))

    def uids_of(self, rows: Sequence[Saved]) -> list[UUID]:
        """Two equal rows without a uid are two rows, and are the same two on the next import."""

        def from_content(row: Saved) -> UUID:
            content = row.model_dump_json(exclude_defaults=True)
            self._seen[key := uuid5(NAMESPACE_URL, f"{type(row).__name__}{content}")] += 1
            return uuid5(NAMESPACE_URL, f"{content}{self._seen[key]}")

        return [row.uid or from_content(row) for row in rows]
