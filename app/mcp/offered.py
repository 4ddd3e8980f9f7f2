"""Which tools other assistants get, and what they are told of each."""

from collections.abc import Iterable
from typing import Any

from mcp import types

from ...tools.runtime.declaration import HOST, Risk, Tool, Toolset
from ...tools.runtime.schema import function_schema

KEY = "idempotency_key"
CONFIRM, REJECT = "proposal_confirm", "proposal_reject"

_TOOLSETS = (Toolset.LEDGER, Toolset.SCHEDULE, Toolset.MEMORY)
_TAGS = {"money", "time", "todo", "briefing", "memory", "profile"}
"""Named one by one, so that a new kind of tool is not offered until somebody decides that it should be."""
_BUILT_IN = "daykeeper.tools"
_KEY = {"type": "string", "description": "Optional and unique. The same call with the same key has no second effect."}
_PROPOSAL = {"type": "object", "properties": {"proposal_id": {"type": "string"}}, "required": ["proposal_id"]}
_DESCRIPTIONS = {
    "undo_change": "Revert the change that a result's change_id names, unless its rows have changed since.",
}


def _verdict(name: str, title: str, description: str, *, destructive: bool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=False, destructive_hint=destructive, idempotent_hint=True, open_world_hint=False
    )
    return types.Tool(name=name, title=title, description=description, input_schema=_PROPOSAL, annotations=hints)


VERDICTS = [
    _verdict(
        CONFIRM,
        "Apply a proposal",
        "Apply a proposal. Show the user its text first, and call this only after they have said yes.",
        destructive=True,
    ),
    _verdict(REJECT, "Drop a proposal", "Drop a proposal that the user does not want.", destructive=False),
]


def offered(available: Iterable[Tool]) -> dict[str, Tool]:
    return {each.name: each for each in available if each.name == "undo_change" or _is_for_others(each)}


def listed(tool: Tool, title: str) -> types.Tool:
    description = " ".join(filter(None, [_DESCRIPTIONS.get(tool.name, tool.description), tool.help]))
    schema: dict[str, Any] = function_schema(tool.name, description, tool.parameters)["function"]["parameters"]
    reads = tool.risk == Risk.READ
    if not reads:
        schema["properties"] = schema.get("properties", {}) | {KEY: _KEY}
    annotations = types.ToolAnnotations(
        read_only_hint=reads,
        # Only these can do nothing but add. A `_save` may replace what was there.
        destructive_hint=not (reads or tool.name.endswith(("_insert", "_fetch"))),
        idempotent_hint=reads,
        open_world_hint=tool.fetches or tool.waits,
    )
    return types.Tool(
        name=tool.name, title=title, description=description, input_schema=schema, annotations=annotations
    )


def _is_for_others(tool: Tool) -> bool:
    """Nobody has checked whether a plug-in's tool touches this machine's files."""
    is_ours = tool.function.__module__.startswith(f"{_BUILT_IN}.")
    return is_ours and tool.toolset in _TOOLSETS and HOST not in tool.tags and not _TAGS.isdisjoint(tool.tags)
