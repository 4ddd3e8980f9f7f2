"""`daykeeper tools`: which tools there are, and who has them."""

from difflib import get_close_matches
from typing import Any

from ...domain.calls.switches import Switch, read_switches
from ...tools.declaration import Tool, Toolset
from .boundary import Complaint
from .visit import Visit

ROOM_FOR_TITLES = 64


def set_switch(visit: Visit, name: str, percent: int, successor: str | None) -> None:
    _named(visit, name)
    if successor is not None:
        _named(visit, successor)
        # A model is told to call the successor, so one that is itself retired could send it round in a circle.
        if successor == name or _switches(visit)[successor].successor:
            raise Complaint(visit.say("tools.bad_successor", tool=name, successor=successor))
    visit.keeper.switch(name, percent=percent, successor=successor)


def show_tools(visit: Visit, name: str | None, *, as_json: bool) -> None:
    tools, switches = visit.tools.values() if name is None else [_named(visit, name)], _switches(visit)
    if as_json:
        visit.screen.json([_facts(tool, switches[tool.name]) for tool in tools])
        return
    screen = visit.screen
    shown = ("tool", "title", "risk", "switch") if screen.width >= ROOM_FOR_TITLES else ("tool", "risk", "switch")
    columns = {column: visit.say(f"tools.columns.{column}") for column in shown}
    for toolset in Toolset:
        rows = [_row(visit, tool, switches[tool.name]) for tool in tools if tool.toolset == toolset]
        if not screen.is_terminal:
            for row in rows:
                screen.write("\t".join([toolset, *row.values()]))
        elif rows:
            screen.table(toolset, columns, [[row[column] for column in shown] for row in rows])
            screen.gap()


def _named(visit: Visit, name: str) -> Tool:
    if name in visit.tools:
        return visit.tools[name]
    near = get_close_matches(name, visit.tools, n=1)
    raise Complaint(visit.say("tools.near", tool=name, near=near[0]) if near else visit.say("tools.unknown", tool=name))


def _switches(visit: Visit) -> dict[str, Switch]:
    with visit.keeper.unit(visit.user) as unit:
        return {name: Switch(name) for name in visit.tools} | read_switches(unit.connection)


def _state(switch: Switch) -> str:
    return "retired" if switch.successor else {0: "off", 100: "on"}.get(switch.percent, "rollout")


def _row(visit: Visit, tool: Tool, switch: Switch) -> dict[str, str]:
    state = visit.say(f"tools.states.{_state(switch)}", percent=switch.percent, successor=switch.successor)
    title, risk = visit.voice.title(tool.name, tool.title), visit.say(f"tools.risks.{tool.risk}")
    return {"tool": tool.name, "title": title, "risk": risk, "switch": state}


def _facts(tool: Tool, switch: Switch) -> dict[str, Any]:
    declared = ("name", "toolset", "title", "description", "risk", "role", "tags", "timeout", "version")
    state = {"switch": _state(switch), "percent": switch.percent, "successor": switch.successor}
    return {name: getattr(tool, name) for name in declared} | state
