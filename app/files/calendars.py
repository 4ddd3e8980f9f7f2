"""Recognising and decoding an .ics file."""

import codecs
import json
import re
from datetime import UTC, datetime

from ...domain.schedule.calendars.reading import CalendarFile, read_calendar

_FOLD = re.compile(rb"\r*\n[ \t]")
_GBK = re.compile(rb"(?:[\x00-\x7f]|[\xa1-\xfe]{2})*+")


def is_calendar(head: str) -> bool:
    return bool(re.search(r"^\W*BEGIN:VCALENDAR", head, re.IGNORECASE | re.MULTILINE))


def read_calendar_file(name: str, content: bytes) -> CalendarFile:
    return read_calendar(_decoded(content), name, datetime.now(UTC).date())


def _decoded(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    if not encoding.startswith("utf-8"):
        return codecs.decode(content, encoding, "replace")
    content = _FOLD.sub(b"", content)  # Lines are folded by bytes, often in the middle of a character.
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:  # Old Outlook, or a Windows editor, writes the machine's code page.
        return content.decode("gb18030" if _GBK.fullmatch(content) else "cp1252", "replace")
