"""Ranking texts by meaning.

A vector is filed under its text's digest, so an edit, an undo or an import can never leave a text with a wrong one.
"""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol
from uuid import UUID

from sqlalchemy import (
    REAL,
    Column,
    ColumnElement,
    Connection,
    Table,
    Text,
    Uuid,
    delete,
    exc,
    exists,
    func,
    select,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY, insert

from ....storage import jobs
from ....storage.schema import metadata
from ...core.records import owner
from ...core.unit_of_work import UnitOfWork
from .texts import Texts

if TYPE_CHECKING:
    from .matrices import Matrices

logger = logging.getLogger(__name__)

EMBED_JOB = "embed"
_BATCH = 20
_SWITCHED_OFF = "SELECT current_setting('daykeeper.pgvector', true) = 'off'"

embeddings = Table(
    "embeddings",
    metadata,
    owner(),
    Column("digest", Uuid, primary_key=True),
    Column("model", Text, nullable=False),
    Column("vector", ARRAY(REAL), nullable=False),
)


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str], patience: float) -> list[list[float]]:
        """Vectors of length 1. Raises OSError if the model fails, or is not there within `patience` seconds."""
        ...


@dataclass(frozen=True)
class Effort:
    """How many new texts may be embedded on the spot, and for about how many seconds."""

    texts: int
    patience: float


IN_PASSING, ASKED_FOR, IN_BACKGROUND = Effort(16, 3), Effort(1000, 60), Effort(256, 900)


class Meaning:
    """One for a process. Where the embedder fails, nothing is near, and search goes on by keywords."""

    def __init__(self, embedder: Embedder, threshold: float) -> None:
        self.embedder = embedder
        self.threshold = threshold
        """The least similarity at which a text that shares no word with a question may answer it."""
        self._pgvector: str | None = None
        self._matrices: Matrices | None = None

    def nearest(self, texts: Texts, question: str, limit: int, effort: Effort) -> dict[int, float]:
        """Cosine similarity by id, the nearest first."""
        try:
            [wanted] = self.embedder.embed([question], effort.patience)
            if self.catch_up(texts, effort, len(wanted)):
                embed_later(texts.unit)
        except OSError as error:
            logger.warning("Searching by keywords alone: %s", error)
            return {}
        table, connection = texts.table, texts.unit.connection
        if schema := self.pgvector(connection):
            operator = f"vector::{schema}.vector OPERATOR({schema}.<#>) (SELECT CAST(:wanted AS {schema}.vector))"
            distance = self._stored(text(operator).bindparams(wanted=str(wanted)), table, len(wanted)).label("distance")
            ranking = select(table.c.id, distance).where(texts.scope).order_by(distance).limit(limit)
            return {number: -far for number, far in connection.execute(ranking) if far is not None}
        from .matrices import Matrices  # numpy is slow to import.

        self._matrices = self._matrices or Matrices(embeddings, self.embedder.name)
        return self._matrices.nearest(texts, wanted, limit)

    def catch_up(self, texts: Texts, effort: Effort, dimensions: int | None = None) -> bool:
        """Embed the newest texts that this model has not. True if there may be more."""
        table, unit = texts.table, texts.unit
        missing = select(table.c.digest, table.c.content).where(
            texts.scope, self._stored(true(), table, dimensions).is_(None)
        )
        rows = unit.connection.execute(missing.order_by(table.c.id.desc()).limit(effort.texts)).all()
        vectors: dict[UUID, list[float]] = {}
        deadline, waiting = time.monotonic() + effort.patience, list(rows)
        while waiting and time.monotonic() < deadline:
            batch, waiting = dict(map(tuple, waiting[:_BATCH])), waiting[_BATCH:]
            vectors |= zip(batch, self.embedder.embed(list(batch.values()), effort.patience), strict=True)
        if not vectors:
            return False
        adding = insert(embeddings).values(user_id=unit.user.id, model=self.embedder.name)
        again = {"model": adding.excluded.model, "vector": adding.excluded.vector}
        unit.connection.execute(
            adding.on_conflict_do_update(constraint=embeddings.primary_key, set_=again),
            [{"digest": digest, "vector": vectors[digest]} for digest in sorted(vectors)],  # One order: no deadlock.
        )
        return bool(waiting) or len(rows) == effort.texts

    def pgvector(self, connection: Connection) -> str:
        """The schema that holds a working pgvector, or "". It is installed if the server has it and allows that."""
        if self._pgvector is None and connection.scalar(text(_SWITCHED_OFF)):
            self._pgvector = ""
        if self._pgvector is None:
            installed = text("SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'")
            try:
                with connection.begin_nested():
                    if schema := connection.scalar(installed):
                        connection.execute(text(f"SELECT '[1]'::{schema}.vector"))
                        self._pgvector = schema
                    else:
                        # Not remembered yet, since this transaction may still be rolled back.
                        connection.execute(text("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public"))
                        return "public"
            except exc.DBAPIError as error:
                if error.connection_invalidated:
                    raise
                self._pgvector = ""
        return self._pgvector or ""

    def _stored(self, value: Any, table: Table, dimensions: int | None) -> ColumnElement[Any]:
        """A look-up for each text. Given a join, Postgres misjudges these filters and compares every pair of rows."""
        own = (embeddings.c.user_id == table.c.user_id) & (embeddings.c.digest == table.c.digest)
        own &= embeddings.c.model == self.embedder.name
        if dimensions:
            own &= func.cardinality(embeddings.c.vector) == dimensions
        return select(value).select_from(embeddings).where(own).correlate(table).scalar_subquery()


def embed_later(unit: UnitOfWork) -> None:
    run_at, key = jobs.next_slot(unit.moment, 60)
    jobs.enqueue(unit.connection, EMBED_JOB, {}, run_at=run_at, user_id=unit.user.id, key=key)


def drop_unused_vectors(connection: Connection, tables: Sequence[Table]) -> None:
    used = (
        exists().where(table.c.user_id == embeddings.c.user_id, table.c.digest == embeddings.c.digest)
        for table in tables
    )
    connection.execute(delete(embeddings).where(*(~each for each in used)))
