"""Calendar files. No subgraph has these tools: files come from `Daykeeper.import_file`, never from a model."""

from ...domain.calendars import importing
from ...domain.calendars.reading import CalendarFile
from ...domain.calendars.writing import write_calendar
from ..call import Call
from ..declaration import Risk, Toolset, tool
from ..views import View

MOST_NAMES = 5


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import a calendar", tags=("import",), timeout=600)
def import_calendar(call: Call, calendar: CalendarFile) -> View:
    """Add the events and to-dos of an .ics file, and update those that an earlier import brought."""
    voice, tally = call.voice, importing.import_calendar(call.unit, calendar)
    counts = [voice.say(f"calendar.{what}", count=count) for what, count in tally if count]
    notes = [
        voice.say(f"calendar.{key}", count=len(names), names=voice.listing(names[:MOST_NAMES]))
        for key, names in (("unreadable", calendar.unreadable), ("unknown_zones", calendar.unknown_zones))
        if names
    ]
    text = voice.say("calendar.imported", counts=voice.listing(counts)) if counts else voice.say("import.nothing")
    return View(tally.model_dump() | {"unreadable": calendar.unreadable}, text).with_notes(notes)


@tool(Toolset.DIRECT, risk=Risk.READ, title="Export a calendar", tags=("export",), timeout=600)
def export_calendar(call: Call) -> str:
    """The text of an .ics file with the user's reminders, events and to-dos."""
    return write_calendar(call.unit)
