"""The SDK's two transports, with the limits that a stranger's server calls for."""

import os
import shutil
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
        if response.status_code in (401, 403) and response.request.method == "POST":
            note("refused")
        if response.headers.get("content-encoding", "identity") != "identity":  # It could unpack to any size.
            raise httpx2.DecodingError("The response is compressed.")
        response.stream = _Capped(cast(httpx2.AsyncByteStream, response.stream), note)

    client = httpx2.AsyncClient(
        headers=[*address.headers, ("Accept-Encoding", "identity")],
        timeout=httpx2.Timeout(30, read=None),
        event_hooks={"response": [check]},
        trust_env=address.fence is None,  # Behind a proxy, the fence would see only the proxy's address.
    )
    async with client, streamable_http_client(address.url, http_client=client, max_sse_event_size=None) as streams:
        yield streams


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
