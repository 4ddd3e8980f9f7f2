"""A call that did not go through, worded for the user and with advice for a model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ..adapters.model_error import ModelError
from ..domain.refusals import Refusal, Unclear
from ..language.reader.reading import Intent, Question
from ..language.wording import Voice
from .deadline import TimedOut
from .declaration import Tool, Toolset, TryAgain
from .outcome import Order, Outcome

logger = logging.getLogger(__name__)

_FIX = "Nothing was changed. Correct the call if the user's words allow it; otherwise tell the user why it failed."
_GIVE_UP = "Nothing was changed. Do not call it again; tell the user that it failed."
_OTHER_TOOL = "Use one of the tools that you were given, or tell the user that you cannot do this."
_ADVICE = {
    "call.unknown": _OTHER_TOOL,
    "call.other_toolset": _OTHER_TOOL,
    "call.not_permitted": _OTHER_TOOL,
    "call.off": _OTHER_TOOL,
    "call.not_set_up": _OTHER_TOOL,
    "call.retired": "Call its successor instead.",
    "call.bad_arguments": "Nothing was changed. Call it again with those arguments corrected.",
    "time.unreadable": "Nothing was changed. Pass the user's own words for the time, or an ISO date or date-time.",
}


@contextmanager
def model_errors_as_refusals() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise Refusal(f"model.{error.reason}", detail=error.detail) from None


def failure(order: Order, tool: Tool | None, error: Exception, voice: Voice) -> Outcome:
    if isinstance(error, Unclear):
        return _question(order, tool, error, voice)
    if isinstance(error, Refusal):
        advice = _ADVICE.get(error.key, _FIX)
        if tool and tool.help and error.key == "call.bad_arguments":
            advice += f" {tool.help}"
        quotes = bool(tool and tool.untrusted) and not error.key.startswith("call.")  # It may quote the other side.
        text = error.worded(voice)
        return Outcome(order=order, status="failed", text=text, code=error.key, advice=advice, untrusted=quotes)
    key = {TimedOut: "call.timed_out", TryAgain: "call.unavailable"}.get(type(error), "call.crashed")
    if key == "call.crashed":
        logger.error("The tool %s failed", order.tool, exc_info=error)
    title = voice.title(tool.name, tool.title) if tool else order.tool
    return Outcome(order=order, status="failed", text=voice.say(key, title=title), code=key, advice=_GIVE_UP)


def _question(order: Order, tool: Tool | None, unclear: Unclear, voice: Voice) -> Outcome:
    text = unclear.worded(voice)
    slot = None if order.doubt else unclear.slot  # An answer must not carry a doubted call past its proposal.
    own = tool.toolset if tool and tool.toolset not in (Toolset.COMMON, Toolset.DIRECT) else Toolset.CONVERSATION
    question = Question.model_validate(
        {
            "domain": order.toolset or own.value,
            "text": text,
            "intent": Intent(tool=order.tool, arguments=order.arguments) if slot else None,
            "slot": slot,
            "choices": unclear.choices,
        }
    )
    return Outcome(order=order, status="question", text=text, question=question)
