"""Questions about the weather, and a reminder that hangs on it: "明天下雨的话8点提醒我带伞"."""

from dataclasses import replace

from ...tool_call import ToolCall
from ..keywords import language_of
from ..lexicon import load
from ..places import read_zone
from ..times import Direction, read_time
from .clause import Clause
from .inert import is_question
from .marking import read_clause
from .parts import part, tool_call
from .reading import Focus, Part, Question, Reading, Situation
from .reminders import read_reminder

TOOL = "maps_weather"
_LONGEST_NAME = 3
"""In words, or pairs of Chinese characters."""


def read_weather_question(clause: Clause, situation: Situation) -> Part | None:
    last = situation.focus.last_call
    if last and last.tool == TOOL and (changed := _follow_up(clause)):
        return part("conversation", clause, tool_call(TOOL, **last.arguments | changed))
    if not clause.has("weather.topic") or clause.opening("weather.remark"):
        return None
    asked = _asked(clause, "weather.questions")
    return asked and part("conversation", clause, asked)


def read_weather_condition(clause: Clause, situation: Situation, place: str = "") -> tuple[Part, ...]:
    """The forecast, and one reminder that is set only if it bears the condition out. Both must be for a known day."""
    if not (clause.has("weather.supposing") and (hit := clause.match("weather.conditional"))):
        return ()
    condition, looked_up = hit.slot("condition"), hit.slot("lookup")
    forecast = _asked(condition, "weather.conditions")
    lookup = _asked(looked_up, "weather.questions") if looked_up else tool_call(TOOL)
    order = read_clause(hit.slot("order").text, situation.now, situation.region)
    reminder = read_reminder(order, replace(situation, focus=Focus())) if len(order.phrases()) == 1 else None
    if not (forecast and lookup and reminder and len(reminder.intents) == 1) or order.marked("repeat", "money"):
        return ()
    asked, setting = lookup.arguments | forecast.arguments, reminder.intents[0]
    if not (times := _times(asked.get("when", ""), setting.arguments.get("when", ""), situation)):
        return ()
    asked |= {"when": times[0], "place": place or asked.get("place")}
    only_if = "dry" if condition.has("weather.denial") else asked["about"]
    if only_if == "dry" and asked["about"] != "rain":
        return ()
    setting = tool_call(setting.tool, **setting.arguments | {"when": times[1]})
    return (
        part("conversation", condition, tool_call(TOOL, **asked)),
        replace(reminder, intents=(setting,), waits=True, only_if=only_if),
    )


def read_place_answer(clause: Clause, reading: Reading, question: Question, situation: Situation) -> tuple[Part, ...]:
    """The request again, for this place, which is remembered once the forecast has shown that it is one."""
    words = clause.trim("cues.opening", "cues.closing")
    place = words.match("weather.answer").slot("place")
    # After an earlier forecast a bare place reads as a follow-up to that, but the open question comes first.
    others = (each for each in reading.parts if [call.tool for call in each.intents] != [TOOL])
    if any(each.understood for each in others) and not words.opening("weather.living"):
        return ()
    if not (question.call and place and _is_name(place)) or clause.asks:
        return ()
    request = read_clause(question.request.partition("\n")[0], situation.now, situation.region)
    again = tool_call(TOOL, **question.call.arguments | {"place": place.text})
    first, *rest = read_weather_condition(request, situation, place.text) or [part("conversation", clause, again)]
    fact = load(language_of(question.text) or "en", "weather")["remembered"].format(place=place.text)
    remember = Part("memory", fact, (tool_call("memory_save", content=fact),), waits=True, only_if="place")
    return (replace(first, answers=True), *rest, remember)


def _asked(clause: Clause, table: str) -> ToolCall | None:
    times = clause.marked("time")
    stretch = clause.find("weather.coming_days")
    words = (clause - stretch).unmarked("time").without("weather.now")
    kind, hit = words.trim("weather.lead_in", "cues.closing").classify(table)
    if kind is None:
        kind, hit = words.classify(table)
    place = hit.slot("place")
    if kind is None or (place and not _is_name(place)) or (len(times) > 1 and not stretch):
        return None
    if table == "weather.questions" and kind != "outlook" and not (is_question(clause) or clause.has("weather.asking")):
        return None
    # An oven and a soup have temperatures too.
    if kind == "warmth" and not (times or (read_zone(place.text) if place else clause.has("weather.outdoors"))):
        return None
    when = _coming_week(clause) if stretch and not times else clause.join(times)
    return tool_call(TOOL, place=place, when=when, about=kind if kind in ("rain", "snow") else None)


def _coming_week(clause: Clause) -> str:
    return load(language_of(clause.source) or "en", "weather")["coming_week"]


def _follow_up(clause: Clause) -> dict[str, str]:
    """The forecast again: "and tomorrow?", "北京呢". Only a well-known name is taken for a place here."""
    rest = clause.match("ledger.follow_up").slot("rest")
    when, place = rest.marked("time"), rest.unmarked("time").without("weather.preposition")
    if len(when) > 1 or (place and not read_zone(place.text)):
        return {}
    return {name: words.text for name, words in (("when", rest.join(when)), ("place", place)) if words}


def _is_name(words: Clause) -> bool:
    if read_zone(words.text):
        return True
    plain = not (words.has("weather.no_place", "cues.question") or words.marked("time", "money", "number"))
    return plain and 1 <= words.size <= _LONGEST_NAME and len(words.runs()) == 1


def _times(forecast: str, reminder: str, situation: Situation) -> tuple[str, str] | None:
    """Each lends the other its day. With none in either, the user means "whenever", which one forecast cannot tell."""
    day, moment = (read_time(each, situation.now, Direction.FORWARD, situation.region) for each in (forecast, reminder))
    if moment and moment.has_day:
        return forecast or str(moment.start.date()), reminder
    if not day or not day.has_day or day.is_period:
        return None
    joined = f"{forecast} {reminder}".strip()
    readable = read_time(joined, situation.now, Direction.FORWARD, situation.region)
    return forecast, joined if readable else f"{day.start.date()} {reminder}"
