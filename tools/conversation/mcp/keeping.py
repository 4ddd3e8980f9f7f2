"""A user's list of MCP servers. No model can add or change one, so no text that a model reads can start a program."""

from typing import Annotated

from pydantic import Field

from ....domain.conversation.mcp.config import MAX_CONFIG, Short
from ....domain.conversation.mcp.servers import OwnServer, Servers
from ...runtime.call import Call
from ...runtime.declaration import HOST, UNLISTED, Risk, Toolset, tool
from ...runtime.parameters import Source
from ...runtime.views import View
from .calling import Name


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="List MCP servers", tags=("mcp", UNLISTED))
def mcp_server_list(call: Call) -> View:
    """The user's MCP servers."""
    voice, servers = call.voice, _servers(call).listed()
    lines = [" · ".join(filter(None, each.details(voice))) for each in servers]
    text = "\n".join([voice.say("mcp.list"), *lines]) if servers else voice.say("mcp.none")
    return View([each.facts() for each in servers], text)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Add MCP servers", tags=("mcp", HOST))
def mcp_server_save(call: Call, config: Annotated[str, Field(max_length=MAX_CONFIG), Source.SECRET]) -> list[OwnServer]:
    """Add the servers in a JSON text of the `mcpServers` form, in place of any with the same names."""
    return _servers(call).save(config)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Change an MCP server", tags=("mcp",))
def mcp_server_update(
    call: Call,
    name: Name,
    enabled: bool | None = None,
    allowed_tools: Annotated[list[Short], Field(max_length=200)] | None = None,
) -> OwnServer:
    """Turn a server on or off, or set its allow-list: names or patterns, with ["*"] for all."""
    values: dict[str, object] = {} if enabled is None else {"disabled": not enabled}
    if allowed_tools is not None:
        values["allowed_tools"] = None if "*" in allowed_tools else allowed_tools
    return _servers(call).change(name, **values)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Remove an MCP server", tags=("mcp",))
def mcp_server_delete(call: Call, name: Name) -> OwnServer:
    """Remove one of the user's own servers."""
    return _servers(call).remove(name)


def _servers(call: Call) -> Servers:
    return Servers(call.unit, call.outside.settings.mcp_config)
