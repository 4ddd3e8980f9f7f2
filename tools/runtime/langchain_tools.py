"""A LangChain tool as a `Tool`, so that it goes through the executor like any other.

Nothing is known of what it does. So it runs outside any transaction, its result counts as outside text, and it needs
the user's yes unless its `metadata` says that it only reads.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model
from pydantic_core import to_jsonable_python

from ...domain.core.refusals import Refusal
from ...domain.core.text import links_in, made_storable, shortened
from .call import Errand
from .declaration import USUAL_ROOM, Risk, Tool, Toolset
from .outcome import as_json
from .parameters import Source
from .views import View

SECONDS = 60
SHOWN = 1500
"""Characters of a result, or of an error, that the user is shown."""


@dataclass(frozen=True, kw_only=True)
class LangChainTool(Tool):
    original: BaseTool = field(compare=False)

    @classmethod
    def of(cls, original: BaseTool) -> "LangChainTool":
        """`metadata` may hold `toolset`, `timeout` and `read_only`, which MCP's tools call `readOnlyHint`."""
        metadata = original.metadata or {}
        risk = Risk.READ if metadata.get("read_only", metadata.get("readOnlyHint")) is True else Risk.CONFIRM
        return cls(
            function=partial(_invoke, original, risk),
            name=original.name,
            toolset=metadata.get("toolset", Toolset.CONVERSATION),
            risk=risk,
            title=original.name,
            description=" ".join(original.description.split()),
            timeout=metadata.get("timeout", SECONDS),
            waits=True,
            untrusted=True,
            original=original,
        )

    @cached_property
    def parameters(self) -> type[BaseModel]:
        """It checks only the arguments' names. They are aliases, since a name such as `schema` cannot be a field's."""
        fields: dict[str, Any] = {}
        for number, (name, schema) in enumerate(self._schema.get("properties", {}).items()):
            default: Any = ... if name in self._schema.get("required", ()) else None
            fields[f"argument_{number}"] = Annotated[Any, WithJsonSchema(schema)], Field(default, alias=name)
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    @cached_property
    def sources(self) -> dict[str, Source]:
        return dict.fromkeys(self._schema.get("properties", {}), Source.LINKS)

    def validated(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments as they were given: the tool converts them itself, and must not do so twice."""
        self.parameters.model_validate(arguments)
        schema = self.original.args_schema and self.original.tool_call_schema
        if isinstance(schema, type) and issubclass(schema, BaseModel):
            schema.model_validate(arguments)
        return dict(arguments)

    @cached_property
    def _schema(self) -> dict[str, Any]:
        return convert_to_openai_tool(self.original)["function"]["parameters"]


def _invoke(original: BaseTool, risk: Risk, errand: Errand, /, **arguments: Any) -> View:
    """A read has no text, so that the model words it."""
    if risk == Risk.READ and errand.doubted:
        raise Refusal("langchain_tool.address", tool=original.name)
    # No callbacks: the executor has already reported this call as a tool run.
    config = RunnableConfig(callbacks=[], configurable={"user_id": errand.user.id})
    is_async_only = getattr(original, "func", True) is None
    try:
        result = (
            asyncio.run(original.ainvoke(arguments, config)) if is_async_only else original.invoke(arguments, config)
        )
    except ToolException as error:
        raise Refusal("langchain_tool.failed", tool=original.name, detail=_shown(str(error))) from None
    data = to_jsonable_python(result, fallback=str)
    text = "" if data is None else data if isinstance(data, str) else as_json(data)
    receipt = f"{errand.voice.say('call.done', title=original.name)}\n{_shown(text)}".strip()
    return View(data, receipt if risk == Risk.CONFIRM else "", links=links_in(text[:USUAL_ROOM]))


def _shown(text: str) -> str:
    return shortened(made_storable(text), SHOWN)
