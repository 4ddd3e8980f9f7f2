"""Word that a user's data has changed, from any process to every other, by Postgres's NOTIFY.

Triggers announce journalled rows, answered turns, notifications and deliveries. An announcement is delivered when its
transaction commits, and equal ones of a transaction are delivered once.
"""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
from sqlalchemy import Connection, func, select

from .errors import StorageError

logger = logging.getLogger(__name__)

CHANNEL = "daykeeper"
_TICK = 0.25  # Seconds between looks at whether to stop.
_RETRY = 1.0


@dataclass(frozen=True)
class Announcement:
    """It names what changed, and never holds what a user wrote."""

    kind: str
    """A table's name."""
    id: str | None = None


ANYTHING = Announcement("*")
"""From now on nothing is missed, but anything may have changed before: listening has just begun, or begun again."""

Follower = Callable[[Announcement], None]


def announce(connection: Connection, user_id: str, kind: str, id: str | None = None) -> None:
    """For a change that no trigger sees."""
    connection.execute(select(func.daykeeper.announce(user_id, kind, id)))


class Listener:
    """One connection and one thread, from the first follower until `close`."""

    def __init__(self, connect: Callable[[], psycopg.Connection]) -> None:
        self._connect = connect
        self._lock = threading.Lock()
        self._followers: dict[str, list[Follower]] = {}
        self._thread: threading.Thread | None = None
        self._closing = threading.Event()
        self._is_listening = False

    @contextmanager
    def following(self, user_id: str, follower: Follower) -> Iterator[None]:
        """`follower` gets ANYTHING first. It runs in the listener's thread, so it must neither wait nor raise."""
        with self._lock:
            self._followers.setdefault(user_id, []).append(follower)
            if self._is_listening:
                follower(ANYTHING)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="daykeeper-listener", daemon=True)
                self._thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._followers[user_id].remove(follower)
                if not self._followers[user_id]:
                    del self._followers[user_id]

    def followers_of(self, user_id: str) -> int:
        return len(self._followers.get(user_id, ()))

    def close(self) -> None:
        if thread := self._thread:
            self._closing.set()
            thread.join()
            self._closing.clear()
            self._thread = None

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                with self._connect() as connection:
                    self._listen(connection)
            except (psycopg.Error, StorageError) as error:
                if self._is_listening:
                    logger.warning("Live updates wait for the database: %s", error)
            with self._lock:
                self._is_listening = False
            self._closing.wait(_RETRY)

    def _listen(self, connection: psycopg.Connection) -> None:
        connection.execute(f"LISTEN {CHANNEL}")
        with self._lock:
            self._is_listening = True
            for follower in (each for followers in self._followers.values() for each in followers):
                follower(ANYTHING)
        while not self._closing.is_set():
            for notice in connection.notifies(timeout=_TICK):
                self._pass_on(notice.payload)

    def _pass_on(self, payload: str) -> None:
        try:
            told = json.loads(payload)
            user_id, announcement = str(told["user"]), Announcement(told["kind"], told["id"])
        except (ValueError, LookupError, TypeError):
            logger.warning("Something else is notifying on the channel %r", CHANNEL)
            return
        with self._lock:
            for follower in self._followers.get(user_id, ()):
                follower(announcement)
