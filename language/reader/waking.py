"""A call to wake up is for the morning, whatever "tomorrow at 6" would mean elsewhere."""

from datetime import datetime

from ...tool_call import ToolCall
from ..lexicon import load
from ..times import read_repeat, read_time
from .clause import Clause
from .parts import tool_call
from .reading import Part


def in_the_morning(part: Part, words: Clause, now: datetime) -> Part:
    if not words.has("cues.waking") or words.has("cues.napping"):
        return part
    return part.with_calls(*(_earlier(each, now) for each in part.calls))


def _earlier(call: ToolCall, now: datetime) -> ToolCall:
    """A bare clock time stays the next such time, and an hour that says pm cannot be joined to a morning."""
    said = call.arguments.get("when", "") if call.tool == "schedule_insert" else ""
    morning = f"{said} {load('en', 'cues')['morning']}"
    when, earlier = read_time(said, now), read_time(morning, now)
    guessed = when and when.half_day_guessed and when.has_day and earlier and now < earlier.start < when.start
    repeat, earlier_repeat = read_repeat(said, now), read_repeat(morning, now)
    repeats = repeat and repeat.times and earlier_repeat and earlier_repeat.times < repeat.times
    return tool_call(call.tool, **call.arguments | {"when": morning}) if guessed or repeats else call
