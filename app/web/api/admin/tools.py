"""Turning tools off, rolling them out to a share of users, and retiring them."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from .....domain.core.calls.switches import Switch, read_switches, set_switch
from .....language.wording import Localizer
from .....settings import Settings
from .....tools.runtime.call import Context
from .....tools.runtime.declaration import Risk, Tool
from ...dependencies import Admin, Keeper
from ...errors import Problem
from ...paging import Page, Paging
from ...rows import Body
from .acts import Acting

router = APIRouter(prefix="/tools")


class SwitchChange(Body):
    percent: Annotated[int, Field(ge=0, le=100, description="The share of users who have it: 0 is off.")] = 100
    successor: Annotated[str, Field(max_length=200)] | None = Field(None, description="Retires it for this tool.")


class SwitchedTool(BaseModel):
    name: str
    title: str
    description: str = Field(description="What a model reads.")
    toolset: str
    risk: Risk
    version: int
    needs: str | None = Field(description="What must be set up before it is offered, if it is not yet.")
    percent: int
    successor: str | None

    @classmethod
    def of(cls, tool: Tool, switch: Switch, settings: Settings, voice: Localizer) -> "SwitchedTool":
        declared = {name: getattr(tool, name) for name in ("name", "description", "toolset", "risk", "version")}
        return cls(
            **declared,
            title=voice.title(tool.name, tool.title),
            needs=tool.needs.what if tool.needs and not tool.is_set_up(settings) else None,
            percent=switch.percent,
            successor=switch.successor,
        )


@router.get("")
def list_switches(admin: Admin, keeper: Keeper, paging: Paging) -> Page[SwitchedTool]:
    with keeper.database.transaction() as connection:
        switches = read_switches(connection)
        settings = keeper.models.settings(connection)
    tools = sorted(keeper.registry.assemble(Context()).items())
    return paging.cut(
        [SwitchedTool.of(tool, switches.get(name, Switch(name)), settings, admin.voice) for name, tool in tools]
    )


@router.put("/{name}")
def change_switch(name: str, body: SwitchChange, admin: Admin, acts: Acting) -> SwitchedTool:
    """It holds for every process at once."""
    tools, switch = acts.keeper.registry.assemble(Context()), Switch(name, body.percent, body.successor or None)
    if name not in tools:
        raise Problem(404, "http.not_found")
    with acts.doing("change_switch", tool=name, **dict(body)) as unit:
        if successor := switch.successor:
            is_retired = read_switches(unit.connection).get(successor, Switch(successor)).successor
            if successor == name or successor not in tools or is_retired:
                raise Problem(422, "admin.bad_successor", name=successor)
        set_switch(unit.connection, switch)
        return SwitchedTool.of(tools[name], switch, acts.keeper.models.settings(unit.connection), admin.voice)
