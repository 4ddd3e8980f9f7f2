"""From the user's words to an amount, a day, a period, a name or tags."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision

from ...language import Direction, When, read_money
from ...language.wording import Localizer
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import UnitOfWork
from ..people.users import checked_currency
from .categories import key_of
from .entries import EARLIEST_DAY, MAX_NAME, MAX_TAGS, checked_amount

ALL_TIME = "all"
DAY = timedelta(days=1)

_IS_SUM = re.compile(r"[*/×÷%]").search
# A tag starts with a letter, since #41 is an entry.
_HASHTAG = re.compile(rf"(?<![A-Za-z0-9])[#＃]([^\W\d_][\w-]{{0,{MAX_NAME - 1}}})")


class Amount(NamedTuple):
    amount: Decimal
    currency: str


class Period(NamedTuple):
    start: date
    end: date
    """The day after the last."""

    @classmethod
    def month_of(cls, day: date) -> "Period":
        first = day.replace(day=1)
        return cls(first, (first + 31 * DAY).replace(day=1))

    def named(self, voice: Localizer) -> str:
        return voice.say("entry.all") if self.start == EARLIEST_DAY else voice.period(*self)


def unchecked_amount_from(words: str, currency: str, usual: str) -> Amount:
    """A currency in the words comes before `currency`, and that before the `usual` one."""
    money = read_money(words)
    if money is None:
        raise Refusal("entry.not_an_amount", words=words)
    code = money.currency_for(checked_currency(currency) if currency else usual)
    if (places := get_currency_precision(code)) != 2:
        money = read_money(words, places) or money
    return Amount(money.amount, code)


def amount_from(words: str, currency: str, usual: str) -> Amount:
    amount, code = unchecked_amount_from(words, currency, usual)
    return Amount(checked_amount(amount, code, rounded=bool(_IS_SUM(words))), code)


def period_from(unit: UnitOfWork, words: str) -> Period:
    """Read backwards from now. With no words it is this month."""
    if not words:
        return Period.month_of(unit.now.date())
    if words.lower() == ALL_TIME:
        return Period(EARLIEST_DAY, date.max)
    return _days_of(unit.time(words, Direction.BACKWARD))


def coming_period(unit: UnitOfWork, words: str) -> Period:
    """Read forwards from now, unless the words also name a period that is running: in March, "March" is this one."""
    running = period_from(unit, words)
    if running.start <= unit.now.date() < running.end:
        return running
    return _days_of(unit.time(words, Direction.FORWARD))


def _days_of(when: When) -> Period:
    last = max(when.start, when.end - timedelta(microseconds=1))
    return Period(when.start.date(), last.date() + DAY)


def day_from(unit: UnitOfWork, words: str) -> date:
    """One day that has come. With no words it is today."""
    if not words:
        return unit.now.date()
    start, end = period = period_from(unit, words)
    if start > unit.now.date():
        raise Refusal("entry.in_the_future", day=unit.voice.day(start))
    if start < EARLIEST_DAY:
        raise Refusal("time.unreadable", words=words)
    if end - start > DAY:
        raise Unclear("entry.which_day", slot="when", period=period.named(unit.voice))
    return start


def known_spelling(name: str, known: Iterable[str]) -> str:
    """So that "tom" and "Tom" are one person."""
    key = key_of(name)
    return next((each for each in known if key and key_of(each) == key), name)


def split_hashtags(note: str) -> tuple[str, list[str]]:
    tags = _HASHTAG.findall(note)
    return (" ".join(_HASHTAG.sub(" ", note).split()) if tags else note), tags


def tag_from(words: str) -> str:
    return words.strip().lstrip("#＃").strip().lower()


def tags_from(words: Iterable[str], without: Iterable[str] = ()) -> list[str]:
    unwanted = {"", *map(tag_from, without)}
    tags = [tag for tag in dict.fromkeys(map(tag_from, words)) if tag not in unwanted]
    if len(tags) > MAX_TAGS:
        raise Refusal("entry.too_many_tags", limit=MAX_TAGS)
    return tags
