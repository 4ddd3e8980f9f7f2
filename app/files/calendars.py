"""Recognising and decoding an .ics file."""

import re
from datetime import UTC, datetime

from ...charsets import decoded
from ...domain.core.refusals import Refusal
from ...domain.schedule.calendars.reading import CalendarFile, read_calendar

MAX_MEGABYTES = 50

_FOLD = re.compile(rb"\r*\n[ \t]")


def is_calendar(head: str) -> bool:
    return bool(re.search(r"^\W*BEGIN:VCALENDAR", head, re.IGNORECASE | re.MULTILINE))


def read_calendar_file(name: str, content: bytes) -> CalendarFile:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise Refusal("import.too_large", name=name, limit=MAX_MEGABYTES)
    if b"\0" not in content[:100]:  # Outside UTF-16, lines are folded by bytes, often in the middle of a character.
        content = _FOLD.sub(b"", content)
    return read_calendar(decoded(content, "replace") or "", name, datetime.now(UTC).date())
