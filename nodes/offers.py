"""Which tools a model is shown for a task. Every one costs prompt space on each call."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from ..tools.declaration import Risk, Tool
from ..tools.schema import described, function_schema
from .state import Step, Task

MORE_TOOLS = "more_tools"


class _NoArguments(BaseModel):
    pass


def offer(available: Sequence[Tool], task: Task, steps: Sequence[Step]) -> list[dict[str, Any]]:
    """The domain's toolset; to show something, only its reads. Rare tools are just named until one is wanted."""
    tools = [each for each in available if each.is_in(task.domain) and (task.goal != "show" or each.risk == Risk.READ)]
    rare = [each.name for each in tools if each.rare]
    if not rare or any(call.tool in (MORE_TOOLS, *rare) for step in steps for call in step.calls):
        return [described(each) for each in tools]
    more = function_schema(MORE_TOOLS, f"Load: {', '.join(rare)}", _NoArguments)
    return [*(described(each) for each in tools if not each.rare), more]
