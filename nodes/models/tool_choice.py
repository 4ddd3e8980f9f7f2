"""Which tools a model is shown for a task: the everyday ones always, and the rare ones that it is likely to need."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from pydantic import BaseModel

from ...language.keywords import keywords
from ...language.wording import Localizer
from ...tool_call import ToolCall
from ...tools.runtime.declaration import Risk, Tool, Toolset
from ...tools.runtime.schema import described, function_schema
from ..state import Step, Task, Turn

MORE_TOOLS = "more_tools"
TO_USER = "to_user"
"""A parameter that every read is given: with it the result is the reply, and no call is spent on wording it."""
MOST_BY_WORDS = 3


class _Wanted(BaseModel):
    names: list[str] = []


def likely_tools(available: Sequence[Tool], turn: Turn, task: Task, voice: Localizer) -> set[str]:
    """Those of the reader's guess and of the last turn, and the rare ones whose words are closest to the task's."""
    said = set(keywords(task.text[:500]))
    usual = {term for each in available if not each.rare for term in _terms(each, voice)}
    shared = {each.name: len(said & _terms(each, voice) - usual) for each in available if each.rare}
    closest = sorted(filter(shared.get, shared), key=lambda name: -shared[name])[:MOST_BY_WORDS]
    names = {*task.likely.tools, *turn.dialogue.tools, *closest}
    return names | {each.covered_by for each in available if each.name in names}


def offer(
    available: Sequence[Tool], task: Task, steps: Sequence[Step], likely: Collection[str]
) -> list[dict[str, Any]]:
    """A subgraph's tools; to show something, only its reads. The other rare ones are just named until one is wanted.

    In mere talk a write is rare too. The rare ones come last, so that a provider's cache covers the others.
    """
    names = {each.name for each in available}
    tools = [t for t in available if t.covered_by not in names and (task.goal != "show" or t.risk == Risk.READ)]
    rare = [each.name for each in tools if each.rare or (task.goal == "talk" and each.risk != Risk.READ)]
    loaded = {*likely, *(name for step in steps for call in step.calls for name in _loaded_by(call, rare))}
    left = [name for name in rare if name not in loaded]
    shown = sorted((each for each in tools if each.name not in left), key=lambda each: each.name in rare)
    more = [function_schema(MORE_TOOLS, f"Load: {', '.join(left)}", _Wanted)] if left else []
    return [*(_described(each, task) for each in shown), *more]


def _described(tool: Tool, task: Task) -> dict[str, Any]:
    schema = described(tool)
    if tool.risk != Risk.READ or tool.toolset == Toolset.COMMON or task.goal == "show":
        return schema
    parameters = schema["function"]["parameters"]
    parameters = parameters | {"properties": parameters.get("properties", {}) | {TO_USER: {"type": "boolean"}}}
    return schema | {"function": schema["function"] | {"parameters": parameters}}


def _terms(tool: Tool, voice: Localizer) -> set[str]:
    """Of its name and its title in the user's language. One Chinese character alone says too little."""
    return {term for term in keywords(f"{tool.name} {voice.title(tool.name, tool.title)}") if len(term) > 1}


def _loaded_by(call: ToolCall, rare: Sequence[str]) -> Sequence[str]:
    """The tools that a call brings into the prompt. A model that asks for more and names none of them gets all."""
    if call.tool != MORE_TOOLS:
        return [call.tool]
    named = re.findall(r"[\w-]+", str(call.arguments))
    return [name for name in rare if name in named] or rare
