"""A question that shows whether a model can call a tool, for `daykeeper doctor` and the console's test button."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import Literal
from uuid import uuid4

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from pydantic import BaseModel, Field

from ...adapters.chat import ChatModel, ModelError
from ...adapters.vision import with_picture
from ...language.numbers import calculate
from ...language.wording import Localizer
from ...settings import Settings
from ...tools.common import calculator
from ...tools.runtime.call import Caller, Context
from ...tools.runtime.schema import described
from ..keeper import Daykeeper

PATIENCE = 30
"""Seconds for each model, since somebody is watching."""

_SUM = "1847 * 362"
QUESTION = [SystemMessage("Use the tools that you are given."), HumanMessage(f"Use the calculator to work out {_SUM}.")]
TOOLS = [described(calculator)]


def fault_in(answer: AIMessage) -> Literal["no_call", "wrong_call"] | None:
    """Any way of writing the sum will do, so long as the real tool would have given the right result."""
    if answer.invalid_tool_calls:
        return "wrong_call"
    if not answer.tool_calls:
        return "no_call"
    try:
        results = {
            (call["name"], calculate(calculator.validated(call["args"])["expression"])) for call in answer.tool_calls
        }
    except ValueError:
        return "wrong_call"
    return None if results == {(calculator.name, calculate(_SUM))} else "wrong_call"


class Probed(BaseModel, frozen=True):
    setting: Literal["model", "router_model", "vision_model"]
    model: str
    ok: bool
    message: str = Field(description="In the caller's language.")
    latency_ms: float


def probe_models(keeper: Daykeeper, user_id: str, settings: Settings, voice: Localizer) -> Iterator[Probed]:
    """One try of each model that these settings name, on this user's account."""
    caller = Caller(Context.of_existing(user_id), keeper.clock(), f"test-{uuid4().hex}")
    once = settings.model_copy(update={"model_retries": 0, "model_timeout": min(settings.model_timeout, PATIENCE)})
    for setting in ("model", "router_model", "vision_model"):
        if not (name := getattr(settings, setting)):
            continue
        sees, started = setting == "vision_model", time.perf_counter()
        with closing(ChatModel(once, name)) as model:
            try:
                answer = keeper.models.try_out(caller, model, _picture() if sees else QUESTION, () if sees else TOOLS)
                fault = None if sees else fault_in(answer)
                ok, message = not fault, voice.say(f"probe.{fault or ('saw' if sees else 'called')}")
            except ModelError as error:
                ok, message = False, voice.say(f"model.{error.reason}", detail=error.detail)
        took = 1000 * (time.perf_counter() - started)
        yield Probed(setting=setting, model=name, ok=ok, message=message, latency_ms=took)


def _picture() -> list[HumanMessage]:
    from PIL import Image

    return [with_picture("What colour is this? Answer in one word.", Image.new("RGB", (64, 64), "green"))]
