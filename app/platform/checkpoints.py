"""Our checkpointer, as a LangGraph server needs it."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple

from ...domain.conversation.conversations import owner_of
from ...nodes.routing.threads import Threads
from ...nodes.state import STORED_TYPES
from ...storage.checkpoints import Checkpointer
from ...storage.database import Database
from ...tools.runtime.call import Context


class ServerCheckpointer(Checkpointer):
    """Spells every thread id the usual way.

    The server checks access by UUID but passes the id on as the caller spelt it. To us "AB-CD", "ab-cd" and "abcd"
    are three threads, which may be three users'.
    """

    def __init__(self, database: Database, threads: Threads) -> None:
        super().__init__(database, STORED_TYPES)
        self._threads = threads

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return super().get_tuple(_respelt(config))

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        return super().list(config and _respelt(config), **options)

    def put(self, config: RunnableConfig, *values: Any, **named: Any) -> RunnableConfig:
        return super().put(_respelt(config), *values, **named)

    def put_writes(self, config: RunnableConfig, *values: Any, **named: Any) -> None:
        super().put_writes(_respelt(config), *values, **named)

    def delete_thread(self, thread_id: str) -> None:
        super().delete_thread(_usual(thread_id))

    def prune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        super().prune([_usual(each) for each in thread_ids], strategy=strategy)

    def copy_thread(self, source_thread_id: str, target_thread_id: str) -> None:
        """The copy becomes its user's before it holds anything."""
        source, target = _usual(source_thread_id), _usual(target_thread_id)
        with self._database.transaction() as connection:
            owner = owner_of(connection, source)
        if owner:
            self._threads.claim(Context(user_id=owner), target)
        super().copy_thread(source, target)


def _usual(thread_id: object) -> str:
    return str(UUID(str(thread_id)))


def _respelt(config: RunnableConfig) -> RunnableConfig:
    configurable = config.get("configurable", {})
    return {**config, "configurable": configurable | {"thread_id": _usual(configurable["thread_id"])}}
