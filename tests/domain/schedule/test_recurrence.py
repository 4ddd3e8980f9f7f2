from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

import pytest
from dateutil import rrule
from dateutil.relativedelta import relativedelta
from hypothesis import given, settings
from hypothesis import strategies as st
from lunar_python import Solar

from daykeeper.domain.schedule.recurrence import fire_times
from daykeeper.language import Repeat, read_repeat
from daykeeper.language.times.official import calendar_published

NEW_YORK, SHANGHAI = ZoneInfo("America/New_York"), ZoneInfo("Asia/Shanghai")
ZONES = ["UTC", "America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu"]


def fires(rule, created, many=3, zone=NEW_YORK, after=None):
    created = datetime.fromisoformat(created).replace(tzinfo=zone)
    repeat = read_repeat(rule, created) if isinstance(rule, str) else rule
    assert repeat is not None
    after = datetime.fromisoformat(after).replace(tzinfo=zone) if after else created
    return list(islice(fire_times(repeat, created=created, zone=zone, default_time=time(9), after=after), many))


def local(instants):
    return [f"{instant:%Y-%m-%d %H:%M}" for instant in instants]


def utc(instants):
    return [f"{instant.astimezone(UTC):%m-%d %H:%M}" for instant in instants]


def test_a_clock_time_survives_a_change_of_clocks():
    assert utc(fires("daily 7:30am", "2027-03-12T20:00", 2)) == ["03-13 12:30", "03-14 11:30"]


def test_a_skipped_or_repeated_time_fires_once():
    skipped = fires("daily at 2:30am and 3:30am", "2027-03-13T12:00")
    assert local(skipped) == ["2027-03-14 03:30", "2027-03-15 02:30", "2027-03-15 03:30"]
    assert utc(fires("daily 1:30am", "2027-11-06T12:00", 2)) == ["11-07 05:30", "11-08 06:30"]


def test_hours_are_elapsed_time():
    assert utc(fires("hourly", "2027-11-07T00:10")) == ["11-07 05:10", "11-07 06:10", "11-07 07:10"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("every 3 days", ["2026-06-20 09:00", "2026-06-23 09:00", "2026-06-26 09:00"]),
        ("every 3 days starting tomorrow", ["2026-06-18 09:00", "2026-06-21 09:00", "2026-06-24 09:00"]),
        ("weekly at 6pm", ["2026-06-24 18:00", "2026-07-01 18:00", "2026-07-08 18:00"]),
        ("every other monday", ["2026-06-22 09:00", "2026-07-06 09:00", "2026-07-20 09:00"]),
        ("every 3 months on the 5th", ["2026-07-05 09:00", "2026-10-05 09:00", "2027-01-05 09:00"]),
        ("monthly on the 31st", ["2026-06-30 09:00", "2026-07-31 09:00", "2026-08-31 09:00"]),
        ("every feb 29", ["2027-02-28 09:00", "2028-02-29 09:00", "2029-02-28 09:00"]),
        ("every day at 8am 2 times", ["2026-06-18 08:00", "2026-06-19 08:00"]),
        ("every day at 8pm until tomorrow", ["2026-06-17 20:00", "2026-06-18 20:00"]),
        ("every 2 hours from 9am to 4pm", ["2026-06-17 15:00", "2026-06-18 09:00", "2026-06-18 11:00"]),
        ("every 3 hours from 10pm to 2am", ["2026-06-17 22:00", "2026-06-18 01:00", "2026-06-18 22:00"]),
        ("every 8 hours starting at 6am", ["2026-06-17 22:00", "2026-06-18 06:00", "2026-06-18 14:00"]),
        ("every 12 hours on sundays", ["2026-06-21 02:20", "2026-06-21 14:20", "2026-06-28 02:20"]),
        ("每年中秋", ["2026-09-25 09:00", "2027-09-15 09:00", "2028-10-03 09:00"]),
        ("每年除夕", ["2027-02-05 09:00", "2028-01-25 09:00", "2029-02-12 09:00"]),
    ],
)
def test_rules(rule, expected):
    assert local(fires(rule, "2026-06-17T14:20")) == expected


def test_official_working_days_follow_the_swaps():
    days = [instant.date().isoformat() for instant in fires("工作日9点", "2025-04-26T08:00", 5, SHANGHAI)]
    assert days == ["2025-04-27", "2025-04-28", "2025-04-29", "2025-04-30", "2025-05-06"]
    assert calendar_published(2025)
    assert not calendar_published(2090)


def test_a_lunar_monthly_rule_takes_in_the_leap_month():
    found = [
        Solar.fromYmd(*day.timetuple()[:3]).getLunar() for day in fires("每月初一", "2028-01-01T00:00", 14, SHANGHAI)
    ]
    assert [day.getDay() for day in found] == [1] * 14
    assert [day.getMonth() for day in found] == [1, 2, 3, 4, 5, -5, 6, 7, 8, 9, 10, 11, 12, 1]


