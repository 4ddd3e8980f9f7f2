"""Whether a time that a model passed was said, or can be worked out from what was.

Each check returns the working: "" if there is nothing to show, and None if the time is a leap.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from ...language import Direction, Repeat, When, read_repeat, read_time
from ...language.keywords import keywords
from ...tools.runtime.parameters import Source
from .evidence import Evidence

_DAY = timedelta(days=1)
_MONTH_AND_DAY = re.compile(r"(?<![\d.])(\d\d?)[./-](\d\d?)(?!\d)")


@dataclass(frozen=True)
class Times:
    own: Evidence
    """This request, and what was looked up for it."""
    wider: Evidence
    """Also the conversation before it, and what is remembered."""
    usual_hour: time
    changes: bool
    """The call changes a row, whose day or clock time it may keep."""

    def working(self, words: str, source: Source, quote: str = "") -> str | None:
        """`quote` is what the model says that the user called this time."""
        if self.own.has_time(words, source):
            return ""
        is_quote = bool(terms := set(keywords(quote))) and terms <= self.own.terms
        meant = is_quote and self.own.meaning(quote, source)
        if meant and meant == self.own.meaning(words, source):
            return ""
        # Only what the time reader cannot read for itself may be restated.
        restated = replace(self.own, texts=[quote]) if is_quote and not meant else None
        if source != Source.FUTURE_TIME:
            plain, loose = self._has_past_or_length(words, source), True
        elif repeat := read_repeat(words, self.own.voice.now, self.own.voice.region):
            loose = all(self._has_clock(each) or each == self.usual_hour for each in repeat.times)
            plain = self.own.is_copied(words) or (loose and self._has_days(repeat))
        else:
            when = read_time(words, self.own.voice.now, Direction.FORWARD, self.own.voice.region)
            assert when
            plain = self._has_day(when) and self._has_hour(when)
            plain = plain or (when.has_day and when.has_clock and self.own.is_copied(words))
            if not plain and (offset := next(self._offsets(when), None)):
                return offset
            loose = restated is not None and self._fits(when, words, restated)
        return "" if plain else f"{quote} = {words}" if restated and loose else None

    def _has_past_or_length(self, words: str, source: Source) -> bool:
        if self.wider.has_time(words, source) or self.own.is_copied(words):
            return True
        if isinstance(meant := self.own.meaning(words, source), date):
            return self._is_written(meant)
        numbers = replace(self.own, texts=[words]).numbers
        return bool(numbers) and numbers <= self.own.bare_numbers | set(self.own.values("count"))

    def _is_written(self, day: date) -> bool:
        """Its month and day stand side by side, as in "3.7", which reads as a number."""
        pairs = {pair for text in self.own.texts for pair in _MONTH_AND_DAY.findall(text)}
        return any({int(first), int(second)} == {day.month, day.day} for first, second in pairs)

    def _fits(self, when: When, words: str, quote: Evidence) -> bool:
        """Whether a restatement agrees with as much of its quote as can be read."""
        later = read_time(words, self.own.voice.now + timedelta(seconds=61), Direction.FORWARD, self.own.voice.region)
        if later and later.start.time() != when.start.time():  # It counts from now.
            return bool(quote.numbers or quote.spans)
        days = [each.start.date() for each in quote.values("time") if each.has_day and not each.is_period]
        has_hour = when.has_clock and when.start.hour in quote.numbers  # As in "16h", which reads as a length.
        if not has_hour and quote.lengths and any(each.has_day for each in self.wider.values("time")):
            return False  # The sum could be checked, and did not come out.
        near = not days or any(abs(when.start.date() - day) <= _DAY for day in days)
        return near and (has_hour or self._has_hour(when))

    def _has_day(self, when: When) -> bool:
        """A day that this request names comes before any from earlier."""
        if (not when.has_day and self.changes) or self._is_written(when.start.date()):
            return True
        day, named = when.start.date(), [each for each in self.own.values("time") if each.has_day]
        if self.changes or not named:
            clock = read_time(f"{when.start:%H:%M}", self.own.voice.now, Direction.FORWARD)
            if when.has_clock and clock and clock.start == when.start and not named:
                return True
            named = [each for each in self.wider.values("time") if each.has_day]
        # A move to a weekday stays in the row's own week, which need not be the coming one.
        weeks = (-7, 0, 7) if self.changes else (0,)
        return any((day - each.start.date()).days in weeks for each in named if not each.is_period)

    def _has_hour(self, when: When) -> bool:
        if when.has_clock and self._has_clock(when.start.time()):
            return True
        if when.has_clock and (self.changes or when.start.time() != self.usual_hour):
            return False
        same_day = (each for each in self.own.values("time") if each.start.date() == when.start.date())
        return self.changes or not any(each.has_clock and each.has_day for each in same_day)

    def _has_clock(self, clock: time) -> bool:
        """It was named, or its hour was said as a bare number."""
        named = [(each.start.time(), each.half_day_guessed) for each in self.wider.values("time") if each.has_clock]
        named += [(each, False) for repeat in self.wider.values("repeat") for each in repeat.times]
        if any(
            each == clock or (either and (each.hour % 12, each.minute) == (clock.hour % 12, clock.minute))
            for each, either in named
        ):
            return True
        bare, hours = self.own.bare_numbers, {clock.hour, clock.hour % 12 or 12}
        on_the_hour = bool(hours & bare) and clock.minute in {0, 30, *bare}
        return on_the_hour or any(100 * hour + clock.minute in bare for hour in hours)

    def _has_days(self, repeat: Repeat) -> bool:
        """Something was said to repeat, and each part of this rule was named."""
        said: list[Repeat] = self.wider.values("repeat")
        times = [*self.wider.values("time"), *(read_time(each, self.own.voice.now) for each in self.own.day_words)]
        days = [each.start.date() for each in times if each and each.has_day]
        named = {
            "weekdays": {day.weekday() for day in days},
            "month_days": {day.day for day in days} | self.own.numbers,
            "months": {day.month for day in days},
            "positions": set(),
        }
        lists = all(
            set(getattr(repeat, name)) <= found.union(*(getattr(each, name) for each in said))
            for name, found in named.items()
        )
        ends = all(
            getattr(repeat, name) in (None, *days, *self.own.numbers, *(getattr(each, name) for each in said))
            for name in ("start", "until", "count")
        )
        return lists and ends and any((each.unit, each.every) == (repeat.unit, repeat.every) for each in said)

    def _offsets(self, when: When) -> Iterator[str]:
        """Each sum of a known time and a length that was said which gives this time."""
        voice = self.own.voice
        named: list[When] = self.wider.values("time")
        days = {each.start.date() for each in named if each.has_day and not each.is_period}
        clocks = {each.start.time() for each in named if each.has_clock}
        moments = {voice.now, *(each.start for each in named if each.has_clock)}
        moments |= {datetime.combine(day, clock, voice.now.tzinfo) for day in days for clock in clocks}
        for length, words in self.own.lengths.items():
            for sign, start in (("−", when.start + length), ("+", when.start - length)):
                if when.has_clock and start in moments:
                    yield f"{voice.moment(start)} {sign} {words}"
                elif not length % _DAY and start.date() in days and self._has_hour(when):
                    yield f"{voice.day(start.date())} {sign} {words}"
