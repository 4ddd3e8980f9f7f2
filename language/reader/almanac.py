"""Questions about a day: "is Monday a holiday?", "今天农历几号", "国庆怎么放假"."""

from ..times import read_time
from .clause import Clause
from .parts import part, tool_call
from .reading import Part, Situation


def read_almanac_question(clause: Clause, situation: Situation) -> Part | None:
    wanted, hit = clause.trim("cues.opening", "cues.closing").classify("almanac.questions")
    day = hit.slot("day") + hit.slot("date") + hit.slot("year")
    if wanted is None:
        return None
    when = read_time(day.text, situation.now, region=situation.region)
    if day and (when is None or when.has_clock or not when.has_day):
        return None
    # "When is lunch?" asks about the user's own affairs, however much the words look like a time.
    if hit.slot("date") and situation.holds("schedule", day.text):
        return None
    return part("schedule", clause, tool_call("holiday_calendar", start=day, only=None if wanted == "day" else wanted))