def test_a_frequent_rule_made_long_ago_is_not_replayed():
    assert local(fires("every 7 seconds", "1990-01-01T00:00", 1, after="2150-01-01T00:00")) == ["2150-01-01 00:00"]


@pytest.mark.parametrize(
    "repeat",
    [
        Repeat(unit="month", weekdays=(0,), positions=(6,)),
        Repeat(
            unit="day", every=7, weekdays=(0,), start=date(2026, 6, 16), official="days_off", until=date(2026, 6, 18)
        ),
        Repeat(unit="hour", every=168, weekdays=(0,)),
        Repeat(unit="year", every=100_000),
        Repeat(unit="hour", every=100_000, start=date.max),
        Repeat(unit="year", lunar=True, until=date.min),
    ],
)
def test_a_rule_that_cannot_fire_ends(repeat):
    assert fires(repeat, "2026-06-17T14:20") == []


def some(values):
    return st.lists(values, min_size=1, max_size=3).map(tuple)


TIMES = some(st.builds(time, st.integers(0, 3) | st.integers(0, 23), st.sampled_from([0, 15, 30])))
COMMON = {"times": TIMES, "every": st.integers(1, 3), "count": st.none() | st.integers(1, 40)}
DATES = some(st.tuples(st.integers(1, 12), st.integers(1, 28)))
COMMON |= {"except_months": st.just(()) | some(st.integers(1, 12)), "except_dates": st.just(()) | DATES}
WEEKDAYS, POSITIONS = some(st.integers(0, 6)), some(st.sampled_from([1, 2, 5, -1]))
MONTH_DAYS = some(st.integers(1, 28) | st.just(-1))
RULES = st.one_of(
    st.builds(Repeat, unit=st.just("day"), **COMMON),
    st.builds(Repeat, unit=st.just("week"), weekdays=WEEKDAYS, **COMMON),
    st.builds(Repeat, unit=st.just("month"), month_days=MONTH_DAYS, **COMMON),
    st.builds(Repeat, unit=st.just("month"), weekdays=WEEKDAYS, positions=POSITIONS, **COMMON),
    st.builds(Repeat, unit=st.just("year"), months=some(st.integers(1, 12)), month_days=MONTH_DAYS, **COMMON),
    st.builds(Repeat, unit=st.just("year"), dates=DATES, **COMMON),
)


def by_rrule(repeat, start, created, zone, horizon):
    """The same rule from dateutil's days, with every instant listed, sorted and counted the slow way."""
    frequency = {"day": rrule.DAILY, "week": rrule.WEEKLY, "month": rrule.MONTHLY, "year": rrule.YEARLY}[repeat.unit]
    rule = rrule.rrule(
        frequency,
        dtstart=start,
        until=horizon.date() + timedelta(days=2),
        byweekday=repeat.weekdays or None,
        bymonthday=repeat.month_days or [day for _, day in repeat.dates] or None,
        bysetpos=repeat.positions or None,
        bymonth=repeat.months or [month for month, _ in repeat.dates] or None,
    )

    def is_wanted(day):
        left_out = day.month in repeat.except_months or (day.month, day.day) in repeat.except_dates
        return not left_out and (not repeat.dates or (day.month, day.day) in repeat.dates)

    if not (first := next(filter(is_wanted, rule), None)):
        return []
    days = filter(is_wanted, rule.replace(dtstart=rule[0] if repeat.unit == "day" else first, interval=repeat.every))
    instants = {datetime.combine(day.date(), clock, zone).astimezone(UTC) for day in days for clock in repeat.times}
    return [instant for instant in sorted(instants) if created < instant <= horizon][: repeat.count]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(RULES, st.sampled_from(ZONES), st.dates(date(2024, 1, 1), date(2032, 1, 1)), st.integers(0, 400 * 24))
def test_any_rule_matches_an_independent_expansion(repeat, zone_name, start, hours_later):
    zone = ZoneInfo(zone_name)
    created = datetime.combine(start - timedelta(days=2), time(12), UTC)
    after, horizon = created + timedelta(hours=hours_later), created + timedelta(days=800)
    repeat = repeat.model_copy(update={"start": start})

    found = fire_times(repeat, created=created, zone=zone, default_time=time(9), after=after)
    found = takewhile(lambda instant: instant <= horizon, (instant.astimezone(UTC) for instant in found))

    assert list(found) == [instant for instant in by_rrule(repeat, start, created, zone, horizon) if instant > after]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["day", "week", "month", "year"]), st.integers(1, 9), st.dates(date(2024, 1, 1), date(2032, 1, 1))
)
def test_a_chore_is_next_due_one_whole_interval_after_it_was_done(unit, every, done):
    [due] = fires(Repeat(unit=unit, every=every, after_done=True), f"{done}T07:00", 1)
    assert due.date() == done + relativedelta(**{f"{unit}s": every})
