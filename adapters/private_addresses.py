"""Keeping a piece of work off this machine and its network.

The check is made on each address as it is connected to, so it holds for every library, after any redirect, and for a
name that resolves differently the second time.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any

Networks = Sequence[IPv4Network | IPv6Network]

_NAT64 = IPv6Network("64:ff9b::/96")


@dataclass
class Fence:
    allowed: Networks
    refused: bool = False
    """Whether the work tried to cross it. Libraries tend to swallow the error."""


_fence: ContextVar[Fence | None] = ContextVar("fence", default=None)


def is_allowed(host: str, allowed: Networks) -> bool:
    """False for anything but a public address or one in these networks; so also for a name."""
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return (address.is_global and not address.is_multicast) or any(address in network for network in allowed)


@contextmanager
def public_only(allowed: Networks = ()) -> Iterator[Fence]:
    """Within the block, in this thread, connecting to a private address raises PermissionError."""
    _watch()
    token = _fence.set(fence := Fence(allowed))
    try:
        yield fence
    finally:
        _fence.reset(token)


@cache
def _watch() -> None:
    sys.addaudithook(_check)  # It cannot be removed, so it is added only once something needs it.


def _check(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto") and (fence := _fence.get()):
        address = arguments[1]
        if not (isinstance(address, tuple) and is_allowed(str(address[0]), fence.allowed)):
            fence.refused = True
            raise PermissionError("private addresses are not allowed")
