"""Subscribing to calendars, and listing, refreshing and removing those that were subscribed to or imported."""

import re
import zlib
from base64 import b64decode, b64encode
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import Field

from ...adapters.downloads import NotDownloaded, download_public
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import Selection
from ...domain.schedule.calendars import following
from ...domain.schedule.calendars.reading import CalendarFile
from ...domain.schedule.calendars.sources import CalendarSource
from ...language.wording import Localizer
from ...settings import Settings
from ..runtime.call import Call, Caller, Errand, Files
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids, Phrase, Secret
from ..runtime.views import View
from .calendars import counted, remarks

SECONDS = 30
MAX_MEGABYTES = 10

_TAGS = ("calendar",)
_START = re.compile(rb"\W*BEGIN:VCALENDAR", re.IGNORECASE)


def fetch(url: str, settings: Settings, voice: Localizer) -> bytes:
    """A calendar's bytes, or a Refusal that does not name the address."""
    try:
        found = download_public(url, settings.private_pages, seconds=SECONDS, limit=MAX_MEGABYTES * 2**20)
    except NotDownloaded as error:
        reason = voice.say(f"web.problems.{error.problem}", status=error.status)
        raise Refusal("calendar_source.not_fetched", reason=reason) from None
    if found.cut:
        raise Refusal("calendar_source.too_large", limit=MAX_MEGABYTES)
    if not _START.match(found.content[:1000]):
        raise Refusal("calendar_source.no_calendar")
    return found.content


def read_fetched(files: Files, caller: Caller, url: str, content: bytes) -> CalendarFile:
    """A calendar with no name of its own is called after its host."""
    _, file = files.open(caller, urlsplit(url).hostname or "", content)
    if not isinstance(file, CalendarFile):
        raise Refusal("calendar_source.no_calendar")
    return file


def _fetched(errand: Errand, url: str) -> str:
    """Packed, since what a tool waited for is stored as JSON."""
    return b64encode(zlib.compress(fetch(url, errand.outside.settings, errand.voice))).decode()


def _unpacked(call: Call, url: str, packed: str) -> CalendarFile:
    return read_fetched(call.outside.files, call.caller, url, zlib.decompress(b64decode(packed)))


def _subscribe(call: Call, fetched: dict[str, str]) -> View:
    voice, file = call.voice, _unpacked(call, fetched["url"], fetched["content"])
    source, tally = following.subscribe(call.unit, fetched["url"], fetched["name"], file)
    counts = counted(tally, voice) or voice.say("calendar_source.nothing_new")
    text = voice.say("calendar_source.subscribed", line=source.line(voice), counts=counts)
    return View(source, text).with_notes(remarks(file, voice))


@tool(
    Toolset.SCHEDULE,
    risk=Risk.WRITE,
    title="Subscribe to a calendar",
    tags=_TAGS,
    rare=True,
    timeout=300,
    waits=True,
    then=_subscribe,
)
def calendar_subscribe(
    errand: Errand, url: Annotated[Secret, Field(min_length=1)], name: Annotated[str, Field(max_length=100)] = ""
) -> dict[str, str]:
    """Follow the calendar at an .ics or webcal address."""
    if errand.doubted:  # The address would be fetched before the user saw a proposal.
        raise Refusal("calendar_source.say_it")
    url = re.sub(r"^(webcals?://|(?![a-z][a-z0-9+.-]*://))", "https://", url, count=1, flags=re.IGNORECASE)
    return {"url": url, "name": name, "content": _fetched(errand, url)}


def _refresh(call: Call, fetched: list[dict[str, Any]]) -> View:
    voice, lines = call.voice, []
    sources = {each.id: each for each in following.subscriptions(call.unit)}
    for each in (each for each in fetched if each["id"] in sources):
        source = sources[each["id"]]
        if said := each.get("problem"):
            following.note_check(call.unit, source, said)
        else:
            tally = following.follow(call.unit, source, _unpacked(call, source.url or "", each["content"]))
            said = counted(tally, voice) or voice.say("calendar_source.nothing_new")
        lines.append(f"{source.line(voice)} · {said}")
    return View(following.subscriptions(call.unit), "\n".join(lines))


@tool(
    Toolset.SCHEDULE,
    risk=Risk.WRITE,
    title="Refresh calendars",
    tags=_TAGS,
    rare=True,
    timeout=600,
    waits=True,
    then=_refresh,
)
def calendar_refresh(errand: Errand, ids: Ids = (), match: Phrase = "") -> list[dict[str, Any]]:
    """Fetch subscribed calendars now, by default all."""
    with errand.reading() as unit:
        found = following.select_calendars(unit, Selection(ids, match, scope="all"))

    def attempt(url: str) -> dict[str, str]:
        try:
            return {"content": _fetched(errand, url)}
        except Refusal as refusal:
            return {"problem": refusal.worded(errand.voice)}

    if not any(each.url for each in found):
        raise Refusal("calendar_source.only_files")
    return [{"id": each.id} | attempt(each.url) for each in found if each.url]


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List calendars", tags=_TAGS, rare=True)
def calendar_list(call: Call) -> View:
    """The calendars that were subscribed to or imported."""
    voice, found, counts = call.voice, call.unit.every(CalendarSource), following.item_counts(call.unit)

    def line(source: CalendarSource) -> str:
        checked = source.checked_at and voice.say("calendar_source.checked", moment=voice.moment(source.checked_at))
        items = voice.say("calendar_source.items", count=counts[source.uid])
        return " · ".join(filter(None, [source.line(voice), items, checked, source.problem]))

    return View(found, "\n".join(map(line, found)) or voice.say("calendar_source.none"))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Remove a calendar", tags=_TAGS, rare=True, timeout=300)
def calendar_delete(call: Call, ids: Ids = (), match: Phrase = "") -> View:
    """Remove an imported or subscribed calendar with all its events."""
    voice, found = call.voice, following.select_calendars(call.unit, Selection(ids, match))
    lines = []
    for source in found:
        items = voice.say("calendar_source.items", count=following.remove_calendar(call.unit, source))
        call.ask_first(voice.say("calendar_source.ask"))
        lines.append(voice.say("calendar_source.removed", line=source.line(voice), items=items))
    return View(found, "\n".join(lines))
