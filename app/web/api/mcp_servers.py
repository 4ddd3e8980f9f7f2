"""The MCP servers that a user may call. What is secret in one can be written here, and never read."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.conversation.mcp.servers import Servers
from ....domain.core.refusals import Refusal
from ....tools.conversation.mcp.remote import Remote
from ..dependencies import InPerson, Keeper, Visitor
from ..rows import Body, Phrase
from ..writes import Receipt, Writer

router = APIRouter(prefix="/mcp/servers", tags=["MCP servers"])


class McpServer(BaseModel):
    name: str
    transport: Literal["http", "stdio"]
    place: str = Field(description="Its host or its program.")
    description: str
    allowed_tools: list[str] | None = Field(description="Names or patterns. Null allows all.")
    enabled: bool
    shared: bool = Field(description="It is from the admin's file, and cannot be changed here.")


class McpServerList(BaseModel):
    items: list[McpServer]


class McpTool(BaseModel):
    name: str
    description: str
    read_only: bool
    allowed: bool


class McpToolList(BaseModel):
    items: list[McpTool]


class McpConfig(Body):
    config: Annotated[str, Field(description="JSON text in the `mcpServers` form.")]


class McpServerChange(Body):
    enabled: bool | None = None
    allowed_tools: list[str] | None = Field(default=None, description='`["*"]` allows all.')


@router.get("")
def list_mcp_servers(keeper: Keeper, visitor: Visitor) -> McpServerList:
    with keeper.unit(visitor.context) as unit:
        servers = Servers(unit, keeper.settings.mcp_config).listed()
    return McpServerList(items=[McpServer(**each.facts()) for each in servers])


@router.post("")
def add_mcp_servers(servers: McpConfig, writer: Writer, _: InPerson) -> Receipt:
    """It needs a session: an admin's token, which other assistants hold, must not be able to start a program."""
    return Receipt.of(writer.write("mcp_server_save", {"config": servers.config}))


@router.patch("/{name}")
def change_mcp_server(name: Phrase, change: McpServerChange, writer: Writer) -> Receipt:
    return Receipt.of(writer.write("mcp_server_update", {"name": name, **change.model_dump()}))


@router.delete("/{name}")
def remove_mcp_server(name: Phrase, writer: Writer) -> Receipt:
    return Receipt.of(writer.write("mcp_server_delete", {"name": name}))


@router.get("/{name}/tools")
def list_mcp_tools(name: Phrase, keeper: Keeper, visitor: Visitor) -> McpToolList:
    """Connects to the server. Its user also sees the tools that their own allow-list leaves out."""
    with keeper.unit(visitor.context) as unit:
        found = Servers(unit, keeper.settings.mcp_config).usable([name])
    if not found:
        raise Refusal("mcp.no_such_server", name=name)
    remote, allows = Remote(found[0], unit.user, keeper.dependencies), found[0].config.allows
    return McpToolList(
        items=[
            McpTool(
                name=remote.clean(each.name),
                description=remote.clean(each.description)[:300],
                read_only=each.read_only,
                allowed=allows(each.name),
            )
            for each in (remote.tools() if found[0].shared else remote.all_tools())
        ]
    )
