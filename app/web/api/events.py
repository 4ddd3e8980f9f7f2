"""The stream that says when the caller's data has changed."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import asdict

from fastapi import APIRouter

from ....storage.announcements import ANYTHING, Announcement, Listener
from ..dependencies import Keeper, Visitor
from ..errors import Problem
from ..transfers import EventStream

router = APIRouter(tags=["Live updates"])

MAX_STREAMS = 50
"""For one user, in one process."""
MAX_PENDING = 100
HEARTBEAT_SECONDS = 20


@router.get("/events", response_class=EventStream)
async def follow_changes(visitor: Visitor, keeper: Keeper) -> EventStream:
    """Server-sent events, without end.

    `change` has the `kind` of thing that changed, and for a turn its conversation's thread as `id`. `refresh` comes
    first, and again whenever changes may have been missed. `beat` comes after 20 seconds of silence.
    """
    if keeper.database.listener.followers_of(visitor.id) >= MAX_STREAMS:
        raise Problem(429, "live.too_many", limit=MAX_STREAMS).retry_after(30)
    return EventStream(_events(keeper.database.listener, visitor.id))


class _Pending:
    """What a client has yet to be told. However slowly it reads, this stays small."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._arrived = asyncio.Event()
        self._announcements: dict[Announcement, None] = {}

    def add_from_any_thread(self, announcement: Announcement) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._add, announcement)

    async def take(self, seconds: float) -> list[Announcement]:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._arrived.wait(), seconds)
        self._arrived.clear()
        taken, self._announcements = list(self._announcements), {}
        return taken

    def _add(self, announcement: Announcement) -> None:
        self._announcements[announcement] = None
        if ANYTHING in self._announcements or len(self._announcements) > MAX_PENDING:
            self._announcements = {ANYTHING: None}
        self._arrived.set()


async def _events(listener: Listener, user_id: str) -> AsyncIterator[str]:
    pending = _Pending()
    with listener.following(user_id, pending.add_from_any_thread):
        while True:
            yield "".join(map(_event, await pending.take(HEARTBEAT_SECONDS))) or "event: beat\ndata: {}\n\n"


def _event(announcement: Announcement) -> str:
    if announcement == ANYTHING:
        return "event: refresh\ndata: {}\n\n"
    return f"event: change\ndata: {json.dumps(asdict(announcement))}\n\n"
