"""Puts the web app together. Whoever runs it opens the keeper, starts its workers and closes it."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Depends, FastAPI
from fastapi.routing import iter_route_contexts
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware

from ..keeper import Daykeeper
from . import shell
from .api import PREFIX, routers
from .boundary import Boundary
from .dependencies import administrator, fair_share
from .described import DescribedApp
from .errors import EXPECTED, ErrorBody, answer
from .guard import RequestGuard
from .site import Site

_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "Refused. Nothing was changed."},
    "5XX": {
        "model": ErrorBody,
        "description": "Failed. 503: the database cannot be reached. 507: a disk is full.",
    },
}


def build_app(keeper: Daykeeper, hosts: Iterable[str] = ()) -> FastAPI:
    """`hosts` are names that it answers to, besides those in the settings."""
    site = Site(keeper, hosts)
    open_routes = [route for router in routers("open_router") for route in iter_route_contexts(router.routes)]
    app = DescribedApp(
        title="Daykeeper",
        version=version("daykeeper"),
        docs_url=None,  # FastAPI's two viewers load their code from another host.
        redoc_url=None,
        redirect_slashes=False,
        lifespan=_router().lifespan_context,
        middleware=[
            Middleware(Boundary, site.metrics),
            Middleware(GZipMiddleware, compresslevel=5),
            Middleware(RequestGuard, site, open_routes),
        ],
    )
    app.state.site = site
    for kind in EXPECTED:
        app.add_exception_handler(kind, answer)
    app.add_exception_handler(404, shell.missing)
    app.router.routes += _router().routes
    site.metrics.learn(app.routes)
    return app


@cache
def _router() -> APIRouter:
    """Every route. They take most of a second to prepare and find their site by the request, so apps share them."""
    every = APIRouter(responses=_ERRORS, redirect_slashes=False)
    for router in routers("open_router"):
        every.include_router(router)
    for router in routers("admin_router"):
        every.include_router(router, prefix=f"{PREFIX}/admin", dependencies=[Depends(administrator)])
    for router in routers("router"):
        every.include_router(router, prefix=PREFIX, dependencies=[Depends(fair_share, scope="function")])
    every.include_router(shell.router)
    return every
