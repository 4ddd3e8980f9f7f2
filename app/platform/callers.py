"""Who is calling: the user of a bearer token, or the person at this machine."""

import re
from collections.abc import Mapping
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope

from ...domain.accounts import OWNER
from ...domain.text import checked_id
from .hosting import Hosting, Misconfigured

MIN_TOKEN = 24

_TOKEN = re.compile(rf"[!-~]{{{MIN_TOKEN},}}")
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "cf-connecting-ip")
_SET_TOKENS = 'Set DAYKEEPER_TOKENS to a JSON object such as {"owner": "<token>"}, and send the token as a bearer.'
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(32))"'


class Stranger(PermissionError):
    """The request is nobody's. The message says why."""


class Callers:
    def __init__(self, tokens: Mapping[str, str], hosting: Hosting) -> None:
        self._users = _users_by_digest(tokens)
        self._hosting = hosting

    @property
    def why_closed(self) -> str | None:
        """Why nobody at all is admitted, if that is so."""
        if self._users:
            return None
        if not self._hosting.is_dev:
            return f"This deployment has no tokens, so it admits nobody. {_SET_TOKENS}"
        if not _is_loopback(self._hosting.url):
            return f"With --host or --tunnel other machines can reach this server, so it needs tokens. {_SET_TOKENS}"
        return None

    def identify(self, request: Scope) -> str:
        """The id of the request's user."""
        if self._users:
            return self._bearer(Headers(scope=request))
        if not self.is_local_owner(request):
            raise Stranger(self.why_closed or f"Only Studio and programs on this machine need no token. {_SET_TOKENS}")
        return OWNER

    def is_local_owner(self, request: Scope) -> bool:
        """CORS is not enough: a foreign page can still send a simple POST, or point its own name at this machine."""
        if self._users or self.why_closed:
            return False
        headers, (peer, _) = Headers(scope=request), request.get("client") or ("", 0)
        own = f"{request['scheme'].replace('ws', 'http')}://{headers.get('host', '')}"
        return (
            _is_loopback_host(peer)
            and _is_loopback(own)
            and headers.get("origin", own) in (own, *self._hosting.origins)
            and not any(name in headers for name in _PROXY_HEADERS)
        )

    def _bearer(self, headers: Headers) -> str:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        offered = _digest(token.strip())
        # Every digest is compared, so the time taken tells nothing about any token.
        matches = [user for digest, user in self._users.items() if compare_digest(digest, offered)]
        if scheme.lower() != "bearer" or not matches:
            raise Stranger("Send one of this server's tokens, as `Authorization: Bearer <token>`.")
        return matches[0]


def _users_by_digest(tokens: Mapping[str, str]) -> dict[bytes, str]:
    users: dict[bytes, str] = {}
    for user, token in tokens.items():
        checked_id(user, "A user id in DAYKEEPER_TOKENS")
        if not _TOKEN.fullmatch(token):
            raise Misconfigured(
                f"Each token in DAYKEEPER_TOKENS must be at least {MIN_TOKEN} ASCII characters with no space, and the "
                f"one for {_shown(user)} is not. {_MAKE_ONE}"
            )
        if (first := users.setdefault(_digest(token), user)) != user:
            raise Misconfigured(f"In DAYKEEPER_TOKENS, {first!r} and {user!r} share a token. {_MAKE_ONE}")
    return users


def _shown(user: str) -> str:
    """Where ids and tokens were swapped, the id is a secret."""
    return repr(user[:8] + "…" if _TOKEN.fullmatch(user) else user)


def _digest(token: str) -> bytes:
    return sha256(token.encode()).digest()


def _is_loopback(url: str) -> bool:
    try:
        return _is_loopback_host(urlsplit(url).hostname or "")
    except ValueError:
        return False


def _is_loopback_host(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
