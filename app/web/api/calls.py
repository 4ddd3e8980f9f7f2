"""Any tool by its name, the answer to a proposal, and undo."""

from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from ....domain.core.text import Storable
from ....tools.runtime.call import Context
from ....tools.runtime.declaration import HOST, Risk, Tool, Toolset
from ....tools.runtime.schema import described
from ....tools.runtime.views import Table
from ...keeper import Daykeeper
from ..dependencies import Keeper, Visitor
from ..errors import Problem
from ..rows import Body
from ..writes import Receipt, Writer, done

router = APIRouter(tags=["Calls"])

Name = Annotated[Storable, Path(max_length=300)]

# An MCP server may be a program on this machine, and an outside database a file on it.
_MAY_REACH_THE_HOST = {HOST, "mcp", "sql"}


class ToolInfo(BaseModel):
    name: str
    title: str
    description: str
    toolset: str
    risk: Risk
    parameters: dict[str, Any] = Field(description="A JSON Schema of its arguments.")


class Tools(BaseModel):
    items: list[ToolInfo]


class Result(Receipt):
    data: Any = Field(description="The tool's result.")
    table: Table | None


class Undo(Body):
    change_id: Storable
    rows: list[Storable] = Field(default=[], description='Only these rows of the change, such as "entries/41".')


@router.get("/tools")
def list_tools(keeper: Keeper, visitor: Visitor) -> Tools:
    """The tools that you may call."""
    return Tools(
        items=[
            ToolInfo(
                name=tool.name,
                title=visitor.voice.title(tool.name, tool.title),
                description=f"{tool.description} {tool.help}".strip(),
                toolset=tool.toolset,
                risk=tool.risk,
                parameters=described(tool)["function"]["parameters"],
            )
            for tool in _offered(keeper, visitor.context)
        ]
    )


@router.post("/tools/{name}")
def call_tool(name: Name, writer: Writer, visitor: Visitor, arguments: dict[str, Any] | None = None) -> Result:
    """Call a tool, with the body as its arguments."""
    if all(tool.name != name for tool in _offered(writer.keeper, visitor.context)):
        raise Problem(404, "call.unknown", tool=name)
    outcome = writer.write(name, arguments or {})
    return Result(receipt=outcome.text, change_id=outcome.change_id, data=outcome.data, table=outcome.table)


@router.post("/proposals/{id}/confirm")
def confirm_proposal(id: Name, keeper: Keeper, visitor: Visitor) -> Result:
    """Apply a proposal as it was previewed, unless one of its rows has changed. A second yes changes no more."""
    outcome = done(keeper.confirm(visitor.context, id))
    return Result(receipt=outcome.text, change_id=outcome.change_id, data=outcome.data, table=outcome.table)


@router.post("/proposals/{id}/reject")
def reject_proposal(id: Name, keeper: Keeper, visitor: Visitor) -> Receipt:
    if not keeper.reject(visitor.context, id):
        raise Problem(409, "proposal.gone")
    return Receipt(receipt=visitor.voice.say("proposal.rejected"), change_id=None)


@router.post("/undo")
def undo(change: Undo, writer: Writer) -> Receipt:
    """Revert one change, whether or not it is the latest. If later ones stand in the way, the error says how."""
    return Receipt.of(writer.write("undo_change", change.model_dump()))


def _offered(keeper: Daykeeper, context: Context) -> list[Tool]:
    """A direct tool trusts its caller with paths and secrets, so it is reached only by a route of its own."""
    in_chat = (tool for tool in keeper.available(context) if tool.toolset != Toolset.DIRECT)
    return [tool for tool in in_chat if _MAY_REACH_THE_HOST.isdisjoint(tool.tags)]
