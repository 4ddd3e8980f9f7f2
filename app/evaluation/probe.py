"""A tool loop that shows whether a model can do what chat asks of it, for `doctor`, the console and the first run."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Literal
from uuid import uuid4

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from pydantic import BaseModel, Field

from ...adapters.chat import ChatModel, ModelError
from ...adapters.ollama import LEAST_CONTEXT, context_length
from ...adapters.providers import choose_provider
from ...adapters.vision import with_picture
from ...language.numbers import calculate
from ...language.wording import Localizer
from ...settings import Settings
from ...tools.common import calculator
from ...tools.runtime.call import Caller, Context
from ...tools.runtime.schema import described
from ..keeper import Daykeeper

PATIENCE = 30
"""Seconds for each call, since somebody is watching."""

_SUM = "1847 * 362"
_QUESTION = [
    SystemMessage("Use the tools that you are given."),
    HumanMessage(f"Use the calculator to work out {_SUM}."),
]
_TOOLS = [described(calculator)]


Fault = Literal["no_call", "wrong_call", "no_answer", "small_context"]


def fault_of(ask: Callable[..., AIMessage], settings: Settings, model: str) -> Fault | None:
    """Have the model call a tool, then hand it its own message back with the result. Raises ModelError.

    Many providers fail only at that second step. It is streamed, as conversation is.
    """
    called = ask(_QUESTION, _TOOLS)
    if fault := _fault_in(called):
        return fault
    results = [ToolMessage(str(calculate(_SUM)), tool_call_id=call["id"]) for call in called.tool_calls]
    answer = ask([*_QUESTION, called, *results], _TOOLS, lambda _: None)
    if not (answer.text.strip() or answer.tool_calls):
        return "no_answer"
    provider = choose_provider(settings.provider, settings.base_url)
    length = context_length(provider.address(settings.base_url) or "", model) if provider.name == "ollama" else None
    return "small_context" if length and length < LEAST_CONTEXT else None


def _fault_in(answer: AIMessage) -> Fault | None:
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
                ask, fault = partial(keeper.models.try_out, caller, model), None
                if sees:
                    ask(_picture(), ())
                else:
                    fault = fault_of(ask, settings, name)
                ok, message = not fault, voice.say(f"probe.{fault or ('saw' if sees else 'called')}")
            except ModelError as error:
                ok, message = False, voice.say(f"model.{error.reason}", detail=error.detail)
        took = 1000 * (time.perf_counter() - started)
        yield Probed(setting=setting, model=name, ok=ok, message=message, latency_ms=took)


def _picture() -> list[HumanMessage]:
    from PIL import Image

    return [with_picture("What colour is this? Answer in one word.", Image.new("RGB", (64, 64), "green"))]
