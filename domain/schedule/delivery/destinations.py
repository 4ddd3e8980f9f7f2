"""Where a user's reminders go besides the inbox, and the hours in which they wait."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import ClassVar, Protocol

from pydantic import Field
from sqlalchemy import Column, Text, Time

from ....language import Direction, read_time
from ....language.wording import Localizer
from ...core.matching import has_words
from ...core.records import Record, record_table
from ...core.refusals import Refusal
from ...core.unit_of_work import Selection, UnitOfWork

MOST_DESTINATIONS = 10

destinations = record_table(
    "destinations",
    Column("name", Text, nullable=False),
    Column("service", Text, nullable=False),
    Column("url", Text, nullable=False),
)

quiet_hours = record_table("quiet_hours", Column("start", Time, nullable=False), Column("end", Time, nullable=False))


class Sender(Protocol):
    """`trusted` is for an administrator, whose destinations may be on this machine or its network."""

    def describe(self, url: str, *, trusted: bool) -> str:
        """The service that a URL names, with no secret in it. Raises ValueError with the key of a wording."""
        ...

    def send(self, url: str, text: str, *, trusted: bool) -> str | None:
        """None on success, or else why it failed, with no secret in it."""
        ...


class Destination(Record, frozen=True):
    table: ClassVar = destinations
    noun: ClassVar = "destination"
    domain: ClassVar = "schedule"

    name: str
    service: str
    url: str = Field(exclude=True, repr=False)
    """It holds the secret that lets anyone send there."""

    @property
    def label(self) -> str:
        return self.name or self.service

    def details(self, voice: Localizer) -> list[str]:
        return [" · ".join(filter(None, (self.name, self.service)))]


class QuietHours(Record, frozen=True):
    table: ClassVar = quiet_hours
    noun: ClassVar = "quiet_hours"
    domain: ClassVar = "schedule"

    start: time
    end: time

    @property
    def label(self) -> str:
        return f"{self.start:%H:%M}–{self.end:%H:%M}"

    def line(self, voice: Localizer) -> str:
        return self.label

    def over_at(self, now: datetime) -> datetime | None:
        """When they end, if `now`, in the user's zone, is within them."""
        clock = now.time()
        if not (self.start <= clock < self.end if self.start < self.end else not self.end <= clock < self.start):
            return None
        end = datetime.combine(now.date() + timedelta(days=clock >= self.end), self.end, now.tzinfo)
        return end if end.timestamp() > now.timestamp() else end.replace(fold=1)


@dataclass(frozen=True)
class Destinations:
    unit: UnitOfWork

    def add(self, url: str, name: str, sender: Sender) -> Destination:
        try:
            service = sender.describe(url, trusted=self.unit.user.role == "admin")
        except ValueError as error:
            raise Refusal(f"destination.{error}") from None
        known = self.listed()
        if same := next((each for each in known if each.url == url), None):
            raise Refusal("destination.known", line=same.line(self.unit.voice))
        if len(known) >= MOST_DESTINATIONS:
            raise Refusal("destination.too_many", limit=MOST_DESTINATIONS)
        return self.unit.journal.add(Destination, [{"name": name, "service": service, "url": url}])[0]

    def listed(self) -> list[Destination]:
        return self.unit.every(Destination)

    def select(self, selection: Selection) -> list[Destination]:
        words = destinations.c.name + " " + destinations.c.service
        return self.unit.choose(
            Destination, selection, *([has_words(words, selection.match)] if selection.match else [])
        )

    def remove(self, selection: Selection) -> list[Destination]:
        found = self.select(selection)
        self.unit.journal.remove(found)
        return found

    def quiet_hours(self) -> QuietHours | None:
        return next(iter(self.unit.newest(QuietHours, limit=1)), None)

    def set_quiet_hours(self, start: str, end: str) -> QuietHours:
        """An end of the stretch that is not given stays as it is."""
        old = self.quiet_hours()
        kept = (old.start, old.end) if old else (time(22), time(7))
        values = {
            "start": self._clock(start, evening=True) if start else kept[0],
            "end": self._clock(end, evening=False) if end else kept[1],
        }
        if values["start"] == values["end"]:
            raise Refusal("quiet_hours.empty")
        return self.unit.journal.change(old, **values) if old else self.unit.journal.add(QuietHours, [values])[0]

    def end_quiet_hours(self) -> QuietHours:
        if not (old := self.quiet_hours()):
            raise Refusal("quiet_hours.none")
        self.unit.journal.remove([old])
        return old

    def _clock(self, words: str, *, evening: bool) -> time:
        """With neither am nor pm, "10 to 7" is the night."""
        when = read_time(words, self.unit.now, Direction.FORWARD) or read_time(f"{words}:00", self.unit.now)
        if when is None or not when.has_clock:
            raise Refusal("time.unreadable", words=words)
        clock = when.start.time()
        if when.half_day_guessed:
            return clock.replace(hour=clock.hour % 12 + (12 if evening and clock.hour % 12 >= 6 else 0))
        return clock
