"""A server's tools in a bounded space, however many it has."""

from collections.abc import Sequence
from typing import Any

from ....adapters.mcp.terms import RemoteTool
from ....language.keywords import keywords
from ....language.wording import Localizer
from ...runtime.outcome import as_json
from ...runtime.views import MAX_SHOWN
from .remote import Remote

DESCRIPTION_ROOM = 1000


def for_model(remote: Remote, tools: Sequence[RemoteTool], query: str, room: int) -> dict[str, Any]:
    """The best matches in full, for as long as there is room, and the rest by name."""
    wanted, full, more = set(keywords(query)), {}, []

    def distance(tool: RemoteTool) -> tuple[bool, int]:
        words = keywords(f"{tool.name} {tool.description[:DESCRIPTION_ROOM]}") if wanted else []
        return tool.name != query, -len(wanted.intersection(words))

    for each in sorted(tools, key=distance):
        entry = {
            "description": remote.clean(each.description)[:DESCRIPTION_ROOM],
            "arguments": remote.clean(as_json(each.schema)),
            "read_only": each.read_only,
        }
        if (room := room - len(as_json(entry)) - len(each.name)) > 0 or not full:
            full[remote.clean(each.name)] = entry
        else:
            more.append(remote.clean(each.name))
    return {"count": len(tools), "tools": full} | ({"more_by_query": " ".join(more)} if more else {})


def for_user(remote: Remote, tools: Sequence[RemoteTool], voice: Localizer) -> list[str]:
    asks, rest = voice.say("mcp.asks_first"), len(tools) - MAX_SHOWN
    return [
        voice.say("mcp.tools", name=remote.server.name, count=len(tools)),
        *(f"· {remote.clean(each.name)}{'' if each.read_only else asks}" for each in tools[:MAX_SHOWN]),
        *([voice.say("list.more", count=rest)] if rest > 0 else []),
    ]
