"""Where and when reminders are sent, and briefings: "quiet hours 10pm to 7am", "每天8点给我发简报"."""

import re

from ...tool_call import ToolCall
from .clause import Clause
from .inert import core_of, is_order, is_unreal, only_asks
from .marking import read_clause
from .parts import part, tool_call
from .reading import Part, Situation
from .timing import TIMES

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9]{1,20}://[!#-;=?-~]+")
_BY_UNIT = {"day": "morning", "week": "weekly", "month": "monthly"}


def read_destination_url(text: str, situation: Situation) -> Part | None:
    """Read before a message is split, since a URL is full of what would be taken for pauses, amounts and times."""
    url = _URL.search(text) if "://" in text and len(text) < 3000 else None
    if url is None:
        return None
    rest = read_clause(f"{text[: url.start()]} {text[url.end() :]}", situation.now, situation.region)
    if not core_of(rest).match("delivery.add_url"):
        return None
    return Part("schedule", text, (tool_call("destination_insert", url=url[0].rstrip(".,")),))


def read_delivery(clause: Clause, situation: Situation) -> Part | None:
    core = core_of(clause)
    call = _question(core) or (_order(core) if is_order(clause) else None)
    return part("schedule", clause, call) if call else None


def read_briefing(clause: Clause, situation: Situation) -> Part | None:
    name = clause.find("delivery.briefing")
    times = (clause - name).marked(*TIMES)
    rest = (clause - name).unmarked(*TIMES)
    if not name or rest.without("delivery.briefing_word") or is_unreal(clause):
        return None
    repeat = next((time.value for time in times if time.only("repeat")), None)
    if name.has("delivery.summary") and not (repeat or rest.has("delivery.turning_on", "delivery.turning_off")):
        return None
    # "Every Monday" makes a digest weekly, but a briefing on working days is still the morning one.
    by_repeat = repeat and _BY_UNIT.get("day" if len(repeat.weekdays) > 1 else repeat.unit)
    kind = name.which("delivery.briefings") or by_repeat
    when = " ".join(time.text for time in times)
    if only_asks(clause) or (rest.has("cues.show") and not repeat and not rest.has("delivery.turning_on")):
        listing = only_asks(clause) and not (kind or times)
        call = tool_call("briefing_show", kind=None if listing else kind or "morning")
    elif rest.has("delivery.turning_off"):
        call = None if times and not repeat else tool_call("briefing_delete", kind=kind)
    elif repeat or rest.has("delivery.turning_on") or any(time.value.has_clock for time in times):
        call = tool_call("briefing_update", kind=kind or ("weekly" if name.has("delivery.digest") else None), when=when)
    else:
        call = tool_call("briefing_show", kind=kind or "morning")
    return part("schedule", clause, *filter(None, [call]))


def _question(words: Clause) -> ToolCall | None:
    if words.match("delivery.list"):
        return tool_call("destination_list")
    if words.match("delivery.log") or words.match("delivery.failures"):
        return tool_call("delivery_list", failed=bool(words.match("delivery.failures")))
    return None


def _order(words: Clause) -> ToolCall | None:
    if words.match("delivery.add_desktop"):
        return tool_call("destination_insert", url="desktop")
    for rule, tool in (("delivery.remove", "destination_delete"), ("delivery.test", "destination_test")):
        if hit := words.match(rule):
            return tool_call(tool, **_named(hit.slot("name")))
    if words.match("delivery.quiet_off"):
        return tool_call("quiet_hours_update", off=True)
    if (hit := words.match("delivery.quiet_on")) and (hit.slot("start") or words.has("delivery.turning_on")):
        return tool_call("quiet_hours_update", start=hit.slot("start"), end=hit.slot("end"))
    return None


def _named(name: Clause) -> dict[str, object]:
    number = name.text.lstrip("# ")
    if number.isdecimal():
        return {"ids": [int(number)]}
    return {"match": "desktop" if name.match("delivery.desktop") else name.text}
