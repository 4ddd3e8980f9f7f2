"""Whose run this is, and whether they may use its thread."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...domain.conversation.conversations import Conversations, owner_of
from ...domain.conversation.history import turn_for
from ...domain.core.calls.outcomes import outcomes_of_turn
from ...domain.core.text import checked_id
from ...storage.checkpoints import Checkpointer
from ...storage.database import Database
from ...storage.locks import Locks
from ...tools.runtime.call import Context
from ..services import Services
from .intake import message_key


@dataclass(frozen=True)
class Threads:
    services: Services
    checkpointer: Checkpointer
    locks: Locks
    on_server: bool = False
    """Behind a LangGraph server a caller can set any context, so only the authenticated user counts."""

    @property
    def database(self) -> Database:
        return self.services.executor.database

    def admit(self, thread_id: Any, context: Mapping[str, Any]) -> tuple[str, Context]:
        """The run's thread and context. Raises NotYourThread before anything of that thread is loaded."""
        if thread_id is None:
            raise ValueError('A run needs a thread: pass {"configurable": {"thread_id": "..."}} as its config.')
        thread_id = checked_id(str(thread_id), "thread_id")
        admitted = Context.model_validate({**context, "remote": True} if self.on_server else context)
        self.claim(admitted, thread_id)
        return thread_id, admitted.model_copy(update={"existing": True})

    def claim(self, context: Context, thread_id: str) -> None:
        with self.database.autocommit() as connection:
            if owner_of(connection, thread_id) == context.user_id:
                return
        with self.services.unit(context) as unit:
            Conversations(unit).claim(thread_id)

    def receipts(self, context: Context, thread_id: str, message_id: str) -> list[str]:
        """Of the writes that a message has made so far. It only reads, so it works on a full disk."""
        with self.services.unit(context) as unit:
            turn = turn_for(unit, thread_id, message_key(message_id))
            kept = outcomes_of_turn(unit.connection, unit.user.id, turn.id) if turn else []
        return [each["text"] for each in kept if each.get("wrote") or each.get("code") == "call.uncertain"]
