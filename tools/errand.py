"""What a tool that `waits` is handed in place of a `Call`. It runs between two transactions, and holds neither."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from ..domain.accounts import User
from ..domain.unit import Unit
from ..language.wording import Voice
from .call import Caller, Outside


@dataclass(frozen=True)
class Errand:
    user: User
    caller: Caller
    outside: Outside
    reading: Callable[[], AbstractContextManager[Unit]]
    """Opens a transaction to read the user's data. Leave it before waiting; changes belong in the tool's `then`."""

    @property
    def voice(self) -> Voice:
        return self.user.voice(self.caller.now)
