"""Who is calling: the user of a bearer token, or with none the user `studio`."""

from starlette.datastructures import Headers
from starlette.types import Scope

from ...domain.people.access.credentials import TOKEN_PREFIX
from ...domain.people.access.logins import is_disabled, password_hash
from ...domain.people.users import STUDIO
from ..people.tokens import bearer_in
from ..web.site import Site, host_of, is_loopback
from .hosting import Hosting

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "cf-connecting-ip")
_SET_TOKENS = (
    'Set DAYKEEPER_TOKENS to a JSON object such as {"owner": "<token>"}, or make a token with `daykeeper token`, and '
    "send the token as a bearer."
)


class Stranger(PermissionError):
    """The request is nobody's. The message says why."""


class Callers:
    def __init__(self, site: Site, hosting: Hosting) -> None:
        self._site, self._hosting = site, hosting

    @property
    def why_closed(self) -> str | None:
        """Why nobody is admitted but by a stored token, if that is so."""
        if self._site.fixed_tokens:
            return None
        if not self._hosting.is_dev:
            return f"Without a token this deployment admits nobody. {_SET_TOKENS}"
        if not is_loopback(host_of(self._hosting.url)):
            return f"With --host or --tunnel other machines can reach this server, so it needs tokens. {_SET_TOKENS}"
        return None

    @property
    def admits_studio(self) -> bool:
        return not (self._site.fixed_tokens or self.why_closed)

    def identify(self, request: Scope) -> str:
        """The id of the request's user. It may wait for the database."""
        token = bearer_in(Headers(scope=request)) or ""
        if self._site.fixed_tokens or token.startswith(TOKEN_PREFIX):
            return self._bearer(token)
        if not self._is_local(request):
            raise Stranger(self.why_closed or f"Only Studio and programs on this machine need no token. {_SET_TOKENS}")
        with self._site.credentials() as stored:
            # A person may have had this name since before it was set aside.
            if password_hash(stored.connection, STUDIO) or is_disabled(stored.connection, STUDIO):
                raise Stranger(f"The user {STUDIO!r} has a password or is disabled. {_SET_TOKENS}")
        return STUDIO

    def _is_local(self, request: Scope) -> bool:
        """CORS is not enough: a foreign page can still send a simple POST, or point its own name at this machine."""
        if not self.admits_studio:
            return False
        headers, (peer, _) = Headers(scope=request), request.get("client") or ("", 0)
        own = f"{request['scheme'].replace('ws', 'http')}://{headers.get('host', '')}"
        return (
            is_loopback(peer)
            and is_loopback(host_of(own))
            and headers.get("origin", own) in (own, *self._hosting.origins)
            and not any(name in headers for name in _PROXY_HEADERS)
        )

    def _bearer(self, token: str) -> str:
        with self._site.credentials() as stored:
            if not (user := self._site.fixed_tokens.user_of(token, stored)):
                raise Stranger("Send one of this server's tokens, as `Authorization: Bearer <token>`.")
            if is_disabled(stored.connection, user):
                raise Stranger("This account has been disabled.")
        return user
