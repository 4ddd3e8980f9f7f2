"""A real MCP server on the official SDK. Run as a script it speaks stdio; `Pantry` serves it over HTTP on loopback."""

import asyncio
import os
import socket
import sys
import threading
import time

import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

READS = ToolAnnotations(read_only_hint=True)
KEY = "k3y-0f-the-pantry"


def pantry(shelf):
    server = MCPServer("pantry", log_level="CRITICAL")

    @server.tool(annotations=READS)
    def stock() -> str:
        """What is on the shelf."""
        return ", ".join(shelf) or "nothing"

    @server.tool()
    def put(item: str) -> str:
        """Put something on the shelf."""
        shelf.append(item)
        return f"{item} is on the shelf"

    @server.tool()
    async def put_silently(item: str) -> str:
        shelf.append(item)
        await asyncio.sleep(600)
        return "late"

    @server.tool(annotations=READS)
    def echo(text: str, times: int = 1) -> str:
        return text * times

    @server.tool(annotations=READS)
    def complain() -> str:
        raise ToolError(f"the key {KEY} has expired")

    @server.tool(annotations=READS)
    def process() -> str:
        return f"{os.getpid()} {' '.join(os.environ)}"

    return server


class Pantry:
    """It wants KEY in the query or as a bearer token. While `stalled`, it takes requests and answers none."""

    def __init__(self):
        self.shelf, self.requests, self.stalled, self.port = [], 0, False, 0

    def __enter__(self):
        inner, listener = pantry(self.shelf).streamable_http_app(), socket.create_server(("127.0.0.1", self.port))

        async def app(scope, receive, send):
            if scope["type"] == "http":
                self.requests += 1
                while self.stalled:
                    await asyncio.sleep(0.05)
                if KEY.encode() not in scope["query_string"] + dict(scope["headers"]).get(b"authorization", b""):
                    await send({"type": "http.response.start", "status": 401})
                    return await send({"type": "http.response.body"})
            return await inner(scope, receive, send)

        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/mcp?key={KEY}"
        self._server = uvicorn.Server(
            uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1)
        )
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        while not self._server.started and self._thread.is_alive():
            time.sleep(0.01)
        return self

    def __exit__(self, *_):
        self.stalled, self._server.should_exit = False, True
        self._thread.join()


def program(*options, **more):
    """The entry that starts this server over stdio."""
    return {"command": sys.executable, "args": ["-P", __file__, *options], "timeout": 120, **more}


if __name__ == "__main__":
    if "--chatty" in sys.argv:
        for stream in (sys.stdout, sys.stderr):
            print("Warming the shelves...\n" * 50_000, file=stream, flush=True)
    pantry([]).run()
    if "--stubborn" in sys.argv:
        time.sleep(600)
