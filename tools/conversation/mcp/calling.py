"""Two tools stand for all of every server's, so that the prompt does not grow with them."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ....adapters.mcp.terms import ServerFault
from ....domain.conversation.mcp.config import MAX_TIMEOUT
from ....domain.conversation.mcp.servers import Servers
from ....domain.core.calls.switches import Switch, read_switches
from ....domain.core.refusals import Refusal
from ....domain.core.text import links_in, shortened
from ...errand import Errand
from ...runtime.declaration import UNLISTED, HandOver, Risk, Toolset, tool
from ...runtime.outcome import as_json
from ...runtime.parameters import Phrase, Source
from ...runtime.views import View
from .arguments import faults_of
from .listing import for_model, for_user
from .remote import Remote

MAX_ARGUMENTS = 8000
ROOM = 8000
"""For a result, and for the descriptions in a list of tools."""
SHOWN = 1500
SECONDS = 2 * MAX_TIMEOUT + 10
"""Each server has a timeout of its own: for its list of tools, and again for the call."""

Name = Annotated[Phrase, Field(min_length=1)]
Arguments = Annotated[
    str,
    BeforeValidator(lambda given: as_json(given) if isinstance(given, dict) else given),
    Field(max_length=MAX_ARGUMENTS),
    Source.LINKS,
]

_declare = partial(
    tool, Toolset.CONVERSATION, tags=("mcp", UNLISTED), timeout=SECONDS, waits=True, untrusted=True, room=ROOM
)


@_declare(risk=Risk.READ, title="List an MCP server's tools")
def mcp_list_tools(errand: Errand, server: Phrase = "", query: Phrase = "") -> View:
    """An MCP server's tools and their arguments. `query` narrows them."""
    remotes = [_remote(errand, server)] if server else _remotes(errand)
    if not remotes:
        raise Refusal("mcp.none")
    with ThreadPoolExecutor(len(remotes)) as threads:
        asked = [(each, threads.submit(each.tools)) for each in remotes]
    data, lines = {}, []
    for remote, tools in asked:
        try:
            data[remote.server.name] = for_model(remote, tools.result(), query, ROOM // len(remotes))
            lines += for_user(remote, tools.result(), errand.voice)
        except Refusal as refusal:
            if server:
                raise
            data[remote.server.name] = {"error": refusal.worded(errand.voice)}
            lines.append(refusal.worded(errand.voice))
    return View(data, "\n".join(lines))


@_declare(risk=Risk.READ, title="Call an MCP tool")
def mcp_call_tool(errand: Errand, server: Name, tool: Name, arguments: Arguments = "{}") -> View | HandOver:
    """Call a tool that mcp_list_tools showed. `arguments` is a JSON object."""
    remote, given = _remote(errand, server), _parsed(arguments)
    name = remote.server.name
    if not (listed := remote.tool(tool)).read_only or errand.doubted:
        if faults := faults_of(given, listed.schema):  # The user is not asked to confirm a call that cannot work.
            raise Refusal("mcp.bad_arguments", name=name, tool=tool, faults=remote.clean(faults))
        place = remote.server.config.place
        return HandOver(mcp_tool_write.name, {"server": name, "at": place, "tool": tool, "arguments": _visible(given)})
    try:
        reply = remote.call(tool, given)
    except ServerFault as fault:
        raise remote.refusal(fault) from None
    if reply.failed:
        raise Refusal("mcp.failed", name=name, tool=tool, detail=reply.text[:SHOWN])
    return _answer(name, tool, given, reply.text)


@_declare(risk=Risk.CONFIRM, title="Send to an MCP server")
def mcp_tool_write(errand: Errand, server: Name, at: Name, tool: Name, arguments: Arguments) -> View:
    """What mcp_call_tool becomes for a tool that is not marked read-only. `at` is the host or the program."""
    remote, given = _remote(errand, server), _parsed(arguments)
    _check_allowed(errand)
    if arguments != _visible(given):  # Named directly, with a preview in which something could hide.
        raise Refusal("call.unknown", tool=mcp_tool_write.name)
    if at != remote.server.config.place:
        raise Refusal("mcp.moved", name=server)
    remote.tool(tool)
    try:
        reply = remote.call(tool, given)
    except ServerFault as fault:
        if fault.reason in ("rejected", "busy"):
            raise remote.refusal(fault) from None
        raise Refusal("call.uncertain", title=f"{server} · {tool}") from None
    if reply.failed:
        raise Refusal("mcp.failed", name=server, tool=tool, detail=reply.text[:SHOWN])
    return _answer(server, tool, given, reply.text, receipt=errand.voice.say("mcp.sent", name=server, tool=tool))


def _answer(server: str, tool: str, arguments: dict[str, Any], result: str, receipt: str = "") -> View:
    """A read has no text, so that the model words it."""
    called, shown = {"server": server, "tool": tool}, shortened(result, SHOWN)
    card = {"kind": "mcp", **called, "arguments": _visible(arguments), "result": shown, "wrote": bool(receipt)}
    text = receipt and f"{receipt}\n{shown}".strip()
    return View(called | {"result": result}, text, card=card, links=links_in(result[:ROOM]))


def _check_allowed(errand: Errand) -> None:
    """Switching mcp_call_tool off must stop its writes too."""
    name = mcp_call_tool.name
    with errand.reading() as unit:
        switch = read_switches(unit.connection).get(name, Switch(name))
    if name in errand.caller.context.disabled_tools or not switch.is_on_for(errand.user.id):
        raise Refusal("call.off", title=errand.voice.title(name, mcp_call_tool.title))


def _remotes(errand: Errand) -> list[Remote]:
    with errand.reading() as unit:
        servers = Servers(unit, errand.outside.settings.mcp_config).usable(errand.caller.context.mcp_servers)
        return [Remote(each, unit.user, errand.outside) for each in servers]


def _remote(errand: Errand, name: str) -> Remote:
    remotes = _remotes(errand)
    by_alias = {alias.lower(): each for each in remotes for alias in each.server.config.aliases}
    if found := (by_alias | {each.server.name.lower(): each for each in remotes}).get(name.lower()):
        return found
    raise Refusal("mcp.no_such_server", name=name)


def _parsed(arguments: str) -> dict[str, Any]:
    try:
        given = json.loads(arguments)
        json.dumps(given, allow_nan=False, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise Refusal("call.bad_arguments", faults="arguments: not a JSON object")
    return given


def _visible(arguments: dict[str, Any]) -> str:
    """JSON in which nothing can hide from the user: what a screen would not show is escaped."""
    text = json.dumps(arguments, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)
