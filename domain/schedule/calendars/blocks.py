"""A calendar's text as components and lines, cut down to what says when and what.

icalendar refuses a whole file for one bad line, and shares custom time zones between files by name. So a file is cut
up here first, and each event is parsed by itself.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...core.refusals import Refusal
from ...core.text import made_storable

_WHEN = {"DTSTART", "RRULE", "RDATE"}
_ITEM = _WHEN | {"UID", "SUMMARY", "STATUS", "SEQUENCE", "DURATION", "EXDATE", "RECURRENCE-ID"}
_OFFSET = _WHEN | {"TZOFFSETFROM", "TZOFFSETTO"}
_KEPT = {
    "VCALENDAR": {"METHOD", "X-WR-TIMEZONE"},
    "VEVENT": _ITEM | {"DTEND", "LOCATION"},
    "VTODO": _ITEM | {"DUE", "COMPLETED"},
    "VALARM": {"ACTION", "TRIGGER"},
    "VTIMEZONE": {"TZID"},
    "STANDARD": _OFFSET,
    "DAYLIGHT": _OFFSET,
}
_LISTS = ("RRULE", "RDATE", "EXDATE")
_TIMES = (*_LISTS, "DTSTART", "DTEND", "DUE", "RECURRENCE-ID")
_LINE = re.compile(r'([A-Za-z0-9-]+)((?:;(?:"[^"]*+"|[^:"])*+)?):(.*)', re.DOTALL)
# Outlook leaves a zone such as (UTC+01:00) Amsterdam unquoted. A time has no colon, so the last one ends the name.
_TIME_LINE = re.compile(r"([A-Za-z-]+)(;.*|):([^:]*)", re.DOTALL)
_ZONE = re.compile(r';TZID=("[^"]*"|[^;]*)', re.IGNORECASE)
_TRIGGER = re.compile(r"[+-]?P(\d+[WD])*(T(\d+[HMS])+)?|\d{8}T\d{6}Z?")
_END = re.compile(r"END:\s*VCALENDAR", re.IGNORECASE)
_DEEPEST = 8


@dataclass
class Line:
    name: str
    parameters: str
    value: str

    @property
    def zone(self) -> str:
        found = _ZONE.search(self.parameters)
        return found[1].strip('"') if found else ""

    def set_zone(self, zone: str) -> None:
        self.parameters = _ZONE.sub("", self.parameters) + (f";TZID={zone}" if zone else "")

    def __str__(self) -> str:
        return f"{self.name}{self.parameters}:{self.value}"


@dataclass
class Block:
    name: str
    lines: list[Line] = field(default_factory=list)
    blocks: list["Block"] = field(default_factory=list)

    def value(self, name: str) -> str:
        return next((line.value for line in self.lines if line.name == name), "")

    def named(self, name: str) -> list["Block"]:
        return [block for block in self.blocks if block.name == name]

    def __str__(self) -> str:
        return "\n".join([f"BEGIN:{self.name}", *map(str, self.lines), *map(str, self.blocks), f"END:{self.name}"])


def read_blocks(text: str, name: str = "") -> list[Block]:
    """The calendars in a text. `name` is the file's, for a refusal."""
    if not _END.search(text):  # Known at once, where reading a large file to its end takes seconds.
        raise Refusal("calendar.cut_short", name=name)
    opened = [Block("")]
    for line in _lines(text):
        block, kind = opened[-1], line.value.upper()
        if line.name == "BEGIN" and len(opened) < _DEEPEST:
            opened.append(Block(kind))
        elif line.name == "BEGIN" or (line.name == "END" and kind == "VCALENDAR" != block.name):
            break
        elif line.name == "END" and len(opened) > 1:
            opened.pop()
            opened[-1].blocks += [block] if _is_wanted(block) else []
        elif line.value and line.name in _KEPT.get(block.name, ()):
            block.lines += [line] if line.name in _LISTS or not block.value(line.name) else []
    if len(opened) > 1 or not opened[0].named("VCALENDAR"):
        raise Refusal("calendar.cut_short", name=name)
    return opened[0].named("VCALENDAR")


def _is_wanted(block: Block) -> bool:
    """A broken alarm is no reason to lose its event."""
    return bool(_TRIGGER.fullmatch(block.value("TRIGGER"))) if block.name == "VALARM" else block.name in _KEPT


def _lines(text: str) -> Iterator[Line]:
    unfolded = re.sub(r"\n+[ \t]", "", re.sub(r"\r\n?", "\n", made_storable(text, "")))
    for each in unfolded.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").split("\n"):
        is_time = re.split("[;:]", each, maxsplit=1)[0].upper() in _TIMES
        if found := (_TIME_LINE if is_time else _LINE).fullmatch(each.strip()):
            value = re.sub(r"\s", "", found[3]).upper().strip(";,") if is_time else found[3].strip()
            yield Line(found[1].upper(), found[2], value)
