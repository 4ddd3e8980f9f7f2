"""`daykeeper tools`: which tools there are, and who has them."""

from difflib import get_close_matches
from typing import Any

from ...domain.core.calls.switches import Switch, read_switches
from ...tools.runtime.declaration import Tool, Toolset
from .context import CommandContext
from .errors import CommandError

ROOM_FOR_TITLES = 64


def set_switch(command: CommandContext, name: str, percent: int, successor: str | None) -> None:
    _named(command, name)
    if successor is not None:
        _named(command, successor)
        # A model is told to call the successor, so one that is itself retired could send it round in a circle.
        if successor == name or _switches(command)[successor].successor:
            raise CommandError(command.say("tools.bad_successor", tool=name, successor=successor))
    command.keeper.switch(name, percent=percent, successor=successor)


def show_tools(command: CommandContext, name: str | None, *, as_json: bool) -> None:
    tools, switches = command.tools.values() if name is None else [_named(command, name)], _switches(command)
    if as_json:
        command.screen.json([_facts(tool, switches[tool.name]) for tool in tools])
        return
    screen = command.screen
    shown = ("tool", "title", "risk", "switch") if screen.width >= ROOM_FOR_TITLES else ("tool", "risk", "switch")
    columns = {column: command.say(f"tools.columns.{column}") for column in shown}
    for toolset in (*(domain.name for domain in command.keeper.domains), Toolset.COMMON, Toolset.DIRECT):
        rows = [_row(command, tool, switches[tool.name]) for tool in tools if tool.toolset == toolset]
        if not screen.is_terminal:
            for row in rows:
                screen.write("\t".join([toolset, *row.values()]))
        elif rows:
            screen.table(toolset, columns, [[row[column] for column in shown] for row in rows])
            screen.gap()


def _named(command: CommandContext, name: str) -> Tool:
    if name in command.tools:
        return command.tools[name]
    near = get_close_matches(name, command.tools, n=1)
    raise CommandError(
        command.say("tools.near", tool=name, near=near[0]) if near else command.say("tools.unknown", tool=name)
    )


def _switches(command: CommandContext) -> dict[str, Switch]:
    with command.keeper.unit(command.user) as unit:
        return {name: Switch(name) for name in command.tools} | read_switches(unit.connection)


def _state(switch: Switch) -> str:
    return "retired" if switch.successor else {0: "off", 100: "on"}.get(switch.percent, "rollout")


def _row(command: CommandContext, tool: Tool, switch: Switch) -> dict[str, str]:
    state = command.say(f"tools.states.{_state(switch)}", percent=switch.percent, successor=switch.successor)
    title, risk = command.voice.title(tool.name, tool.title), command.say(f"tools.risks.{tool.risk}")
    return {"tool": tool.name, "title": title, "risk": risk, "switch": state}


def _facts(tool: Tool, switch: Switch) -> dict[str, Any]:
    declared = ("name", "toolset", "title", "description", "risk", "role", "tags", "timeout", "version")
    state = {"switch": _state(switch), "percent": switch.percent, "successor": switch.successor}
    return {name: getattr(tool, name) for name in declared} | state
