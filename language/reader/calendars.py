"""Other calendars: "subscribe to webcal://…", "refresh my calendars", "删除工作日历"."""

import re

from .clause import Clause
from .inert import core_of, is_order
from .marking import read_clause
from .parts import part, tool_call
from .reading import Part, Situation

_URL = re.compile(r"(?:https?|webcals?)://[!#-;=?-~]+", re.IGNORECASE)
_OF_CALENDAR = re.compile(r"^webcal|\.ics($|[?#])|/ical", re.IGNORECASE)


def read_subscription(text: str, situation: Situation) -> Part | None:
    """Read before a message is split, as a destination's URL is. Its words or its address must say "calendar"."""
    found = _URL.search(text) if "://" in text and len(text) < 3000 else None
    if found is None:
        return None
    url = found[0].rstrip(".,")
    core = core_of(read_clause(f"{text[: found.start()]} {text[found.end() :]}", situation.now, situation.region))
    hit = core.match("calendars.subscribe")
    if not hit and _OF_CALENDAR.search(url):
        hit = core.match("calendars.subscribe_bare") or core.match("calendars.take")
    if not (hit or (not core and url.lower().startswith("webcal"))):
        return None
    return Part("schedule", text, (tool_call("calendar_subscribe", url=url, name=hit.slot("name")),))


def read_calendars(clause: Clause, situation: Situation) -> Part | None:
    core = core_of(clause)
    if core.match("calendars.list"):
        return part("schedule", clause, tool_call("calendar_list"))
    if (hit := core.match("calendars.refresh")) and is_order(clause):
        return part("schedule", clause, tool_call("calendar_refresh", match=hit.slot("name")))
    hit = core.match("calendars.remove")
    name, number = hit.slot("name"), hit.slot("id").text
    if not (name or number.isdecimal() or hit.has("calendars.which")) or name.marked("time") or not is_order(clause):
        return None
    return part("schedule", clause, tool_call("calendar_delete", match=name, ids=number.isdecimal() and [int(number)]))
