"""What is said to and by an MCP server, without the SDK's types."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from typing import Any, Literal

Pairs = tuple[tuple[str, str], ...]
Reason = Literal[
    "unreachable", "no_host", "no_listener", "insecure", "not_found", "broken", "ended",
    "slow", "private", "refused", "no_program", "too_large", "rejected", "erred", "busy",
]  # fmt: skip


@dataclass(frozen=True)
class Program:
    command: str
    args: tuple[str, ...] = field(repr=False)
    env: Pairs = field(repr=False)
    cwd: str | None = None


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    headers: Pairs = field(repr=False)
    fence: tuple[IPv4Network | IPv6Network, ...] | None
    """The only private networks that may be reached. None lets it reach any."""


Endpoint = Program | Address


@dataclass(frozen=True)
class RemoteTool:
    name: str
    description: str
    schema: dict[str, Any]
    read_only: bool


@dataclass(frozen=True)
class Reply:
    text: str
    failed: bool


class ServerFault(Exception):
    """`detail` is the server's own words, so it may hold a secret."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason)
        self.reason: Reason = reason
        self.detail = detail
