"""Each user's share of the server's threads, and ending a request's work when its client has gone."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from inspect import iscoroutinefunction
from weakref import WeakValueDictionary

from starlette.requests import Request

from ...storage.cancellation import abandoned

AT_ONCE = 4
"""Of one user's reads, and again of their other requests, so that reads go on while writes wait for an import."""


class Shares:
    def __init__(self) -> None:
        self._shares: WeakValueDictionary[tuple[str, bool], asyncio.Semaphore] = WeakValueDictionary()

    def of(self, user_id: str, *, reads: bool) -> asyncio.Semaphore:
        return self._shares.setdefault((user_id, reads), asyncio.Semaphore(AT_ONCE))

    @asynccontextmanager
    async def taken(self, request: Request, user_id: str) -> AsyncIterator[None]:
        """Only a route that is no coroutine holds a thread for as long as it runs."""
        if iscoroutinefunction(request.scope["endpoint"]):
            yield
        elif request.method == "GET":
            async with while_awaited(request), self.of(user_id, reads=True):
                yield
        else:
            async with self.of(user_id, reads=False):
                yield


@asynccontextmanager
async def while_awaited(request: Request) -> AsyncIterator[None]:
    """Work within is dropped if the client leaves. Whatever of the body has not been read yet is discarded."""
    gone = threading.Event()

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()

    watching, earlier = asyncio.create_task(watch()), abandoned.set(gone)
    try:
        yield
    finally:
        watching.cancel()
        abandoned.reset(earlier)
