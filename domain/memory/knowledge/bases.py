"""Adding to knowledge bases, and keeping their passages in step with the files."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Connection, Text, cast, delete, exists, func, insert, select, update

from ....storage import jobs
from ...core.changes import changes
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..search.query import digest_of, plain_terms
from .passages import Passage
from .tables import Source, documents, passages, sources

REFRESH_JOB = "refresh_documents"
REFRESH_SECONDS = 300


class Contents(BaseModel):
    """What a source holds now."""

    source: Source
    files: int
    passages: int
    problems: dict[str, str]
    """Why a file could not be read, by its name."""


@dataclass(frozen=True)
class Bases:
    unit: UnitOfWork

    def add(self, base: str, paths: Sequence[str]) -> list[Source]:
        """The sources with these paths, new or not."""
        held = self.sources(base)
        name, known = held[0].base if held else base, {each.path for each in held}
        new = [{"base": name, "path": path} for path in dict.fromkeys(paths) if path not in known]
        return [each for each in (*held, *self.unit.journal.add(Source, new)) if each.path in paths]

    def put(self, base: str, name: str, cut: Sequence[Passage]) -> Source:
        """A document that was handed over whole. It replaces one of that name, which undo brings back."""
        held = self.sources(base)
        if earlier := [each for each in held if each.path == name]:
            self.unit.journal.remove(earlier)
        [source] = self.unit.journal.add(Source, [{"base": held[0].base if held else base, "path": name}])
        self.index(source, name, "", cut)
        return source

    def remove(self, base: str, ids: Sequence[int] = ()) -> list[Source]:
        held = self.sources(base)
        if not held:
            raise Refusal("knowledge.no_such_base", name=base)
        if missing := set(ids) - {each.id for each in held}:
            raise Refusal("source.no_such_id", id=min(missing))
        gone = [each for each in held if each.id in ids or not ids]
        self.unit.journal.remove(gone)
        return gone

    def sources(self, base: str = "") -> list[Source]:
        return self.unit.newest(Source, *([named(base)] if base else []), limit=None)[::-1]

    def contents(self, source: Source) -> Contents:
        count = select(func.count()).where(passages.c.document_id == documents.c.id).scalar_subquery()
        listing = select(documents.c.name, documents.c.problem, count.label("passages")).where(self._of(source))
        rows = self.unit.connection.execute(listing.order_by(documents.c.name)).all()
        problems = {row.name: row.problem for row in rows if row.problem}
        held = sum(row.passages for row in rows)
        return Contents(source=source, files=len(rows) - len(problems), passages=held, problems=problems)

    def watch(self, added: Sequence[Source]) -> None:
        """Only for whoever can read these paths themselves."""
        these = (sources.c.user_id == self.unit.user.id) & sources.c.uid.in_([each.uid for each in added])
        self.unit.connection.execute(update(sources).where(these).values(watched=True))
        self.refresh_later()

    def refresh_later(self) -> None:
        run_at, key = jobs.next_slot(self.unit.moment, REFRESH_SECONDS)
        jobs.enqueue(self.unit.connection, REFRESH_JOB, {}, run_at=run_at, user_id=self.unit.user.id, key=key)

    def has_documents(self) -> bool:
        """True also of a removed source, for as long as undo could bring it back."""
        return bool(self.unit.connection.scalar(select(exists().where(documents.c.user_id == self.unit.user.id))))

    def stamps(self, source: Source) -> dict[str, str]:
        """What each file looked like when it was read, by its name."""
        found = self.unit.connection.execute(select(documents.c.name, documents.c.stamp).where(self._of(source)))
        return {row.name: row.stamp for row in found}

    def index(self, source: Source, name: str, stamp: str, cut: Sequence[Passage], problem: str | None = None) -> None:
        """Only under the user's lock, or a file that two read at once would be there twice."""
        self.drop(source, [name])
        mine = {"user_id": self.unit.user.id}
        row = mine | {"source_uid": source.uid, "name": name, "stamp": stamp, "problem": problem}
        document = self.unit.connection.execute(insert(documents).values(row).returning(documents.c.id)).scalar_one()
        title = PurePath(name).stem
        rows = [
            each.model_dump()
            | {"terms": plain_terms(f"{each.content} {each.heading} {title}"), "digest": digest_of(each.content)}
            for each in cut
        ]
        if rows:
            self.unit.connection.execute(insert(passages).values(document_id=document, **mine), rows)

    def drop(self, source: Source, names: Collection[str]) -> None:
        self.unit.connection.execute(delete(documents).where(self._of(source), documents.c.name.in_(names)))

    def read(self, source: Source) -> dict[str, list[Passage]]:
        """Every passage, by its file's name."""
        reading = select(documents.c.name, passages).join_from(documents, passages).where(self._of(source))
        files: dict[str, list[Passage]] = {}
        for row in self.unit.connection.execute(reading.order_by(passages.c.id)):
            files.setdefault(row.name, []).append(Passage(**row._mapping))
        return files

    def _of(self, source: Source) -> ColumnElement[bool]:
        return (documents.c.user_id == self.unit.user.id) & (documents.c.source_uid == source.uid)


def named(base: str) -> ColumnElement[bool]:
    return func.lower(sources.c.base) == func.lower(base)


def drop_unused_documents(connection: Connection) -> None:
    """Those whose source is gone, and which no undo can bring back."""
    held = exists().where(sources.c.user_id == documents.c.user_id, sources.c.uid == documents.c.source_uid)
    undoable = exists().where(
        changes.c.user_id == documents.c.user_id,
        changes.c.table_name == sources.name,
        changes.c.before["uid"].astext == cast(documents.c.source_uid, Text),
    )
    connection.execute(delete(documents).where(~held, ~undoable))
