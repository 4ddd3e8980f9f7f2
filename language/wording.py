"""Replies in one user's language, with that user's number and date formats."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, lru_cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

from babel import Locale, localedata
from babel.dates import format_skeleton, format_timedelta
from babel.numbers import format_currency, format_decimal

from .lexicon import load


@cache
def replies(language: str) -> dict[str, dict[str, Any]]:
    """The files in a language's `replies` folder, merged by section."""
    sections: dict[str, dict[str, Any]] = {}
    for file in sorted((Path(__file__).with_name("data") / language / "replies").glob("*.toml")):
        for name, wordings in load(language, f"replies/{file.stem}").items():
            sections[name] = sections.get(name, {}) | wordings
    return sections


@dataclass(frozen=True)
class Invalid:
    """One of pydantic's errors, whose own message is in English and in a programmer's terms."""

    error: Mapping[str, Any]

    @property
    def path(self) -> str:
        """The field, as a program knows it."""
        return ".".join(str(step)[:80] for step in self.error["loc"])

    def reason(self, voice: "Localizer") -> str:
        kind, limits = self.error["type"], self.error.get("ctx", {})
        if limits.get("min_length") == 1:
            kind = "missing"
        return voice.say(f"faults.{kind if kind in replies(voice.language)['faults'] else 'other'}", **limits)

    def worded(self, voice: "Localizer") -> str:
        """The reason, after the user's word for the field. A name that the caller made up is given back as it is."""
        names = [step[:80] for step in self.error["loc"] if isinstance(step, str)]
        if not names:
            return self.reason(voice)
        labels = replies(voice.language)["fields"]
        label = next((labels[name] for name in reversed(names) if name in labels), None)
        field = names[-1] if self.error["type"] == "extra_forbidden" else label or names[0].replace("_", " ")
        return voice.say("format.fault", field=field, reason=self.reason(voice))


@dataclass(frozen=True)
class Localizer:
    language: str
    now: datetime
    """In the user's time zone."""
    region: str | None = None

    def say(self, key: str, /, **values: Any) -> str:
        """The wording at a dotted key. One that has plural forms takes a `count`.

        A key's first part names a section of the replies, or else a data file of its own.
        """
        section, *path = key.split(".")
        wording: Any = reduce(getitem, path, replies(self.language).get(section) or load(self.language, section))
        if isinstance(wording, dict):
            wording = wording.get(self._locale.plural_form(values["count"]), wording["other"])
        return wording.format(**values)

    def title(self, tool: str, declared: str) -> str:
        """A tool's display name: this language's if it has one."""
        return replies(self.language).get("titles", {}).get(tool, declared)

    def listing(self, items: list[str]) -> str:
        return self.say("format.comma").join(items)

    def money(self, amount: Decimal, currency: str) -> str:
        return format_currency(amount, currency, locale=self._locale)

    def number(self, value: Decimal) -> str:
        return format_decimal(value, "#,##0.##########", locale=self._locale)

    def day(self, day: date, *, weekday: bool = False) -> str:
        year = "" if day.year == self.now.year else "y"
        text = self._format(f"{year}MMMd", day)
        return self.say("format.weekday", day=text, weekday=self._format("E", day)) if weekday else text

    def moment(self, moment: datetime) -> str:
        local = moment.astimezone(self.now.tzinfo)
        clock = f"{local:%H:%M:%S}" if local.second else f"{local:%H:%M}"
        return self.say("format.moment", day=self.day(local.date(), weekday=True), clock=clock)

    def period(self, start: date, end: date) -> str:
        """Name the days from `start` up to, but without, `end`."""
        last = end - timedelta(days=1)
        if last <= start:
            return self.day(start)
        if start.day == end.day == 1 and (start.year, start.month) == (last.year, last.month):
            return self._format("yMMMM", start)
        if start == date(start.year, 1, 1) and end == date(start.year + 1, 1, 1):
            return self._format("y", start)
        return self.say("format.range", first=self.day(start), last=self.day(last))

    def duration(self, length: timedelta) -> str:
        """The length in the largest unit that keeps it exact: 90 minutes, never "2 hours"."""
        seconds = int(length.total_seconds())
        units = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))
        unit: Any = next(name for name, size in units if seconds % size == 0)
        return format_timedelta(length, granularity=unit, threshold=float("inf"), locale=self._locale)

    def _format(self, skeleton: str, day: date) -> str:
        return _formatted(skeleton, day, self.language, self.region)

    @property
    def _locale(self) -> Locale:
        return _locale_of(self.language, self.region)


@lru_cache(maxsize=1024)
def _formatted(skeleton: str, day: date, language: str, region: str | None) -> str:
    return format_skeleton(skeleton, datetime.combine(day, datetime.min.time()), locale=_locale_of(language, region))


@cache
def _locale_of(language: str, region: str | None) -> Locale:
    regional = f"{language}_{region}"
    return Locale.parse(regional if localedata.exists(regional) else language)
