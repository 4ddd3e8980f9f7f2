"""What a call must pass before it runs. Each check raises a Refusal."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from ...domain.core.calls.switches import Switch
from ...domain.core.records import Record
from ...domain.core.refusals import Refusal, Unfit
from ...domain.core.text import is_storable, made_storable
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.models.choice import model_settings
from ...tool_call import ToolCall
from .call import Dependencies
from .declaration import Tool

_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxdict, _SHORT.maxlevel = 80, 12, 2


def admitted(
    unit: UnitOfWork, dependencies: Dependencies, tool: Tool | None, tool_call: ToolCall, switch: Switch
) -> Tool:
    """The tool, if it exists, is in the caller's toolset, is set up, and is open to this user."""
    user = unit.user
    if tool is None:
        raise Refusal("call.unknown", tool=summary(tool_call.tool))
    if tool_call.toolset and not tool.is_in(tool_call.toolset):
        raise Refusal("call.other_toolset", tool=tool.name, toolset=tool_call.toolset)
    title = unit.voice.title(tool.name, tool.title)
    if not tool.allows(user.role):
        raise Refusal("call.not_permitted", title=title)
    if tool.needs and not tool.is_set_up(model_settings(unit.connection, dependencies.settings)):
        raise Refusal("call.not_set_up", title=title, what=tool.needs.what)
    if not switch.is_on_for(user.id):
        raise Refusal("call.retired" if switch.successor else "call.off", title=title, successor=switch.successor)
    return tool


def check_revision(unit: UnitOfWork, row: str, revision: int) -> None:
    """Refuse the call if a row, such as "entries/41", has changed since the caller read it."""
    table, _, number = row.partition("/")
    kind = Record.kinds[table]
    # A row that is gone is left for the tool to name.
    if any(each.revision != revision for each in unit.newest(kind, kind.table.c.id == int(number), limit=1)):
        raise Refusal("call.stale")


def validated(tool: Tool, tool_call: ToolCall) -> dict[str, Any]:
    """The call's arguments, as the tool's function takes them."""
    if not all(map(is_storable, _texts(tool_call.arguments))):
        raise Refusal("input.unstorable")
    try:
        return tool.validated(
            {name: value for name, value in tool_call.arguments.items() if name != "help" or not tool.help}
        )
    except ValidationError as error:
        raise Unfit("call.bad_arguments", error.errors()) from None


def _texts(arguments: Mapping[str, Any]) -> Iterator[str]:
    for value in arguments.values():
        yield from (each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str))


def summary(value: Any) -> str:
    """A value cut short enough for a log or an error message."""
    return made_storable(value[:80] if isinstance(value, str) else _SHORT.repr(value))
