"""One MCP server as one user may see it: only its allowed tools, and nothing in its answers that is a secret."""

import json
from dataclasses import dataclass, replace
from typing import Any

from ....adapters.mcp.terms import Address, Endpoint, Program, RemoteTool, Reply, ServerFault
from ....domain.conversation.mcp.servers import Server
from ....domain.conversation.secrets import HIDDEN
from ....domain.core.refusals import Refusal
from ....domain.core.text import made_storable
from ....domain.people.users import User
from ...runtime.call import Dependencies

MAX_NAME = 128
MAX_RESULT = 100_000


@dataclass(frozen=True)
class Remote:
    server: Server
    user: User
    dependencies: Dependencies

    def tools(self) -> list[RemoteTool]:
        return [each for each in self.all_tools() if self.server.config.allows(each.name)]

    def all_tools(self) -> list[RemoteTool]:
        config = self.server.config
        try:
            offered = self.dependencies.mcp.tools(self.user.id, self._endpoint, config.seconds)
        except ServerFault as fault:
            raise self.refusal(fault) from None
        return [
            replace(each, read_only=each.read_only or config.vouches_for(each.name))
            for each in offered
            if each.name.isprintable() and len(each.name) <= MAX_NAME
        ]

    def tool(self, name: str) -> RemoteTool:
        if found := next((each for each in self.tools() if each.name == name), None):
            return found
        raise Refusal("mcp.no_such_tool", name=self.server.name, tool=name)

    def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Raises ServerFault, since what that means depends on whether the tool writes."""
        reply = self.dependencies.mcp.call(self.user.id, self._endpoint, tool, arguments, self.server.config.seconds)
        return replace(reply, text=self.clean(reply.text)[:MAX_RESULT])

    def clean(self, text: str) -> str:
        """Servers echo their keys, most of all in errors."""
        for secret in self.server.config.secrets():
            text = text.replace(secret, HIDDEN).replace(json.dumps(secret)[1:-1], HIDDEN)
        return made_storable(text)

    def refusal(self, fault: ServerFault) -> Refusal:
        values = {"name": self.server.name, "seconds": self.server.config.seconds}
        return Refusal(f"mcp.faults.{fault.reason}", detail=self.clean(fault.detail)[:500], **values)

    @property
    def _endpoint(self) -> Endpoint:
        config = self.server.config
        if config.command:
            return Program(config.command, tuple(config.args), tuple(config.env.items()), config.cwd)
        trusted = self.server.shared or self.user.role == "admin"
        fence = None if trusted else tuple(self.dependencies.settings.mcp_private_networks)
        return Address(config.url, tuple(config.headers.items()), fence)
