"""Calendar files. No subgraph has these tools: files come from `Daykeeper.import_file`, never from a model."""

from typing import Annotated

from ...domain.schedule.calendars import feeds, following
from ...domain.schedule.calendars.importing import Tally
from ...domain.schedule.calendars.reading import CalendarFile
from ...domain.schedule.calendars.writing import write_calendar
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Source
from ..runtime.views import View

MOST_NAMES = 5


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import a calendar", tags=("import",), timeout=600)
def import_calendar(call: Call, calendar: CalendarFile) -> View:
    """Add the events and to-dos of an .ics file, and update those that an earlier import brought."""
    voice, tally = call.voice, following.import_file(call.unit, calendar)
    counts = counted(tally, voice)
    text = voice.say("calendar.imported", counts=counts) if counts else voice.say("import.nothing")
    return View(tally.model_dump() | {"unreadable": calendar.unreadable}, text).with_notes(remarks(calendar, voice))


def counted(tally: Tally, voice: Localizer) -> str:
    return voice.listing([voice.say(f"calendar.{what}", count=count) for what, count in tally if count])


def remarks(calendar: CalendarFile, voice: Localizer) -> list[str]:
    """What could not be read as it was written."""
    return [
        voice.say(f"calendar.{key}", count=len(names), names=voice.listing(names[:MOST_NAMES]))
        for key, names in (("unreadable", calendar.unreadable), ("unknown_zones", calendar.unknown_zones))
        if names
    ]


@tool(Toolset.DIRECT, risk=Risk.READ, title="Export a calendar", tags=("export",), timeout=600)
def export_calendar(call: Call) -> str:
    """The text of an .ics file with the user's reminders, events and to-dos."""
    return write_calendar(call.unit)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Open a calendar feed", tags=("export",))
def calendar_feed_save(call: Call, digest: Annotated[str, Source.SECRET]) -> None:
    """Serve the calendar to whoever has the secret with this SHA-256, and no longer at the address before."""
    feeds.open_feed(call.unit, digest)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Revoke the calendar feed", tags=("export",))
def calendar_feed_delete(call: Call) -> None:
    """Stop serving the calendar."""
    feeds.revoke_feed(call.unit)
