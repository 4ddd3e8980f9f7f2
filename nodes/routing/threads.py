"""Whose run this is, and whether they may use its thread."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...domain.conversation.conversations import Conversations, owner_of
from ...domain.core.text import checked_id
from ...storage.checkpoints import Checkpointer
from ...storage.locks import Locks
from ...tools.runtime.call import Context
from ..services import Services


@dataclass(frozen=True)
class Threads:
    services: Services
    checkpointer: Checkpointer
    locks: Locks
    on_server: bool = False
    """Behind a LangGraph server a caller can set any context, so only the authenticated user counts."""

    def admit(self, thread_id: Any, context: Mapping[str, Any]) -> tuple[str, Context]:
        """The run's thread and context. Raises NotYourThread before anything of that thread is loaded."""
        if thread_id is None:
            raise ValueError('A run needs a thread: pass {"configurable": {"thread_id": "..."}} as its config.')
        thread_id = checked_id(str(thread_id), "thread_id")
        admitted = Context.model_validate({**context, "remote": True} if self.on_server else context)
        self.claim(admitted, thread_id)
        return thread_id, admitted.model_copy(update={"existing": True})

    def claim(self, context: Context, thread_id: str) -> None:
        with self.services.executor.database.autocommit() as connection:
            if owner_of(connection, thread_id) == context.user_id:
                return
        with self.services.unit(context) as unit:
            Conversations(unit).claim(thread_id)
