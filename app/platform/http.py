"""Our part of the server's HTTP app: the workers' lifetime, and a guard for the routes that skip authentication."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ..keeper import Daykeeper
from .callers import Callers
from .hosting import Hosting

logger = logging.getLogger(__name__)


def build_app(keeper: Daykeeper, callers: Callers, hosting: Hosting) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        if callers.why_closed:
            logger.error(callers.why_closed)
        # It would log two lines for every pass, and there are two passes a second.
        logging.getLogger("apscheduler").setLevel(logging.WARNING)
        await asyncio.to_thread(keeper.database.open)
        keeper.start_workers()
        try:
            yield
        finally:
            # A deployment finishes its runs after this, so it keeps the database until the process ends.
            if hosting.is_dev:
                await asyncio.to_thread(keeper.close)

    return Starlette(lifespan=lifespan, middleware=[Middleware(_DebugRoutes, callers)])


@dataclass
class _DebugRoutes:
    """`langgraph dev` has routes that show any thread, wipe its store or deploy the project, and asks for no token."""

    app: ASGIApp
    callers: Callers

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(scope.get("root_path", "")) if scope["type"] == "http" else ""
        if path.startswith(("/internal/", "/deploy")) and not self.callers.is_local_owner(scope):
            await JSONResponse({"detail": "Not Found"}, 404)(scope, receive, send)
        else:
            await self.app(scope, receive, send)
