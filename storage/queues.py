"""Waiting within a process, so that whoever waits holds no connection and takes little of the processor."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from functools import partial
from weakref import WeakValueDictionary

LONGEST_STAY = 1.0
"""Seconds. Work that takes longer is waiting for something or is large, and stops counting."""
_RECHECK = 0.5

_leave: ContextVar[Callable[[], None] | None] = ContextVar("leave", default=None)


def give_up_place() -> None:
    """Call it before a long wait. The caller's work goes on, and the next in its `Admission` begins."""
    if leave := _leave.get():
        leave()


class Admission:
    """Lets short pieces of work begin a few at a time, in order of arrival. All at once, each would cost more."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._lock = threading.Lock()
        self._waiting: deque[Future[None]] = deque()
        self._admitted_at: dict[Future[None], float] = {}

    @contextmanager
    def place(self) -> Iterator[None]:
        with self._ticket() as admitted:
            while not wait([admitted], _RECHECK).done:
                self._admit()
            yield

    @asynccontextmanager
    async def aplace(self) -> AsyncIterator[None]:
        """`place` for coroutines, in the same queue."""
        with self._ticket() as admitted:
            if not admitted.done():
                waiting = asyncio.wrap_future(admitted)
                while not (await asyncio.wait([waiting], timeout=_RECHECK))[0]:
                    self._admit()
            yield

    @contextmanager
    def _ticket(self) -> Iterator[Future[None]]:
        ticket: Future[None] = Future()
        _leave.set(partial(self._remove, ticket))  # Never reset: a generator may be closed in another context.
        try:
            self._waiting.append(ticket)
            self._admit()
            yield ticket
        finally:
            self._remove(ticket)

    def _remove(self, ticket: Future[None]) -> None:
        with self._lock:
            ticket.cancel()
            self._admitted_at.pop(ticket, None)
        self._admit()

    def _admit(self) -> None:
        with self._lock:
            now = time.monotonic()
            self._admitted_at = {each: at for each, at in self._admitted_at.items() if now - at < LONGEST_STAY}
            while self._waiting and len(self._admitted_at) < self._places:
                if (ticket := self._waiting.popleft()).set_running_or_notify_cancel():
                    self._admitted_at[ticket] = now
                    ticket.set_result(None)


class KeyedQueues:
    """One thread at a time for each key."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queues: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    @contextmanager
    def first_in(self, key: str) -> Iterator[None]:
        with self._lock:
            queue = self._queues.setdefault(key, threading.Semaphore())
        if not queue.acquire(blocking=False):
            give_up_place()
            queue.acquire()
        try:
            yield
        finally:
            queue.release()
