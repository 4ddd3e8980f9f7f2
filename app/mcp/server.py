"""The SDK's server around a `McpHandler`, and its two transports."""

import logging
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

import anyio
from anyio.to_thread import run_sync
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from ...storage.errors import DiskFull, StorageError
from ..keeper import Daykeeper, User
from .handler import McpHandler

logger = logging.getLogger(__name__)

T = TypeVar("T")

INSTRUCTIONS = (
    "One person's ledger, reminders and memory. Pass times and amounts in their own words, in Chinese or English: "
    '"tomorrow 8am", "412/4". They are read in that person\'s time zone and currency. Only a result whose status is '
    '"done" has changed anything, and its text is the receipt to show.'
)


def serve_stdio(keeper: Daykeeper, user: str) -> None:
    async def serve() -> None:
        server = _server(McpHandler(keeper, user))
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


async def answer_http(keeper: Daykeeper, user: User, scope: Scope, receive: Receive, send: Send) -> None:
    """One request, with a server of its own."""
    sessions = StreamableHTTPSessionManager(_server(McpHandler(keeper, user)), json_response=True, stateless=True)
    async with sessions.run():
        await sessions.handle_request(scope, receive, send)


def _server(handler: McpHandler) -> Server[Any]:
    async def list_tools(_context: object, _page: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await _guarded(handler.tools))

    async def call_tool(_context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        return await _guarded(partial(handler.call, call.name, call.arguments or {}))

    return Server(
        "daykeeper",
        version=version("daykeeper"),
        instructions=INSTRUCTIONS,
        get_tool_input_schema=lambda _: None,  # No tool takes headers, so a call need not list them all to see.
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _guarded(work: Callable[[], T]) -> T:
    try:
        return await run_sync(work)
    except DiskFull as error:
        raise MCPError(types.INTERNAL_ERROR, str(error)) from None
    except StorageError as error:
        logger.warning("An MCP request found no database: %s", error)
        raise MCPError(types.INTERNAL_ERROR, "The database cannot be reached. Retry with the same key.") from None
    except Exception:  # The boundary: the SDK might pass an error's own text on.
        logger.exception("An MCP request failed")
        raise MCPError(types.INTERNAL_ERROR, "The request failed. Daykeeper's log says why.") from None
