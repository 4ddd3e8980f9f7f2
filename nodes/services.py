"""What the nodes work with. `Daykeeper` passes one in."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from langgraph.runtime import get_runtime

from ..adapters.transcriber import Transcriber
from ..domain.core.unit_of_work import UnitOfWork
from ..tools.runtime.call import Caller, Context
from ..tools.runtime.executor import Executor
from .models.gateway import ModelGateway
from .state import Turn


@dataclass(frozen=True)
class Services:
    executor: Executor
    clock: Callable[[], datetime]
    models: ModelGateway
    local_reader: bool
    transcriber: Transcriber | None = None

    def caller(self, context: Context, work: str) -> Caller:
        """A caller, with a trace of its own, for work that is not part of any turn."""
        return Caller(context, self.clock(), f"{work}-{uuid4().hex}")

    def unit(self, context: Context, *, lock: bool = False) -> AbstractContextManager[UnitOfWork]:
        """A transaction that is not part of any turn."""
        return self.executor.unit(Caller(context, self.clock(), trace_id=""), lock=lock)


def caller_of(turn: Turn) -> Caller:
    """The turn as the executor's caller. It reads the run's context, so it works only within a node."""
    return turn.caller(get_runtime(Context).context)
