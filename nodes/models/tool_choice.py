"""Which tools a model is shown for a task. Every one costs prompt space on each call."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from ...tool_call import ToolCall
from ...tools.runtime.declaration import Risk, Tool
from ...tools.runtime.schema import described, function_schema
from ..state import Step, Task

MORE_TOOLS = "more_tools"


class _Wanted(BaseModel):
    names: list[str] = []


def offer(available: Sequence[Tool], task: Task, steps: Sequence[Step]) -> list[dict[str, Any]]:
    """A subgraph's tools; to show something, only its reads. Rare tools are just named until one is wanted.

    In mere talk a write is rare too.
    """
    tools = [each for each in available if task.goal != "show" or each.risk == Risk.READ]
    rare = [each.name for each in tools if each.rare or (task.goal == "talk" and each.risk != Risk.READ)]
    loaded = {name for step in steps for call in step.calls for name in _loaded_by(call, rare)}
    left = [name for name in rare if name not in loaded]
    more = [function_schema(MORE_TOOLS, f"Load: {', '.join(left)}", _Wanted)] if left else []
    return [*(described(each) for each in tools if each.name not in left), *more]


def _loaded_by(call: ToolCall, rare: Sequence[str]) -> Sequence[str]:
    """The tools that a call brings into the prompt. A model that asks for more and names none of them gets all."""
    if call.tool != MORE_TOOLS:
        return [call.tool]
    named = re.findall(r"[\w-]+", str(call.arguments))
    return [name for name in rare if name in named] or rare
