"""Giving each time zone in a calendar a name that can mean only one thing."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cache
from zoneinfo import available_timezones

from ....language.places import read_zone
from .blocks import Block, Line

_CUSTOM = "Zone-"
_YEARLY = re.compile(r"FREQ=YEARLY|INTERVAL=1|(BY(MONTH|DAY|HOUR|MINUTE)|UNTIL|COUNT|WKST)=[\w+-]+|BYMONTHDAY=[\d,-]+")


@dataclass
class Zones:
    calendar: Block
    unknown: set[str] = field(default_factory=set)
    """Names that mean nothing here. Their times are left floating, and so read in the user's zone."""
    _names: dict[str, str] = field(default_factory=dict)
    _custom: dict[str, Block] = field(default_factory=dict)

    def rename(self, items: list[Block]) -> list[Block]:
        """Rename the zones in these components, and return the definitions that they still need."""
        lines = [line for item in items for line in item.lines if line.zone]
        for line in lines:
            if line.zone not in self._names:
                self._names[line.zone] = self._resolve(line.zone)
            line.set_zone("" if line.value.endswith("Z") else self._names[line.zone])
        return [self._custom[name] for name in sorted({line.zone for line in lines} & self._custom.keys())]

    def _resolve(self, zone: str) -> str:
        from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

        # Old Thunderbird and Evolution put a vendor's path before the name.
        parts = zone.strip("/").split("/")
        if known := next(filter(_iana().__contains__, ("/".join(parts[at:]) for at in range(len(parts)))), None):
            return known
        if rules := self._definition(zone):
            name = _CUSTOM + hashlib.sha256("".join(map(str, rules)).encode()).hexdigest()[:16]
            self._custom[name] = Block("VTIMEZONE", [Line("TZID", "", name)], rules)
            return name
        places = re.split(r"[,/]", zone.rpartition(")")[2])
        if known := WINDOWS_TO_OLSON.get(zone) or next(filter(None, map(read_zone, places)), None):
            return known
        self.unknown.add(zone)
        return ""

    def _definition(self, zone: str) -> list[Block]:
        for block in self.calendar.named("VTIMEZONE"):
            if block.value("TZID").replace("\\", "").strip('"') == zone.replace("\\", ""):
                return block.blocks if all(map(_is_sound, block.blocks)) else []
        return []


def _is_sound(offset: Block) -> bool:
    """Clocks change once a year at most. Any other rule would make every look-up of an offset crawl."""
    parts = [part for line in offset.lines if line.name == "RRULE" for part in line.value.split(";")]
    whole = all(offset.value(name) for name in ("DTSTART", "TZOFFSETFROM", "TZOFFSETTO"))
    return whole and all(map(_YEARLY.fullmatch, parts))


@cache
def _iana() -> set[str]:
    return available_timezones()
