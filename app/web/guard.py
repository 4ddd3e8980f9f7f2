"""What every request passes before its route: the host, the origin, who it is from, and the limits."""

import math
import time
from collections.abc import Sequence
from urllib.parse import unquote

from fastapi.routing import RouteContext, iter_route_contexts
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from ...domain.core.text import is_storable
from . import shell
from .api import PREFIX
from .bodies import CheckedBody
from .dependencies import administrator, signed_in
from .errors import Problem
from .identity import address_of, has_credentials, identify, identity_of
from .site import Site
from .streams import run_while_welcome

PROBES = ("/healthz", "/readyz")
"""A load balancer calls these by whatever name it knows the machine."""


class RequestGuard:
    def __init__(self, app: ASGIApp, site: Site, open_routes: Sequence[RouteContext]) -> None:
        self._app, self._site = app, site
        self._open, self._page = open_routes, list(iter_route_contexts(shell.router.routes))
        self._rates = Rates(site.keeper.settings.requests_per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in PROBES:
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if not self._site.answers_to(host := request.headers.get("host", "")):
            raise Problem(400, "http.unknown_host", host=host[:100])
        if not is_storable(scope["path"] + unquote(scope["query_string"].decode("latin-1"))):
            raise Problem(422, "input.unstorable")
        if _is_among(self._page, scope):  # The same for everybody, and needed to say that the database is down.
            return await self._app(scope, receive, send)
        await self._admit(request)
        return await run_while_welcome(self._app, self._site, request, CheckedBody(scope, receive), send)

    async def _admit(self, request: HTTPConnection) -> None:
        if has_credentials(request):
            request.state.identity = await run_in_threadpool(identify, self._site, request)
        identity = identity_of(request)
        self._rates.spend(f"user {identity.id}" if identity else f"address {address_of(request)}")
        if request.scope.get("method") not in ("GET", "HEAD", "OPTIONS"):
            self._check_origin(request, by_cookie=bool(identity and identity.session))
        # The route would ask too, but only after it had read the body.
        if (path := request.scope["path"]).startswith(f"{PREFIX}/") and not _is_among(self._open, request.scope):
            visitor = await signed_in(request, None)
            if path.startswith(f"{PREFIX}/admin/"):
                await administrator(visitor)

    def _check_origin(self, request: HTTPConnection, *, by_cookie: bool) -> None:
        """A foreign page can make a browser send the cookie, but not with a header of its own or a false origin."""
        origin = request.headers.get("origin")
        is_ours = origin in (None, self._site.public_url) or origin.partition("://")[2] == request.headers["host"]
        if not is_ours:
            raise Problem(403, "http.foreign_origin")
        if by_cookie and "x-requested-with" not in request.headers:
            raise Problem(403, "http.unmarked")


def _is_among(routes: Sequence[RouteContext], scope: Scope) -> bool:
    return any(scope.get("method") in (each.methods or ()) and each.path_regex.match(scope["path"]) for each in routes)


class Rates:
    """Each caller has a bucket that holds a minute's requests and refills evenly."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[str, float] = {}
        self._swept_at = time.monotonic()

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(caller, now), now) + 60 / self._per_minute
        if (wait := round(full_at - now - 60, 3)) > 0:
            raise Problem(429, "http.too_fast", limit=self._per_minute).retry_after(math.ceil(wait))
        self._full_at[caller] = full_at
        if now - self._swept_at > 60:
            self._full_at = {each: moment for each, moment in self._full_at.items() if moment > now}
            self._swept_at = now
