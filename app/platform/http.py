"""Our part of the server's HTTP app: the web app, the workers' lifetime, and closing the server's debug routes."""

import asyncio
import logging
import signal
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from types import FrameType
from typing import Any

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..web.api import PREFIX
from ..web.site import Site
from .callers import Callers
from .hosting import Hosting

logger = logging.getLogger(__name__)

_THE_SERVERS_OWN = ("/metrics", "/openapi.json")


def build_app(web: FastAPI, callers: Callers, hosting: Hosting) -> Starlette:
    site: Site = web.state.site
    keeper = site.keeper

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[Any]:
        if callers.why_closed:
            logger.warning(callers.why_closed)
        await asyncio.to_thread(keeper.database.open)
        keeper.start_workers()
        _set_on_signals(site.closing)
        try:
            async with web.router.lifespan_context(web) as state:
                yield state
        finally:
            # A deployment finishes its runs after this, so it keeps the database until the process ends.
            if hosting.is_dev:
                await asyncio.to_thread(keeper.close)

    if hosting.is_aegra:
        return _AegraApp(web, lifespan=lifespan, title="Aegra")
    return Starlette(lifespan=lifespan, middleware=[Middleware(_WebApp, web), Middleware(_DebugRoutes)])


def _set_on_signals(closing: asyncio.Event) -> None:
    """The server tells an app that it is stopping only after every response has ended, and a stream never does."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    handlers = {int(n): handler for n in (signal.SIGINT, signal.SIGTERM) if callable(handler := signal.getsignal(n))}

    def stopping(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(closing.set)
        handlers[number](number, frame)

    for number in handlers:
        signal.signal(number, stopping)


class _WebApp:
    """Hands the web app its own paths, ahead of the server's authentication, CORS and access log.

    Its guard authenticates them instead: the server's would keep a stranger from the sign-in page.
    """

    def __init__(self, app: ASGIApp, web: FastAPI) -> None:
        self._app, self._web = app, web
        self._paths = [route.path_regex for route in iter_route_contexts(web.routes)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (path := _path(scope)) and self._is_ours(path, Headers(scope=scope)):
            await self._web({**scope, "path": path, "root_path": ""}, receive, send)
        else:
            await self._app(scope, receive, send)

    def _is_ours(self, path: str, headers: Headers) -> bool:
        if path == "/":  # For anything but a browser it is the server's health check.
            return "text/html" in headers.get("accept", "")
        is_routed = path.startswith(f"{PREFIX}/") or any(each.match(path) for each in self._paths)
        return is_routed and path not in _THE_SERVERS_OWN


class _AegraApp(FastAPI):
    """Aegra takes only a FastAPI app, and would put its own middleware around any that the app declares."""

    def __init__(self, web: FastAPI, **options: Any) -> None:
        super().__init__(**options)
        self._web = web

    def build_middleware_stack(self) -> ASGIApp:
        return _WebApp(super().build_middleware_stack(), self._web)


@dataclass
class _DebugRoutes:
    """`langgraph dev` has routes that show any thread, wipe its store or deploy the project, and asks for no token."""

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _path(scope).startswith(("/internal/", "/deploy")):
            await JSONResponse({"detail": "Not Found"}, 404)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


def _path(scope: Scope) -> str:
    return scope["path"].removeprefix(scope.get("root_path", "")) if scope["type"] == "http" else ""
