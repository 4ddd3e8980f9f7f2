"""A compiled graph that runs one turn of a thread at a time, and only for the thread's owner.

No node can do this: the checkpoint is loaded before the first node and saved after the last. Every way of running a
graph goes through `stream` or `astream`, so only those two are overridden.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from typing import Any, Self, cast

from langchain_core.messages import convert_to_messages
from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph

from ..domain.people.users import Erased
from ..nodes.models.asking import in_own_thread
from ..nodes.routing.attachments import may_hold_files, with_files_stored
from ..nodes.routing.threads import Threads
from ..storage.checkpoints import NEW_INPUT


class GuardedGraph(CompiledStateGraph[Any, Any, Any, Any]):
    def __init__(self, *, threads: Threads, **attributes: Any) -> None:
        super().__init__(**attributes)
        self.threads = threads

    @classmethod
    def around(cls, graph: CompiledStateGraph[Any, Any, Any, Any], threads: Threads) -> Self:
        """Built from the graph's attributes, as LangGraph's own `copy` does."""
        return cls(threads=threads, **{name: value for name, value in vars(graph).items() if name != "__orig_class__"})

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        thread_id, input, config, options = self._admitted(input, config, options)
        with self.threads.locks.hold(thread_id):
            try:
                yield from super().stream(input, config, **options)
            except Erased:  # A run that fails still saves its message.
                self.threads.checkpointer.delete_thread(thread_id)
                raise
            if self.threads.checkpointer.is_due_a_trim(thread_id):
                self.threads.checkpointer.trim(thread_id)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        aside = in_own_thread if may_hold_files(input) else asyncio.to_thread
        thread_id, input, config, options = await aside(self._admitted, input, config, options)
        async with self.threads.locks.ahold(thread_id):
            try:
                async with aclosing(cast(AsyncGenerator[Any], super().astream(input, config, **options))) as events:
                    async for event in events:
                        yield event
            except Erased:
                await self.threads.checkpointer.adelete_thread(thread_id)
                raise
            if self.threads.checkpointer.is_due_a_trim(thread_id):
                await self.threads.checkpointer.atrim(thread_id)

    def _admitted(
        self, input: Any, config: RunnableConfig | None, options: dict[str, Any]
    ) -> tuple[str, Any, RunnableConfig, dict[str, Any]]:
        configurable = {**(self.config or {}).get("configurable", {}), **(config or {}).get("configurable", {})}
        thread_id, context = self.threads.admit(configurable, options.get("context"))
        if self.threads.on_server and (run_id := configurable.get("run_id")):
            input = _with_id(input, f"run-{run_id}")
        input = with_files_stored(input, context, self.threads.services)
        marked = {**(config or {}).get("configurable", {}), NEW_INPUT: isinstance(input, dict)}
        config = {**(config or {}), "configurable": marked}
        # One checkpoint a turn is enough, because a turn that is cut off can be replayed from its stored plan.
        durability = options.get("durability") or "exit"
        return thread_id, input, config, options | {"context": context, "durability": durability}


def _with_id(input: Any, id: str) -> Any:
    """A server starts a run again if its worker dies. A message with no id would then be taken for a new one."""
    if not (given := input.get("messages") if isinstance(input, dict) else None):
        return input
    *earlier, last = convert_to_messages(given if isinstance(given, list) else [given])
    return input | {"messages": [*earlier, last.model_copy(update={"id": last.id or id})]}
