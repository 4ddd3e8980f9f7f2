"""A compiled graph that runs one turn of a thread at a time, and only for the thread's owner.

No node can do this: the checkpoint is loaded before the first node and saved after the last. Every way of running a
graph goes through `stream` or `astream`, so only those two are overridden. They also admit a few turns at a time.
"""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, suppress
from typing import Any, Self, cast
from uuid import uuid4

from langchain_core.messages import convert_to_messages
from langchain_core.runnables import RunnableConfig, ensure_config
from langgraph.graph.state import CompiledStateGraph

from ..domain.people.users import Erased
from ..nodes.models.asking import in_own_thread
from ..nodes.routing.attachments import may_hold_files, with_files_stored
from ..nodes.routing.threads import Threads
from ..storage.checkpoints import NEW_INPUT
from ..storage.errors import DiskFull
from ..tools.runtime.call import Context
from .context import authenticated_user, configurable_of, context_of, refuse_misplaced_user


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
        with self.threads.locks.hold(thread_id), self.threads.database.admission.place():
            try:
                yield from super().stream(input, config, **options)
            except Erased:  # A run that fails still saves its message.
                self.threads.checkpointer.delete_thread(thread_id)
                raise
            except DiskFull as error:
                raise self._with_receipts(options["context"], thread_id, input) from error
            if self.threads.checkpointer.is_due_a_trim(thread_id):
                with suppress(DiskFull):
                    self.threads.checkpointer.trim(thread_id)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        aside = in_own_thread if may_hold_files(input) else asyncio.to_thread
        thread_id, input, config, options = await aside(self._admitted, input, config, options)
        async with self.threads.locks.ahold(thread_id), self.threads.database.admission.aplace():
            try:
                async with aclosing(cast(AsyncGenerator[Any], super().astream(input, config, **options))) as events:
                    async for event in events:
                        yield event
            except Erased:
                await self.threads.checkpointer.adelete_thread(thread_id)
                raise
            except DiskFull as error:
                raise await asyncio.to_thread(self._with_receipts, options["context"], thread_id, input) from error
            if self.threads.checkpointer.is_due_a_trim(thread_id):
                with suppress(DiskFull):
                    await self.threads.checkpointer.atrim(thread_id)

    def _with_receipts(self, context: Context, thread_id: str, input: Any) -> DiskFull:
        """The failure, with what this try of the message or an earlier one has saved."""
        said = input.get("messages") if isinstance(input, dict) else None
        return DiskFull(self.threads.receipts(context, thread_id, said[-1].id) if said else ())

    def _admitted(
        self, input: Any, config: RunnableConfig | None, options: dict[str, Any]
    ) -> tuple[str, Any, RunnableConfig, dict[str, Any]]:
        configurable = configurable_of(self.config, config)
        context = context_of(configurable, options.get("context"))
        if identity := authenticated_user(configurable):
            context["user_id"] = identity
        elif self.threads.on_server:
            raise PermissionError("This server did not authenticate the run. Keep the `auth` entry of langgraph.json.")
        elif "user_id" not in context:
            metadata = ensure_config(config).get("metadata")
            refuse_misplaced_user(
                context=context, config=configurable, metadata=metadata, input=input, keywords=options
            )
            refuse_misplaced_user(config=configurable.get("context"))
        thread_id, context = self.threads.admit(configurable.get("thread_id"), context)
        # A server starts a run again if its worker dies. A message with no id would then be taken for a new one.
        run_id = self.threads.on_server and configurable.get("run_id")
        input = _up_to_users_message(input, f"run-{run_id}" if run_id else str(uuid4()))
        try:
            self.threads.database.disk.check_room()
            input = with_files_stored(input, thread_id, context, self.threads.services)
        except DiskFull as error:
            raise self._with_receipts(context, thread_id, input) from error
        marked = {**(config or {}).get("configurable", {}), NEW_INPUT: isinstance(input, dict)}
        config = {**(config or {}), "configurable": marked}
        # One checkpoint a turn is enough, because a turn that is cut off can be replayed from its stored plan.
        # As a node of another graph, that graph's choice stands.
        durability = options.get("durability") or (None if marked.get("checkpoint_ns") else "exit")
        return thread_id, input, config, options | {"context": context, "durability": durability}


def _up_to_users_message(input: Any, default_id: str) -> Any:
    """A supervisor that hands over adds its own call and that call's result after the message to answer."""
    if not (given := input.get("messages") if isinstance(input, dict) else None):
        return input
    messages = convert_to_messages(given if isinstance(given, list) else [given])
    last = max((n for n, each in enumerate(messages) if each.type == "human"), default=len(messages) - 1)
    named = messages[last].model_copy(update={"id": messages[last].id or default_id})
    return input | {"messages": [*messages[:last], named]}
