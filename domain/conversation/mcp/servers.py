"""A user's own MCP servers, and which servers a run may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field
from sqlalchemy import Column, Text
from sqlalchemy.dialects.postgresql import JSONB

from ....language.wording import Localizer
from ...core.records import Record, record_table
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..extension_names import note_names
from .config import ServerConfig, checked, entries_in
from .shared import shared_servers

MAX_SERVERS = 10

mcp_servers = record_table("mcp_servers", Column("name", Text, nullable=False), Column("config", JSONB, nullable=False))


class OwnServer(Record, frozen=True):
    table: ClassVar = mcp_servers
    noun: ClassVar = "mcp_server"
    domain: ClassVar = "conversation"

    name: str
    config: ServerConfig = Field(exclude=True, repr=False)

    @property
    def label(self) -> str:
        return self.name

    def details(self, voice: Localizer) -> list[str]:
        return Server(self.name, self.config, shared=False).details(voice)


@dataclass(frozen=True)
class Server:
    name: str
    config: ServerConfig
    shared: bool

    def details(self, voice: Localizer) -> list[str]:
        allowed = self.config.allowed_tools
        only = "" if allowed is None else voice.say("mcp.only", tools=voice.listing(allowed) or "–")
        return [self.name, self.config.place, only, voice.say("mcp.off" if self.config.disabled else "mcp.on")]

    def facts(self) -> dict[str, Any]:
        """All that may be shown or exported."""
        config = self.config
        return {
            "name": self.name,
            "transport": "http" if config.url else "stdio",
            "place": config.place,
            "description": config.description,
            "allowed_tools": config.allowed_tools,
            "enabled": not config.disabled,
            "shared": self.shared,
        }


@dataclass(frozen=True)
class Servers:
    unit: UnitOfWork
    shared_file: Path | None = None

    def own(self) -> list[OwnServer]:
        return self.unit.newest(OwnServer, limit=None)[::-1]

    def listed(self) -> list[Server]:
        """A user's own server stands in for a shared one of its name. Programs are for admins, whoever named them."""
        shared = [Server(*each, shared=True) for each in shared_servers(self.shared_file).servers.items()]
        own = self.own() if self.unit.user.extension_names else []
        servers = {each.name.lower(): each for each in (*shared, *(Server(s.name, s.config, False) for s in own))}
        return [each for each in servers.values() if each.config.url or self.unit.user.role == "admin"]

    def usable(self, only: Sequence[str] | None) -> list[Server]:
        """`only` is a run's choice. It can do no more than leave servers out."""
        names = None if only is None else {name.lower() for name in only}
        return [s for s in self.listed() if not s.config.disabled and (names is None or s.name.lower() in names)]

    def save(self, text: str) -> list[OwnServer]:
        """Add the servers in an `mcpServers` text, in place of any with the same names."""
        configs = {name: checked(name, entry) for name, entry in entries_in(text).items()}
        if not configs:
            raise Refusal("mcp.config.shape")
        own = {each.name.lower(): each for each in self.own()}
        if len(own.keys() | {name.lower() for name in configs}) > MAX_SERVERS:
            raise Refusal("mcp.too_many", limit=MAX_SERVERS)
        for name, config in configs.items():
            if config.command and self.unit.user.role != "admin":
                raise Refusal("mcp.admin_only", name=name)
            values, old = {"name": name, "config": config.model_dump()}, own.get(name.lower())
            journal = self.unit.journal
            own[name.lower()] = journal.change(old, **values) if old else journal.add(OwnServer, [values])[0]
            note_names(self.unit, [name, *config.aliases])
        return [own[name.lower()] for name in configs]

    def change(self, name: str, **values: Any) -> OwnServer:
        server = self._named(name)
        return self.unit.journal.change(server, config=server.config.model_dump() | values)

    def remove(self, name: str) -> OwnServer:
        self.unit.journal.remove([server := self._named(name)])
        return server

    def _named(self, name: str) -> OwnServer:
        if found := next((each for each in self.own() if each.name.lower() == name.lower()), None):
            return found
        is_shared = any(each.name.lower() == name.lower() for each in self.listed())
        raise Refusal("mcp.is_shared" if is_shared else "mcp.not_kept", name=name)
