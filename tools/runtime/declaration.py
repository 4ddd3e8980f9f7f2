"""A tool is one typed function with one decorator."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, TypedDict, Unpack, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model

from ...domain.people.users import Role
from ...settings import Settings
from .parameters import Source

USUAL_ROOM = 2000

HOST = "host"
"""The tag of a tool that reads or writes this machine's files. The HTTP API neither lists nor calls it."""
UNLISTED = "unlisted"
"""The tag of a tool that a model is not told of until a skill, or having a skill or a server, calls for it."""


class Toolset(StrEnum):
    """Names for `@tool`. The first four only spell rows of `graph/domains.py`, and a new row's own name will do."""

    LEDGER = "ledger"
    SCHEDULE = "schedule"
    MEMORY = "memory"
    CONVERSATION = "conversation"
    COMMON = "common"
    """In every subgraph, so it must touch no data."""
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
class HandOver:
    """Returned by a waiting read that finds the call to be another tool's: one that must ask first, say."""

    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Need:
    """What must be set up before a tool is offered."""

    what: str
    """As the admin knows it: the name of a variable, say."""
    is_met: Callable[[Settings], object]


class Options(TypedDict, total=False):
    """What a declaration may add. `Tool` has the defaults."""

    tags: tuple[str, ...]
    version: int
    role: Role
    help: str
    """A longer text that a model gets only when it asks, or gets the arguments wrong."""
    rare: bool
    """It is only named to a model, unless the task or the last turn points to it, or the model asks for more tools."""
    covered_by: str
    """A tool that does the same with some value of a parameter. A model is then shown only that one."""
    fetches: bool
    """A write that waits on the network, so it does not take the user's lock. It may only add rows."""
    needs: Need | None
    """It is not offered until this is set up."""
    waits: bool
    """On the network or a model. It gets an `Errand` for its `Call`, and holds no connection and no lock."""
    then: Callable[..., Any] | None
    """How a tool that waits writes: a function of a `Call` and of its result as JSON values, run as any write is."""
    room: int
    """How many characters of each text in its result a model sees."""
    untrusted: bool
    """Its result is text that a stranger may have written: see `nodes/checks/untrusted.py`."""
    background: bool
    """It waits as a task, and its caller gets a token at once."""


@dataclass(frozen=True)
class Tool:
    """A function with its declaration. `Options` explains the fields that have defaults."""

    function: Callable[..., Any]
    name: str
    toolset: str
    risk: Risk
    title: str
    description: str
    timeout: float
    tags: tuple[str, ...] = ()
    version: int = 1
    role: Role = "member"
    help: str = ""
    rare: bool = False
    covered_by: str = ""
    fetches: bool = False
    needs: Need | None = None
    waits: bool = False
    then: Callable[..., Any] | None = None
    room: int = USUAL_ROOM
    untrusted: bool = False
    background: bool = False

    def is_set_up(self, settings: Settings) -> bool:
        return self.needs is None or bool(self.needs.is_met(settings))

    def is_in(self, toolset: str) -> bool:
        return self.toolset in (toolset, Toolset.COMMON)

    def allows(self, role: Role) -> bool:
        return self.role == "member" or role == "admin"

    @cached_property
    def parameters(self) -> type[BaseModel]:
        """The function's parameters after the first, as the model that validates them."""
        hints = get_type_hints(self.function, include_extras=True)
        fields: dict[str, Any] = {
            each.name: (hints[each.name], ... if each.default is each.empty else each.default)
            for each in list(inspect.signature(self.function).parameters.values())[1:]
        }
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)
        return create_model(self.name, __config__=config, **fields)

    @cached_property
    def sources(self) -> dict[str, Source]:
        """The parameters whose values are checked against the user's words, and how."""
        fields = self.parameters.model_fields.items()
        return {name: mark for name, field in fields for mark in field.metadata if isinstance(mark, Source)}

    def validated(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments for the function. Models send null or "" for what they mean to leave out."""
        fields = self.parameters.model_fields
        optional = {name for name, field in fields.items() if not field.is_required()}
        given = {name: value for name, value in arguments.items() if not (name in optional and value in (None, ""))}
        return dict(self.parameters.model_validate(given))


def tool(
    toolset: Toolset | str,
    *,
    risk: Risk,
    title: str,
    timeout: float | None = None,
    name: str = "",
    **options: Unpack[Options],
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a tool. Its first parameter is the `Call`; its docstring is the description that a model reads.

    `timeout` is 10 seconds, or 15 minutes in the background.
    `name` is for tools that a provider makes; it defaults to the function's.
    """
    background = options.get("background", False)
    options["waits"] = options.get("waits", False) or background
    if bool(options.get("then")) != (options["waits"] and risk == Risk.WRITE):
        raise ValueError("A write that waits needs a `then`, and no other tool takes one.")
    seconds = timeout or (900 if background else 10)

    def declare(function: Callable[..., Any]) -> Tool:
        description = " ".join((function.__doc__ or title).split())
        return Tool(function, name or function.__name__, toolset, risk, title, description, seconds, **options)

    return declare
