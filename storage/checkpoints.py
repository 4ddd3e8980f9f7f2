"""LangGraph's Postgres checkpointer on our pool, for `invoke` and `ainvoke` alike."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from typing import Any, LiteralString, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
    DeltaChannelHistory,
)
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from psycopg import Connection, Cursor
from psycopg.rows import DictRow, dict_row

from . import checkpoint_queries as queries
from .database import Database
from .migrations import SET_UP_LOCK

NEW_INPUT = "__new_input"
"""In a run's `configurable`: it resumes nothing, so its calls of subgraphs have no checkpoints to look for."""
TRIM_EVERY = 10
_MOST_COUNTED = 10_000


class Checkpointer(PostgresSaver):
    """Connects on first use. Of classes outside LangGraph's safe list, only `allowed_types` are revived from state."""

    def __init__(self, database: Database, allowed_types: Iterable[type] = ()) -> None:
        serde = JsonPlusSerializer(allowed_msgpack_modules=[(kind.__module__, kind.__name__) for kind in allowed_types])
        # The base class reaches its connection only through `_cursor`.
        super().__init__(cast(Any, None), serde=serde)
        self._database = database
        self._set_up = False
        self._runs: Counter[str] = Counter()

    def setup(self) -> None:
        """Create or update the tables, in one transaction. First use does this."""
        with self._database.driver_connection() as connection:
            if applied_migrations(connection) < len(self.MIGRATIONS):
                with connection.transaction():
                    connection.execute(SET_UP_LOCK)
                    apply_migrations(connection, len(self.MIGRATIONS))
        self._set_up = True

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[Cursor[DictRow]]:
        """Each call has a connection to itself, so the base class's lock is not needed."""
        if not self._set_up:
            self.setup()
        with self._database.driver_connection() as connection:
            batch = connection.pipeline if self.supports_pipeline else connection.transaction
            with batch() if pipeline else nullcontext(), connection.cursor(binary=True, row_factory=dict_row) as cursor:
                yield cursor

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return None if _is_new(config) else super().get_tuple(config)

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        # Read to the end first, or a caller who stops half way would keep a pooled connection.
        yield from tuple(super().list(config, filter=filter, before=before, limit=limit))

    def is_due_a_trim(self, thread_id: str) -> bool:
        """Counts a run. True for a thread's first in this process, and for one in TRIM_EVERY after it."""
        if len(self._runs) > _MOST_COUNTED:
            self._runs.clear()
        self._runs[thread_id] += 1
        return self._runs[thread_id] % TRIM_EVERY == 1

    def trim(self, thread_id: str, keep: int = 10) -> None:
        """Delete all but a thread's newest `keep` root checkpoints, with whatever only the others needed.

        Call it under the thread's lock. A `DeltaChannel` is rebuilt from old checkpoints, so its graph must not trim.
        """
        if keep < 1:
            raise ValueError("keep must be at least 1; delete_thread removes a whole thread")
        with self._cursor() as cursor:
            cursor.execute(queries.TRIM, {"thread": str(thread_id), "keep": keep})

    def idle_threads(self, since: datetime) -> Sequence[str]:
        """Those with no checkpoint since then, and with more than their latest."""
        with self._cursor() as cursor:
            return [row["thread_id"] for row in cursor.execute(queries.IDLE_THREADS, {"since": since})]

    def delete_for_runs(self, run_ids: Iterable[str]) -> None:
        with self._cursor() as cursor:
            cursor.execute(queries.DELETE_FOR_RUNS, {"runs": [str(run_id) for run_id in run_ids]})

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        with self._cursor() as cursor:
            cursor.execute(queries.COPY_THREAD, {"source": str(source_thread_id), "target": str(target_thread_id)})

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        # The LangGraph server's name for what the saver calls "delete".
        super().prune(thread_ids, strategy="delete" if strategy == "delete_all" else strategy)

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return None if _is_new(config) else await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[CheckpointTuple]:
        for saved in await asyncio.to_thread(tuple, self.list(config, filter=filter, before=before, limit=limit)):
            yield saved

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        return await asyncio.to_thread(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        await asyncio.to_thread(self.put_writes, config, writes, task_id, task_path)

    async def aget_delta_channel_history(
        self, *, config: RunnableConfig, channels: Sequence[str]
    ) -> Mapping[str, DeltaChannelHistory]:
        return await asyncio.to_thread(self.get_delta_channel_history, config=config, channels=channels)

    async def atrim(self, thread_id: str, keep: int = 10) -> None:
        await asyncio.to_thread(self.trim, thread_id, keep)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)

    async def adelete_for_runs(self, run_ids: Iterable[str]) -> None:
        await asyncio.to_thread(self.delete_for_runs, run_ids)

    async def acopy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        await asyncio.to_thread(self.copy_thread, source_thread_id, target_thread_id)

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await asyncio.to_thread(self.prune, thread_ids, strategy=strategy)


def _is_new(config: RunnableConfig) -> bool:
    configurable = config.get("configurable", {})
    return bool(configurable.get(NEW_INPUT)) and ":" in configurable.get("checkpoint_ns", "")


def apply_migrations(connection: Connection, up_to: int) -> None:
    for number in range(applied_migrations(connection), up_to):
        # A concurrent build waits for every open transaction, even one that waits for our lock.
        connection.execute(cast(LiteralString, PostgresSaver.MIGRATIONS[number].replace(" CONCURRENTLY", "")))
        connection.execute("INSERT INTO checkpoint_migrations (v) VALUES (%s)", [number])


def applied_migrations(connection: Connection) -> int:
    if not connection.execute(queries.HAS_TABLES).fetchone():
        return 0
    return max((number + 1 for (number,) in connection.execute("SELECT v FROM checkpoint_migrations")), default=0)
