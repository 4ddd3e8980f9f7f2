"""The choice at a conditional edge."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig


class Branch(Runnable[Any, Any]):
    """Decides in place. LangGraph would trace a plain function and, under `ainvoke`, send it to a thread."""

    def __init__(self, choose: Callable[[Any], Any]) -> None:
        self.name, self._choose = choose.__name__, choose

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return self._choose(input)

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        return self._choose(input)
