"""Stopping work that nobody waits for any more. Python cannot stop a thread, so long work looks for itself."""

import threading
from contextvars import ContextVar

from .errors import Abandoned

abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)
"""Whoever starts work that may be dropped puts an event here, and sets it to drop the work."""


def stop_if_abandoned() -> None:
    """Every statement calls this. So does each round of a long loop that makes none."""
    if (event := abandoned.get()) and event.is_set():
        raise Abandoned
