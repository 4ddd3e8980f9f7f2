"""What the routes and guards of one running app share."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from ...domain.people.access.credentials import Credentials
from ..keeper import Daykeeper
from ..people.tokens import FixedTokens
from .metrics import Metrics
from .runs import Runs
from .shares import Shares


class Site:
    """`hosts` are names that the app answers to, besides those in the settings."""

    def __init__(self, keeper: Daykeeper, hosts: Iterable[str] = ()) -> None:
        settings = keeper.settings
        self.keeper = keeper
        self.fixed_tokens = FixedTokens(settings.tokens)
        self.public_url = settings.public_url
        self.metrics = Metrics()
        self.runs = Runs(keeper)
        self.shares = Shares()
        self.closing = asyncio.Event()
        """Set when the server begins to stop. It waits for open responses, so event streams end on this."""
        names = ("localhost", host_of(self.public_url or ""), *settings.allowed_hosts, *hosts)
        self._hosts = {name.lower() for name in names if name}

    def answers_to(self, host_header: str) -> bool:
        """A foreign page can point its own name at this machine. It cannot do that with an address, so all pass."""
        host = host_of(f"//{host_header}")
        try:
            return host in self._hosts or bool(ip_address(host))
        except ValueError:
            return False

    def url(self, request: HTTPConnection, path: str = "/") -> str:
        """An address in this app, for use on another device."""
        return (self.public_url or f"{request.url.scheme}://{request.url.netloc}") + path

    @contextmanager
    def credentials(self) -> Iterator[Credentials]:
        with self.keeper.database.transaction() as connection:
            yield Credentials(connection, self.keeper.clock())


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removesuffix(".")
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
