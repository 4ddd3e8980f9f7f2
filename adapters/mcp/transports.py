"""The SDK's two transports, with the limits that a stranger's server calls for."""

import os
import shutil
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, cast

import httpx2
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from .terms import Address, Program, Reason, ServerFault

MAX_MESSAGE = 4 * 2**20

Note = Callable[[Reason], None]
"""Tells the connection why it is about to fail, which the SDK's own error would not."""


@asynccontextmanager
async def over_stdio(program: Program) -> AsyncIterator[Any]:
    env = dict(program.env)
    command = str(Path(program.cwd or "", program.command).absolute()) if os.sep in program.command else program.command
    if not (found := shutil.which(command, path=env.get("PATH"))):
        raise ServerFault("no_program")
    tether = ["-I", "-S", str(Path(__file__).with_name("tether.py")), str(os.getpid()), str(MAX_MESSAGE)]
    server = StdioServerParameters(
        command=sys.executable, args=[*tether, found, *program.args], env=env, cwd=program.cwd
    )
    # What a server logs may hold its secrets, and has no end.
    with Path(os.devnull).open("w") as nowhere:
        async with stdio_client(server, nowhere) as streams:
            yield streams


@asynccontextmanager
async def over_http(address: Address, note: Note) -> AsyncIterator[Any]:
    async def check(response: httpx2.Response) -> None:
        status = response.status_code if response.request.method == "POST" else 0
        if status in (401, 403):
            note("refused")
        elif status in (404, 405) or status >= 500:
            note("broken" if status >= 500 else "not_found")
        if response.headers.get("content-encoding", "identity") != "identity":  # It could unpack to any size.
            raise httpx2.DecodingError("The response is compressed.")
        response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream), note)

    client = _Noting(
        note,
        headers=[*address.headers, ("Accept-Encoding", "identity")],
        timeout=httpx2.Timeout(30, read=None),
        event_hooks={"response": [check]},
        trust_env=address.fence is None,  # Behind a proxy, the fence would see only the proxy's address.
    )
    async with client, streamable_http_client(address.url, http_client=client, max_sse_event_size=None) as streams:
        yield streams


class _Noting(httpx2.AsyncClient):
    """Notes why a connection could not be made, by the error's type alone: its text may hold the URL."""

    def __init__(self, note: Note, **options: Any) -> None:
        super().__init__(**options)
        self._note = note

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            return await super().send(request, **options)
        except httpx2.ConnectError as error:
            self._note(_why_unconnected(error))
            raise


def _why_unconnected(error: BaseException | None) -> Reason:
    while error and not isinstance(error, socket.gaierror | ssl.SSLError):
        error = error.__cause__ or error.__context__
    return "no_listener" if error is None else "insecure" if isinstance(error, ssl.SSLError) else "no_host"


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, note: Note) -> None:
        self._stream, self._note = stream, note

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            if (size := size + len(chunk)) > MAX_MESSAGE:
                self._note("too_large")
                raise httpx2.ReadError("The response is too large.")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
