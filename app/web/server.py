"""Runs the web app on uvicorn."""

import asyncio
import socket

import uvicorn
from fastapi import FastAPI

from .site import Site

GRACE_SECONDS = 10
"""How long a request that is under way may take to finish once the server is told to stop."""
KEEP_ALIVE_SECONDS = 130
"""Longer than proxies and clients keep an idle connection, or a request could be sent on one just as it is closed."""


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        self.site: Site = app.state.site
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,  # Paths and queries hold feeds' secrets and what users search for.
            server_header=False,
            forwarded_allow_ips=[str(network) for network in self.site.keeper.settings.trusted_proxies],
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.site.closing.set()
        await asyncio.gather(super().shutdown(sockets), self.site.runs.finish(GRACE_SECONDS))


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free. A name with both kinds of address gets its IPv4 one."""
    family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda found: found[0])
    # With the protocol named, asyncio turns off Nagle's delay on each connection, which would add 40 ms to a response.
    listener = socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())
