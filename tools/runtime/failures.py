"""A call that did not go through, worded for the user and with advice for a model."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ...adapters.model_error import ModelError
from ...domain.core.refusals import Refusal, Unclear, Unfit
from ...domain.core.text import made_storable
from ...language.reader.reading import Question
from ...language.wording import Localizer
from ...tool_call import ToolCall
from .deadline import TimedOut
from .declaration import Tool, TryAgain
from .outcome import Outcome

logger = logging.getLogger(__name__)

_FIX = "Nothing was changed. Correct the call if the user's words allow it; otherwise tell the user why it failed."
_GIVE_UP = "Nothing was changed. Do not call it again; tell the user that it failed."
_OTHER_TOOL = "Use one of your tools, hand the task on if you have `route`, or tell the user that you cannot do this."
_NOT_FOUND = "Nothing was changed. Send the `ids` that a receipt or a list shows, or tell the user that there is none."
_ADVICE = {
    "call.unknown": _OTHER_TOOL,
    "call.other_toolset": _OTHER_TOOL,
    "call.not_permitted": _OTHER_TOOL,
    "call.off": _OTHER_TOOL,
    "call.not_set_up": _OTHER_TOOL,
    "no_match": _NOT_FOUND,
    "no_such_id": _NOT_FOUND,
    "call.retired": "Call its successor instead.",
    "call.bad_arguments": "Nothing was changed. Call it again with those arguments corrected.",
    "mcp.bad_arguments": "Nothing was sent. Call it again with the arguments that mcp_list_tools shows for it.",
    "time.unreadable": (
        "Nothing was changed. Send only the time, plainly: 'tomorrow 15:00', '2027-03-11', 'last month' or "
        "'every Monday 18:00'. To restate the user's words, send 'their words = the plain time'."
    ),
    "time.not_a_duration": "Nothing was changed. Send a number and a unit, such as '15 minutes' or '2 days'.",
    "reminder.repeats": (
        "Nothing was changed. To move one occurrence, send its day as `period`. To move the series, send a clock time "
        "alone or the whole new repetition, such as 'every Tuesday 19:00'."
    ),
}

"""By a refusal's key, or by its last word for what every kind of row has."""


@contextmanager
def model_errors_as_refusals() -> Iterator[None]:
    try:
        yield
    except ModelError as error:
        raise Refusal(f"model.{error.reason}", detail=error.detail) from None


def failure(tool_call: ToolCall, tool: Tool | None, error: Exception, voice: Localizer) -> Outcome:
    """The outcome of a call that raised: a question, a refusal, or a fault, of which an unexpected one is logged."""
    if isinstance(error, Unclear):
        return _question(tool_call, tool, error, voice)
    if isinstance(error, Refusal):
        advice = _ADVICE.get(error.key) or _ADVICE.get(error.key.rpartition(".")[2], _FIX)
        if isinstance(error, Unfit):
            advice += made_storable("".join(f" {each.path}: {each.error['msg']}." for each in error.faults))
        if tool and error.key == "call.bad_arguments":
            advice = f"{advice} It takes: {', '.join(tool.parameters.model_fields) or 'nothing'}. {tool.help}".strip()
        quotes = bool(tool and tool.untrusted) and not error.key.startswith("call.")  # It may quote the other side.
        text = error.worded(voice)
        return Outcome(tool_call=tool_call, status="failed", text=text, code=error.key, advice=advice, untrusted=quotes)
    key = {TimedOut: "call.timed_out", TryAgain: "call.unavailable"}.get(type(error), "call.crashed")
    if key == "call.crashed":
        logger.error("The tool %s failed", tool_call.tool, exc_info=error)
    title = voice.title(tool.name, tool.title) if tool else tool_call.tool
    return Outcome(tool_call=tool_call, status="failed", text=voice.say(key, title=title), code=key, advice=_GIVE_UP)


def _question(tool_call: ToolCall, tool: Tool | None, unclear: Unclear, voice: Localizer) -> Outcome:
    text = unclear.worded(voice)
    # An answer must not carry a model's doubted call past its proposal. A guess of the reader's keeps its slot.
    slot = unclear.slot if tool_call.doubt in (None, "guess") else None
    question = Question.model_validate(
        {
            "domain": tool_call.toolset or (str(tool.toolset) if tool else ""),
            "text": text,
            "call": ToolCall(tool=tool_call.tool, arguments=tool_call.arguments) if slot else None,
            "slot": slot,
            "choices": unclear.choices,
        }
    )
    return Outcome(tool_call=tool_call, status="question", text=text, question=question)
