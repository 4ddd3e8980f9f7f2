"""Asking the model about a note: for a text, or for a report in a given shape."""

import re
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, ValidationError

from ....domain.core.refusals import Refusal
from ....domain.core.text import made_storable
from ...errand import Errand
from ...runtime.failures import model_errors_as_refusals
from ...runtime.outcome import as_json
from ...runtime.schema import function_schema

R = TypeVar("R", bound=BaseModel)

_FENCED = re.compile(r"```(?:markdown|md|text|json)?\n((?:(?!```).)*)\n```", re.DOTALL)


def text_from(errand: Errand, purpose: str, material: dict[str, Any]) -> str:
    written = errand.outside.models.write(errand.caller, purpose, _prompt(purpose), as_json(material))
    if not written.strip():
        raise Refusal("model.garbled")
    return made_storable(_unfenced(written))


def report_from(errand: Errand, purpose: str, material: dict[str, Any], shape: type[R]) -> R:
    """A model that gets the shape wrong is told how, once."""
    messages: list[BaseMessage] = [SystemMessage(_prompt(purpose)), HumanMessage(as_json(material))]
    tools = [function_schema("report", "Hand in the result.", shape)]
    for _ in range(2):
        with model_errors_as_refusals():
            answer = errand.outside.models.ask(errand.caller, purpose, messages, tools)
        try:
            if answer.tool_calls:
                return shape.model_validate(answer.tool_calls[0]["args"])
            return shape.model_validate_json(_unfenced(answer.text))
        except ValidationError as error:
            fault = error.errors()[0]
            messages.append(HumanMessage(f"Call report, with valid arguments. {fault['loc']}: {fault['msg']}"))
    raise Refusal("model.garbled")


def _unfenced(text: str) -> str:
    """Models wrap a whole answer in a code fence, even when told not to."""
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced else text


@cache
def _prompt(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.md").read_text(encoding="utf-8").strip()
