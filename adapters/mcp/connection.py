"""One kept connection. It has a thread and an event loop of its own, so no server can hold up another."""

import asyncio
import json
import logging
import math
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import nullcontext, suppress
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
from mcp import Client, MCPError, types

from ..private_addresses import Fence, public_only
from .terms import Address, Endpoint, Program, Reason, RemoteTool, Reply, ServerFault
from .transports import over_http, over_stdio

T = TypeVar("T")

THREAD = "daykeeper-mcp"
STARTING_SECONDS = 150
IDLE_SECONDS = 600
MAX_TOOLS = 500
MAX_PAGES = 25


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self.last_used = time.monotonic()
        self._endpoint = endpoint
        self._client: Future[Client] = Future()
        self._ended: Future[None] = Future()
        self._closing = False
        self._reason: Reason | None = None
        self._fence: Fence | None = None
        self._scope: anyio.CancelScope | None = None
        # The process may prefer uvloop, whose sockets would pass the fence unseen.
        self._loop = asyncio.SelectorEventLoop() if isinstance(endpoint, Address) else asyncio.new_event_loop()
        threading.Thread(target=self._run, name=THREAD, daemon=True).start()

    @property
    def is_open(self) -> bool:
        return not (self._closing or self._ended.done())

    @property
    def has_worked(self) -> bool:
        return self._client.done()

    def tools(self, deadline: float) -> list[RemoteTool]:
        return self._ask(_tools, deadline)

    def call(self, tool: str, arguments: dict[str, Any], deadline: float) -> Reply:
        result = self._ask(lambda client: client.call_tool(tool, arguments), deadline)
        texts = [_text(each) for each in result.content]
        if not texts and result.structured_content is not None:
            texts = [json.dumps(result.structured_content, ensure_ascii=False)]
        return Reply("\n".join(texts), result.is_error)

    def close(self) -> Future[None]:
        """Returns at once. The future is done when a program has ended."""
        self._closing = True
        with suppress(RuntimeError):  # The loop has closed already.
            self._loop.call_soon_threadsafe(lambda: self._scope and self._scope.cancel())
        return self._ended

    def _ask(self, request: Callable[[Client], Awaitable[T]], deadline: float) -> T:
        self.last_used = time.monotonic()
        client, answer = self._await(self._client, deadline), Future[T]()

        async def ask() -> None:
            try:
                with self._fenced():
                    answer.set_result(await request(client))
            except Exception as error:  # noqa: BLE001 - whatever a server provokes in the SDK is that server's fault
                answer.set_exception(self._fault(error))

        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(lambda: self._loop.create_task(ask()))
        return self._await(answer, deadline)

    def _await(self, future: Future[T], deadline: float) -> T:
        either: list[Future[Any]] = [future, self._ended]
        wait(either, timeout=max(deadline - time.monotonic(), 0), return_when=FIRST_COMPLETED)
        if future.done():
            return future.result()
        raise self._fault() if self._ended.done() else ServerFault("slow")

    def _fault(self, error: Exception | None = None) -> ServerFault:
        if self._fence and self._fence.refused and not self.has_worked:
            return ServerFault("private")
        if isinstance(error, MCPError) and error.code in (types.INVALID_PARAMS, types.METHOD_NOT_FOUND):
            return ServerFault("rejected", error.message)
        if isinstance(error, MCPError) and error.code != types.CONNECTION_CLOSED and not self._reason:
            return ServerFault("erred", error.message)
        return ServerFault(self._reason or ("ended" if isinstance(self._endpoint, Program) else "unreachable"))

    def _fenced(self) -> Any:
        """The SDK runs a request in its sender's context, so each is fenced, and not only the loop."""
        fence = self._endpoint.fence if isinstance(self._endpoint, Address) else None
        return nullcontext() if fence is None else public_only(fence)

    def _note(self, reason: Reason) -> None:
        self._reason = reason

    def _run(self) -> None:
        try:
            with self._fenced() as self._fence, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._keep())
        except ServerFault as fault:
            self._note(fault.reason)
        except Exception as error:  # noqa: BLE001 - the thread's boundary
            # By its type alone, since its text may hold the URL.
            logging.getLogger(__name__).info("An MCP connection ended with %s", type(error).__name__)
        finally:
            self._ended.set_result(None)

    async def _keep(self) -> None:
        endpoint = self._endpoint
        transport = over_stdio(endpoint) if isinstance(endpoint, Program) else over_http(endpoint, self._note)
        us = types.Implementation(name="daykeeper", version=version("daykeeper"))
        with anyio.CancelScope() as self._scope:
            if self._closing:
                return
            self._scope.deadline = anyio.current_time() + STARTING_SECONDS
            # A result is not checked against the server's schema, whose patterns could take any time to match.
            async with Client(transport, client_info=us, cache=None, validate_tool_results=False) as client:
                self._scope.deadline = math.inf
                self._client.set_result(client)
                while (left := self.last_used + IDLE_SECONDS - time.monotonic()) > 0:
                    await anyio.sleep(left)
                self._closing = True


async def _tools(client: Client) -> list[RemoteTool]:
    found: list[types.Tool] = []
    cursor = None
    for _ in range(MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        found += page.tools
        if not (cursor := page.next_cursor) or len(found) >= MAX_TOOLS:
            break
    return [
        RemoteTool(t.name, t.description or "", t.input_schema, bool(t.annotations and t.annotations.read_only_hint))
        for t in found[:MAX_TOOLS]
    ]


def _text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.EmbeddedResource) and isinstance(block.resource, types.TextResourceContents):
        return block.resource.text
    return f"{block.name}: {block.uri}" if isinstance(block, types.ResourceLink) else f"[{block.type}]"


def _keep_out_of_the_log() -> None:
    """These libraries log whole URLs, and a traceback for each stray message."""
    for name in ("httpx2", "client", *(each for each in [*logging.root.manager.loggerDict] if each.startswith("mcp."))):
        logging.getLogger(name).addFilter(lambda record: record.threadName != THREAD)


_keep_out_of_the_log()
