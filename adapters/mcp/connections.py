"""The connections that this process keeps. Users never share one, since a server may keep state in it."""

import threading
import time
from concurrent.futures import wait
from typing import TYPE_CHECKING, Any

from .terms import Endpoint, RemoteTool, Reply, ServerFault

if TYPE_CHECKING:
    from .connection import Connection

MAX_CONNECTIONS = 100
LONGEST_CALL = 120
"""Seconds. A connection that was last used earlier than this has no call under way."""
CLOSING_SECONDS = 8


class Connections:
    def __init__(self) -> None:
        self._kept: dict[tuple[str, Endpoint], Connection] = {}
        self._lock = threading.Lock()

    def tools(self, user_id: str, endpoint: Endpoint, seconds: float) -> list[RemoteTool]:
        """What the server offers now. If a kept connection turns out to be dead, a new one is tried."""
        connection = self._to(user_id, endpoint)
        deadline, kept = time.monotonic() + seconds, connection.has_worked
        try:
            return connection.tools(deadline)
        except ServerFault as fault:
            # One that is only slow to start, as npx is the first time, goes on starting for the next try.
            if fault.reason != "slow" or kept:
                connection.close()
            if not kept or fault.reason == "slow":
                raise
        return self.tools(user_id, endpoint, deadline - time.monotonic())

    def call(self, user_id: str, endpoint: Endpoint, tool: str, arguments: dict[str, Any], seconds: float) -> Reply:
        """Sent once, whatever happens. Ask for `tools` first, which mends a dead connection."""
        return self._to(user_id, endpoint).call(tool, arguments, time.monotonic() + seconds)

    def close(self) -> None:
        with self._lock:
            kept, self._kept = self._kept, {}
        wait([each.close() for each in kept.values()], timeout=CLOSING_SECONDS)

    def _to(self, user_id: str, endpoint: Endpoint) -> "Connection":
        from .connection import Connection

        with self._lock:
            self._kept = {key: each for key, each in self._kept.items() if each.is_open}
            if (user_id, endpoint) not in self._kept:
                self._make_room(user_id)
                self._kept[user_id, endpoint] = Connection(endpoint)
            return self._kept[user_id, endpoint]

    def _make_room(self, user_id: str) -> None:
        """A user who has had their share gives up one of their own."""
        own = [each for (user, _), each in self._kept.items() if user == user_id]
        if len(own) >= MAX_CONNECTIONS // 4:
            min(own, key=lambda each: each.last_used).close()
        elif len(self._kept) >= MAX_CONNECTIONS:
            oldest = min(self._kept.values(), key=lambda each: each.last_used)
            if time.monotonic() - oldest.last_used < LONGEST_CALL:
                raise ServerFault("busy")
            oldest.close()
