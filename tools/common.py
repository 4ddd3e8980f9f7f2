"""The three tools that every subgraph has. None of them touches the user's data."""

from dataclasses import replace
from typing import Annotated, NoReturn
from zoneinfo import ZoneInfo

from pydantic import Field

from ..domain.core.refusals import Refusal, Unclear
from ..domain.people.users import checked_zone
from ..language.numbers import calculate
from ..language.reader.reading import Choice
from .runtime.call import Call
from .runtime.declaration import Risk, Toolset, tool
from .runtime.parameters import Lines, Phrase
from .runtime.views import View


@tool(Toolset.COMMON, risk=Risk.READ, title="Check the time", tags=("time",))
def now_time(call: Call, timezone: Phrase = "") -> View:
    """The date and time."""
    zone = checked_zone(timezone) if timezone else call.unit.user.profile.timezone
    now = call.unit.now.astimezone(ZoneInfo(zone)).replace(microsecond=0)
    moment = replace(call.voice, now=now).moment(now.replace(second=0))
    data = {"now": now, "weekday": now.isoweekday(), "timezone": zone}
    return View(data, call.voice.say("time.now", moment=moment, year=now.year, zone=zone))


@tool(Toolset.COMMON, risk=Risk.READ, title="Calculate", tags=("numbers",))
def calculator(call: Call, expression: Phrase) -> View:
    """Exact arithmetic."""
    try:
        result = calculate(expression)
    except ValueError:
        raise Refusal("calculator.cannot", expression=expression) from None
    return View({"result": result}, f"{expression} = {call.voice.number(result)}")


@tool(Toolset.COMMON, risk=Risk.READ, title="Ask a question", tags=("question",))
def ask_user_question(
    call: Call,
    questions: Annotated[Lines, Field(min_length=1, max_length=4)],
    choices: Annotated[Lines, Field(max_length=8)] = (),
) -> NoReturn:
    """Ask the user. Any choices go with the last question."""
    options = [Choice(label=choice, value=choice) for choice in choices]
    raise Unclear("question.own", slot=None, choices=options, text="\n".join(questions))
