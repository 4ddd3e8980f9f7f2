"""A domain, as a row of `graph/domains.py` describes it, and the tools that its subgraph is bound to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..domain.core.unit_of_work import UnitOfWork
from ..tool_call import ToolCall
from ..tools.runtime.call import Caller
from ..tools.runtime.declaration import Tool
from ..tools.runtime.executor import Executor
from ..tools.runtime.registry import ToolSource


@dataclass(frozen=True)
class Domain:
    name: str
    """Its node in the graph, and the toolset that its tools name in `@tool`."""
    toolset: Sequence[ToolSource]
    """The tools that it brings. A plug-in's tool joins them by naming the same toolset."""
    prompt: str
    """What its model is told, after the instructions that all domains share."""
    covers: str
    """Which requests a model should send here."""
    writes_alone: bool = False
    """Its changes bear on other domains (an undo, a new time zone), so no task runs beside one."""
    chats: bool = False
    """It takes what no other domain does. Its model's words are streamed, and it has the user's skills and servers."""
    holds: Callable[[UnitOfWork, str], bool] = lambda unit, words: False
    """For the local reader: whether the user has a row here that these words name."""
    tells_reader: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Other fields of the reader's `Situation`, each a function that takes the unit of work first."""


@dataclass(frozen=True)
class BoundToolset:
    """One toolset and the common tools: all that a subgraph can show to a model or run, whatever task it is sent."""

    name: str
    executor: Executor

    def available(self, unit: UnitOfWork, caller: Caller) -> list[Tool]:
        return [each for each in self.executor.available(unit, caller) if each.is_in(self.name)]

    def confined(self, call: ToolCall, key: str) -> ToolCall:
        """The call for the executor, which refuses it if its tool is another toolset's."""
        return ToolCall(tool=call.tool, arguments=call.arguments, key=key, toolset=self.name, doubt=call.doubt)
