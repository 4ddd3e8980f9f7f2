"""What the nodes work with. `Daykeeper` passes one in."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime

from langgraph.runtime import get_runtime

from ..adapters.chat import ChatModel
from ..adapters.transcriber import Transcriber
from ..domain.unit import Unit
from ..tools.call import Caller, Context
from ..tools.executor import Executor
from .state import Turn


@dataclass(frozen=True)
class Services:
    executor: Executor
    clock: Callable[[], datetime]
    model: ChatModel | None
    router_model: ChatModel | None
    local_reader: bool
    transcriber: Transcriber | None = None

    def unit(self, context: Context, *, lock: bool = False) -> AbstractContextManager[Unit]:
        """A transaction that is not part of any turn."""
        return self.executor.unit(Caller(context, self.clock(), trace_id=""), lock=lock)


def caller_of(turn: Turn) -> Caller:
    """Only within a node."""
    return turn.caller(get_runtime(Context).context)
