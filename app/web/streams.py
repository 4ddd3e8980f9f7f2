"""An event stream has no end of its own. It is given one when the server stops, or its caller is no longer let in."""

import asyncio
from contextlib import suppress

import anyio
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Send

from ...storage.errors import StorageError
from .identity import identify, identity_of
from .site import Site

RECHECK_SECONDS = 15


async def run_while_welcome(app: ASGIApp, site: Site, request: HTTPConnection, receive: Receive, send: Send) -> None:
    watcher: asyncio.Task[None] | None = None
    is_complete = False

    async def watch() -> None:
        with site.metrics.open_streams.track_inprogress():
            await _until_unwelcome(site, request)
        running.cancel()

    async def watching(message: Message) -> None:
        nonlocal watcher, is_complete
        if message["type"] == "http.response.start":
            if Headers(raw=message.get("headers", [])).get("content-type", "").startswith("text/event-stream"):
                watcher = asyncio.create_task(watch())
        else:
            is_complete = not message.get("more_body")
        await send(message)

    try:
        with anyio.CancelScope() as running:
            await app(request.scope, receive, watching)
    finally:
        if watcher:
            watcher.cancel()
    if running.cancelled_caught and not is_complete:
        await send({"type": "http.response.body"})


async def _until_unwelcome(site: Site, request: HTTPConnection) -> None:
    first = identity_of(request)
    while True:
        with anyio.move_on_after(RECHECK_SECONDS):
            await site.closing.wait()
            return
        with suppress(StorageError):
            if first:
                now = await run_in_threadpool(identify, site, request)
                if not now or now.disabled or now.role != first.role:
                    return
