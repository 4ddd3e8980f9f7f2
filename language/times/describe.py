"""Put a repetition into words, for a receipt."""

from collections.abc import Iterable
from datetime import date, time
from typing import Any

from ..lexicon import load
from .repeat import Repeat

_MONDAY_TO_FRIDAY = (0, 1, 2, 3, 4)


def describe_repeat(repeat: Repeat, language: str) -> str:
    """Such as "every other Thursday at 18:00" or "每周一、三、五 06:40". The wording is in `repeat_wording.toml`."""
    return _Wording(repeat, load(language, "repeat_wording")).sentence()


class _Wording:
    def __init__(self, repeat: Repeat, words: dict[str, Any]) -> None:
        self._repeat = repeat
        self._words = words

    def sentence(self) -> str:
        repeat, text = self._repeat, self._days()
        if repeat.between:
            text = self._say("between", text=text, opens=_clock(repeat.between[0]), closes=_clock(repeat.between[1]))
        if repeat.times:
            times = self._listed(map(_clock, repeat.times))
            text = self._say("from_time" if repeat.within_day else "at_times", text=text, times=times)
        if repeat.except_months or repeat.except_dates:
            months = (self._words["months"][month - 1] for month in repeat.except_months)
            text = self._say(
                "except", text=text, days=self._listed([*months, *self._days_of_year(repeat.except_dates)])
            )
        if repeat.after_done:
            text = self._say("after_done", text=text)
        if repeat.start:
            text = self._say("start", text=text, date=self._date(repeat.start))
        if repeat.until:
            text = self._say("until", text=text, date=self._date(repeat.until))
        if repeat.count:
            text = self._say("once" if repeat.count == 1 else "count", text=text, count=repeat.count)
        return text

    def _say(self, key: str, **values: object) -> str:
        return self._words["phrases"][key].format(**values)

    def _listed(self, items: Iterable[str]) -> str:
        *most, last = items
        return self._words["comma"].join(most) + self._words["and"] + last if most else last

    def _days(self) -> str:
        repeat = self._repeat
        forms = self._words["every"][repeat.unit]
        every = forms[min(repeat.every, len(forms)) - 1].format(count=repeat.every)
        kind = self._kind_of_day()
        if repeat.dates:
            return self._say("on_days", every=every, days=self._listed(self._days_of_year(repeat.dates)))
        if repeat.unit in ("month", "year"):
            return self._days_of_months(every, kind)
        if not kind:
            return every
        if repeat.within_day or repeat.every > 2 or (repeat.every == 2 and repeat.unit == "day"):
            return self._say("on_days" if repeat.unit == "week" else "only_on", every=every, days=kind)
        key = "every_official" if repeat.official else "every_weekday"
        return self._say(key if repeat.every == 1 else "every_other_weekday", days=kind)

    def _kind_of_day(self) -> str:
        repeat, words = self._repeat, self._words
        weekdays = ""
        if repeat.weekdays == _MONDAY_TO_FRIDAY:
            weekdays = words["monday_to_friday"]
        elif repeat.weekdays:
            weekdays = self._say("weekdays", names=self._listed(words["weekdays"][day] for day in repeat.weekdays))
        official = words["official"][repeat.official] if repeat.official else ""
        return (
            self._say("both_kinds", weekdays=weekdays, official=official)
            if weekdays and official
            else weekdays or official
        )

    def _days_of_months(self, every: str, kind: str) -> str:
        repeat, words = self._repeat, self._words
        days = kind
        if repeat.positions:
            days = self._say("positions", positions=self._listed(map(self._position, repeat.positions)), days=kind)
        elif repeat.month_days:
            days = self._say("month_days", days=self._listed(map(self._month_day, repeat.month_days)))
            days = self._say("both_kinds", weekdays=days, official=kind) if kind else days
        if repeat.months:
            months = self._listed(words["lunar_months" if repeat.lunar else "months"][n - 1] for n in repeat.months)
            days = self._say("of_months", days=days, months=months) if days else months
        if repeat.lunar:
            return self._say("lunar", every=every, days=days) if days else self._say("lunar_alone", every=every)
        return self._say("on_days", every=every, days=days) if days else every

    def _days_of_year(self, dates: Iterable[tuple[int, int]]) -> list[str]:
        return [self._say("day_of_year", month=self._words["months"][month - 1], day=day) for month, day in dates]

    def _ordinal(self, number: int) -> str:
        forms = self._words["ordinals"]
        return forms.get(str(number), forms["other"]).format(number=number)

    def _position(self, position: int) -> str:
        if position > 0:
            return self._ordinal(position)
        return self._say("last" if position == -1 else "from_last", ordinal=self._ordinal(-position))

    def _month_day(self, day: int) -> str:
        if day < 0:
            return self._say("day_by_position", position=self._position(day))
        if self._repeat.lunar and day <= len(self._words["lunar_days"]):
            return self._words["lunar_days"][day - 1]
        return self._say("month_day", number=day, ordinal=self._ordinal(day))

    def _date(self, day: date) -> str:
        return self._say("date", year=day.year, month=self._words["months"][day.month - 1], day=day.day)


def _clock(clock: time) -> str:
    return clock.isoformat("seconds" if clock.second else "minutes")
