"""Named locks that hold across threads, event loops and processes.

One thread owns one unpooled connection and every queue. Callers only post messages to it, so waiting needs no thread
of its own, and letting go cannot block, fail or be cancelled half way.
"""

import asyncio
import hashlib
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import LiteralString

import psycopg

from .errors import DatabaseUnavailable, LockTimeout

logger = logging.getLogger(__name__)

_POLL = 0.025  # Seconds between tries for a lock that another process holds.
_HEARTBEAT = 1.0  # Seconds between checks that the connection, and so every held lock, is still there.
_LOCK = "SELECT n FROM unnest(%s::bigint[]) AS n WHERE pg_try_advisory_lock(n)"
_UNLOCK = "SELECT n FROM unnest(%s::bigint[]) AS n WHERE pg_advisory_unlock(n)"


class _Ticket:
    def __init__(self, key: str, timeout: float, lost: threading.Event | None) -> None:
        self.lost = lost
        digest = hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=8, person=b"daykeeper").digest()
        self.number = int.from_bytes(digest, signed=True)
        self.deadline = time.monotonic() + timeout
        self.granted: Future[None] = Future()
        self.granted.set_running_or_notify_cancel()  # A cancelled task must not cancel it under the clerk.


class Locks:
    """Not re-entrant: a holder that asks for its own key again waits for itself."""

    def __init__(self, connect: Callable[[], psycopg.Connection]) -> None:
        self._connect = connect
        self._hiring = threading.Lock()
        self._clerk: _Clerk | None = None

    @contextmanager
    def hold(self, key: str, timeout: float = 300, *, lost: threading.Event | None = None) -> Iterator[None]:
        """Hold `key` for the block, or raise `LockTimeout` after waiting `timeout` seconds.

        A lock goes with its connection, and is taken again. If another process has been quicker, `lost` is set.
        """
        with self._queued(key, timeout, lost) as granted:
            granted.result()
            yield

    @asynccontextmanager
    async def ahold(self, key: str, timeout: float = 300) -> AsyncIterator[None]:
        """`hold` for coroutines, in the same queue."""
        with self._queued(key, timeout) as granted:
            await asyncio.wrap_future(granted)
            yield

    def close(self) -> None:
        """Let go of every lock and turn away those who wait."""
        with self._hiring:
            clerk, self._clerk = self._clerk, None
        if clerk:
            clerk.inbox.put(None)
            clerk.join()

    @contextmanager
    def _queued(self, key: str, timeout: float, lost: threading.Event | None = None) -> Iterator[Future[None]]:
        ticket = _Ticket(key, timeout, lost)
        clerk = None
        try:
            with self._hiring:
                if self._clerk is None:
                    self._clerk = _Clerk(self._connect)
                    self._clerk.start()
                clerk = self._clerk
                clerk.inbox.put((ticket, True))
            yield ticket.granted
        finally:
            if clerk:
                clerk.inbox.put((ticket, False))


class _Clerk(threading.Thread):
    """Serves tickets in order of arrival. The first in a queue holds the lock, or is the one trying for it."""

    def __init__(self, connect: Callable[[], psycopg.Connection]) -> None:
        super().__init__(name="daykeeper-locks", daemon=True)
        # A ticket and whether it is arriving or leaving; None to close.
        self.inbox: SimpleQueue[tuple[_Ticket, bool] | None] = SimpleQueue()
        self._connect = connect
        self._connection: psycopg.Connection | None = None
        self._queues: dict[int, list[_Ticket]] = {}
        self._taken: set[int] = set()  # Held by the present connection.
        self._returned: set[int] = set()  # Of those, the ones whose holder has left.

    def run(self) -> None:
        while self._read_inbox():
            try:
                self._settle()
            except Exception as error:  # noqa: BLE001 - raised again in each waiter, who would otherwise hang
                self._disconnect()
                self._turn_away(self._waiting(), error)
            now = time.monotonic()
            self._turn_away(
                [ticket for ticket in self._waiting() if ticket.deadline <= now],
                LockTimeout("An earlier request is still being handled. Try again when it has finished."),
            )
        self._disconnect()
        self._turn_away(self._waiting(), DatabaseUnavailable("Daykeeper is shutting down. Try again once it is back."))

    def _read_inbox(self) -> bool:
        """Wait until there may be work, and take in every message. False when it is time to close."""
        patience = _POLL if self._waiting() else _HEARTBEAT if self._queues else None
        with suppress(Empty):
            while message := self.inbox.get(timeout=patience):
                ticket, arriving = message
                if arriving:
                    self._queues.setdefault(ticket.number, []).append(ticket)
                else:
                    self._remove(ticket)
                patience = 0
            return False
        return True

    def _settle(self) -> None:
        if not (self._queues or self._returned):
            return
        try:
            self._exchange()
        except psycopg.OperationalError:
            if any(queue[0].granted.done() for queue in self._queues.values()):
                logger.warning("The database connection was lost while locks were held; taking them again")
            self._disconnect()
            try:
                self._exchange()
            except psycopg.OperationalError as error:
                raise DatabaseUnavailable("The connection to the database was lost. Try again in a moment.") from error
        for number, (first, *_) in self._queues.items():
            if number in self._taken and not first.granted.done():
                first.granted.set_result(None)
            elif number not in self._taken and first.granted.done() and first.lost:
                first.lost.set()

    def _exchange(self) -> None:
        """Give back the locks that were returned, and try for every one that is wanted."""
        if self._returned:
            self._ask(_UNLOCK, self._returned)
            self._taken -= self._returned
            self._returned.clear()
        if self._queues:
            self._taken.update(self._ask(_LOCK, self._queues.keys() - self._taken))

    def _ask(self, statement: LiteralString, numbers: set[int]) -> list[int]:
        """Those for which it came out true."""
        self._connection = self._connection or self._connect()
        return [number for (number,) in self._connection.execute(statement, [list(numbers)])]

    def _waiting(self) -> list[_Ticket]:
        return [ticket for queue in self._queues.values() for ticket in queue if not ticket.granted.done()]

    def _turn_away(self, tickets: list[_Ticket], error: Exception) -> None:
        for ticket in tickets:
            self._remove(ticket)
            ticket.granted.set_exception(error)

    def _remove(self, ticket: _Ticket) -> None:
        queue = self._queues.get(ticket.number, [])
        if ticket not in queue:
            return
        if ticket is queue[0] and ticket.number in self._taken:
            self._returned.add(ticket.number)
        queue.remove(ticket)
        if not queue:
            del self._queues[ticket.number]

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        self._taken.clear()
        self._returned.clear()
