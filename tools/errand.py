"""What a tool that `waits` is handed in place of a `Call`. It runs between two transactions, and holds neither.

The manual imports it from this module, which is why it is not in `runtime/`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from pydantic_core import to_jsonable_python

from ..domain.conversation.background_tasks import BackgroundTasks
from ..domain.core.unit_of_work import UnitOfWork
from ..domain.people.users import User
from ..language.wording import Localizer
from .runtime.call import Caller, Dependencies


@dataclass(frozen=True)
class Errand:
    user: User
    caller: Caller
    outside: Dependencies
    reading: Callable[[], AbstractContextManager[UnitOfWork]]
    """Opens a transaction to read the user's data. Leave it before waiting; changes belong in the tool's `then`."""
    doubted: bool = False
    """A model may have been steered to this call, so it should send nothing unasked."""
    _positions: Iterator[int] = field(default_factory=count, init=False, repr=False)

    @property
    def voice(self) -> Localizer:
        return self.user.voice(self.caller.now)

    def step(self, label: str, work: Callable[[], Any]) -> Any:
        """Do one step of a background task, and return its result as JSON values. The user is shown `label`.

        After a restart the tool runs again from the top, and each step that was done returns its stored result.
        So take steps in the same order every time. In a task that was cancelled, this raises.
        """
        job, position = self.caller.task, next(self._positions)
        if job is None:
            return to_jsonable_python(work())
        with self.reading() as unit:
            if done := BackgroundTasks(unit).step_result(job.payload, position):
                return done[0]
            BackgroundTasks(unit).keep_step(job, position, label, done=False)
        result = to_jsonable_python(work())
        with self.reading() as unit:
            BackgroundTasks(unit).keep_step(job, position, label, done=True, result=result)
        return result
