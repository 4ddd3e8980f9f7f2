"""Which tools there are: the built-in ones, installed plug-ins, and those that a run's context adds."""

import logging
from collections.abc import Callable, Iterable, Mapping
from importlib.metadata import entry_points
from types import ModuleType

from langchain_core.tools import BaseTool

from .call import Context
from .declaration import Tool
from .langchain_tools import LangChainTool

logger = logging.getLogger(__name__)

ENTRY_POINT = "daykeeper.tools"

Provider = Callable[[Context], Iterable[Tool | BaseTool]]
"""Makes tools for one run, such as a search tool for each knowledge base that its context names."""
ToolSource = Tool | BaseTool | ModuleType | Provider


class Registry:
    def __init__(self, sources: Iterable[ToolSource]) -> None:
        self._tools: dict[str, Tool] = {}
        self._providers: list[Provider] = []
        for source in sources:
            self._add(source)
        for plugin in entry_points(group=ENTRY_POINT):
            try:
                self._add(plugin.load())
            except Exception:  # One broken package must not take the assistant down.
                logger.exception("The tools of plug-in %s could not be loaded", plugin.name)

    def assemble(self, context: Context) -> Mapping[str, Tool]:
        """The tools of one run, by name. A provider cannot replace a declared tool."""
        tools = dict(self._tools)
        for provider in self._providers:
            try:
                tools |= {each.name: each for each in map(_as_tool, provider(context)) if each.name not in tools}
            except Exception:  # Nor may one broken provider cost a run its other tools.
                logger.exception("The tool provider %r failed", provider)
        for name in context.disabled_tools:
            tools.pop(name, None)
        return tools

    def _add(self, source: ToolSource) -> None:
        if isinstance(source, ModuleType):
            for each in vars(source).values():
                is_submodule = isinstance(each, ModuleType) and each.__name__.startswith(f"{source.__name__}.")
                if isinstance(each, Tool) or is_submodule:
                    self._add(each)
        elif not isinstance(source, Tool | BaseTool):
            self._providers.append(source)
        elif self._tools.setdefault(source.name, tool := _as_tool(source)) is not tool:
            raise ValueError(f"Two tools are named {source.name}.")


def _as_tool(given: Tool | BaseTool) -> Tool:
    return LangChainTool.of(given) if isinstance(given, BaseTool) else given
