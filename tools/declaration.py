"""A tool is one typed function with one decorator."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from ..domain.accounts import Role
from .parameters import Source

HOST = "host"
"""The tag of a tool that reads or writes this machine's files. The HTTP API neither lists nor calls it."""


class Toolset(StrEnum):
    LEDGER = "ledger"
    SCHEDULE = "schedule"
    MEMORY = "memory"
    CONVERSATION = "conversation"
    COMMON = "common"
    """In all four subgraphs, so it must touch no data."""
    DIRECT = "direct"
    """In no subgraph: only a program can call it."""


class Risk(StrEnum):
    READ = "read"
    """Changes nothing, so it is safe to retry."""
    WRITE = "write"
    """Changes rows through the journal, so it can be tried out, rolled back and undone."""
    CONFIRM = "confirm"
    """Does something that cannot be taken back. It does not run at all until the user says yes."""


class TryAgain(Exception):
    """Raised by a tool for a passing failure. A `read` tool is then retried."""


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    name: str
    toolset: Toolset
    risk: Risk
    title: str
    description: str
    tags: tuple[str, ...]
    timeout: float
    version: int
    role: Role
    help: str
    rare: bool
    fetches: bool = False

    def is_in(self, toolset: str) -> bool:
        return self.toolset in (toolset, Toolset.COMMON)

    def allows(self, role: Role) -> bool:
        return self.role == "member" or role == "admin"

    @cached_property
    def parameters(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in list(inspect.signature(self.function).parameters.values())[1:]
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def sources(self) -> dict[str, Source]:
        fields = self.parameters.model_fields.items()
        return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, Source)}

    def validated(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments for the function. Models send null or "" for what they mean to leave out."""
        fields = self.parameters.model_fields
        optional = {name for name, field in fields.items() if not field.is_required()}
        given = {name: value for name, value in arguments.items() if not (name in optional and value in (None, ""))}
        return dict(self.parameters.model_validate(given))


def tool(
    toolset: Toolset,
    *,
    risk: Risk,
    title: str,
    tags: tuple[str, ...] = (),
    timeout: float = 10,
    version: int = 1,
    role: Role = "member",
    help: str = "",
    rare: bool = False,
    fetches: bool = False,
    name: str = "",
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a tool. Its first parameter is the `Call`; its docstring is the description that a model reads.

    `help` is a longer text that a model gets only when it asks, or gets the arguments wrong.
    A `rare` tool is only named to a model, until it asks for more tools.
    A write that `fetches` waits on the network, so it does not take the user's lock. It may only add rows.
    `name` is for tools that a provider makes; it defaults to the function's.
    """

    def declare(function: Callable[..., Any]) -> Tool:
        description = " ".join((function.__doc__ or title).split())
        called = name or function.__name__
        return Tool(
            function, called, toolset, risk, title, description, tags, timeout, version, role, help, rare, fetches
        )

    return declare
