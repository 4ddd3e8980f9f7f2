from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language import Direction, read_duration, read_time

NEW_YORK = ZoneInfo("America/New_York")
NOW = datetime(2026, 6, 17, 14, 20, tzinfo=UTC)  # A Wednesday.


def said(text, now=NOW, direction=Direction.FORWARD, region=None):
    when = read_time(text, now, direction, region)
    return when and when.isoformat().replace(":00+00:00", "")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("at 4", "2026-06-17T16:00"),
        ("2:10", "2026-06-18T02:10"),
        ("09:30", "2026-06-18T09:30"),
        ("tomorrow at 2", "2026-06-18T14:00"),
        ("tomorrow at 8", "2026-06-18T08:00"),
        ("today at 8", "2026-06-17T20:00"),
        ("today 8am", "2026-06-17T08:00"),
        ("5pm tmr", "2026-06-18T17:00"),
        ("tonight at 12", "2026-06-18T00:00"),
        ("twenty past six tomorrow morning", "2026-06-18T06:20"),
        ("ten to four", "2026-06-17T15:50"),
        ("wednesday 6pm", "2026-06-17T18:00"),
        ("wednesday 1pm", "2026-06-24T13:00"),
        ("10 minutes before noon on friday", "2026-06-19T11:50"),
        ("9 on the night before july 4", "2026-07-03T21:00"),
        ("quarter past noon", "2026-06-18T12:15"),
        ("in 1h15", "2026-06-17T15:35"),
        ("in 4 days at 7pm", "2026-06-21T19:00"),
        ("this time next week", "2026-06-24T14:20"),
        ("9am tokyo time tomorrow", "2026-06-18T00:00"),
        ("6pm utc+2", "2026-06-17T16:00"),
        ("2026-07-01T09:00+08:00", "2026-07-01T01:00"),
        ("明天6点", "2026-06-18T06:00"),
        ("後天下午四點三刻", "2026-06-19T16:45"),
        ("今晚一点", "2026-06-18T01:00"),
        ("差五分九点", "2026-06-17T20:55"),
        ("下周二晚7点05", "2026-06-23T19:05"),
        ("两个半小时以后", "2026-06-17T16:50"),
        ("7月3日(周五)10:00", "2026-07-03T10:00"),
        ("在周六中午1点的时候", "2026-06-20T13:00"),
    ],
)
def test_instants(text, meant):
    assert said(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("wednesday", "2026-06-24"),
        ("this monday", "2026-06-22"),
        ("这周一", "2026-06-15"),
        ("next friday", "2026-06-26"),
        ("a week from friday", "2026-06-26"),
        ("friday in two weeks", "2026-07-03"),
        ("the 3rd", "2026-07-03"),
        ("31号", "2026-07-31"),
        ("the first friday", "2026-07-03"),
        ("feb 29", "2028-02-29"),
        ("Sat, 4 Jul 2026", "2026-07-04"),
        ("04-aug-26", "2026-08-04"),
        ("last tuesday of next month", "2026-07-28"),
        ("end of the month", "2026-06-30"),
        ("in 3 business days", "2026-06-22"),
        ("two days before halloween", "2026-10-29"),
        ("easter monday 2027", "2027-03-29"),
        ("二〇二七年一月九日", "2027-01-09"),
        ("明年年初", "2027-01-01"),
        ("去年的今天", "2025-06-17"),
        ("八月第二个周日", "2026-08-09"),
        ("中秋节", "2026-09-25"),
        ("除夕", "2027-02-05"),
        ("腊月初八", "2027-01-15"),
        ("农历七月初七", "2026-08-19"),
        ("冬至", "2026-12-22"),
        ("国庆后第一个工作日", "2026-10-08"),
    ],
)
def test_days(text, meant):
    assert said(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("this weekend", "2026-06-20/2026-06-22"),
        ("下周", "2026-06-22/2026-06-29"),
        ("q4", "2026-10-01/2027-01-01"),
        ("去年下半年", "2025-07-01/2026-01-01"),
        ("明年前三个月", "2027-01-01/2027-04-01"),
        ("today until friday", "2026-06-17/2026-06-20"),
        ("8月中旬", "2026-08-11/2026-08-21"),
        ("the week of july 9", "2026-07-06/2026-07-13"),
        ("july 6-9", "2026-07-06/2026-07-10"),
        ("6月1号到7月2号", "2026-06-01/2026-07-03"),
        ("from dec 28 to jan 3 2025", "2024-12-28/2025-01-04"),
        ("国庆假期", "2026-10-01/2026-10-08"),
        ("2026-01-01/2026-02-01", "2026-01-01/2026-02-01"),
        ("3-5pm tomorrow", "2026-06-18T15:00/2026-06-18T17:00"),
        ("friday from 10 to 2", "2026-06-19T10:00/2026-06-19T14:00"),
        ("明天晚上11点到凌晨1点", "2026-06-18T23:00/2026-06-19T01:00"),
    ],
)
def test_periods(text, meant):
    assert said(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("friday", "2026-06-12"),
        ("周三", "2026-06-17"),
        ("the 20th", "2026-05-20"),
        ("christmas", "2025-12-25"),
        ("9pm", "2026-06-16T21:00"),
        ("august", "2025-08-01/2025-09-01"),
        ("last 7 days", "2026-06-11/2026-06-18"),
        ("since may 30", "2026-05-30/2026-06-18"),
        ("今年以来", "2026-01-01/2026-06-18"),
        ("这两天", "2026-06-16/2026-06-18"),
        ("月初", "2026-06-01/2026-06-11"),
    ],
)
def test_looking_back(text, meant):
    assert said(text, direction=Direction.BACKWARD) == meant


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2月30日",
            "2027-02-29",
            "april 31",
            "25:00",
            "8:61",
            "上午15点",
            "0pm",
            "2026年闰五月初一",
            "fifth monday of july",
        ),
        *("tomorrow friday", "2026-03-01/2026-02-01", "in 9999 years", "0001-01-01", "next week at 3pm"),
        *("", "soon", "tomorrow please call", "周三或周四", "every monday"),
    ],
)
def test_an_impossible_or_unknown_time_is_never_a_nearby_one(text):
    assert said(text) is None


def test_the_region_settles_day_and_month_and_festivals():
    assert [said("7/8", region=region) for region in (None, "US", "GB")] == ["2026-07-08", "2026-07-08", "2026-08-07"]
    assert said("28/7", region="US") == "2026-07-28"
    assert [said("thanksgiving", region=region) for region in ("US", "CA")] == ["2026-11-26", "2026-10-12"]


def test_what_the_words_left_open_is_reported():
    morning, clock, week = (read_time(text, NOW) for text in ("tomorrow morning", "at 5", "next week"))
    assert morning and clock and week
    assert (morning.has_day, morning.has_clock, morning.usual_time, morning.is_period) == (True, False, time(9), False)
    assert (clock.has_day, clock.has_clock, clock.half_day_guessed) == (False, True, True)
    assert week.is_period


def test_in_the_small_hours_the_night_is_not_over():
    late = NOW.replace(hour=1)
    assert said("明早7点", late) == "2026-06-17T07:00"
    assert said("今晚两点", late) == "2026-06-17T02:00"
    assert said("明天下午3点", late) == "2026-06-18T15:00"


def test_hours_are_elapsed_and_days_keep_the_clock_when_the_clocks_change():
    eve = datetime(2026, 3, 7, 23, 0, tzinfo=NEW_YORK)
    assert said("in 5 hours", eve) == "2026-03-08T05:00:00-04:00"
    assert said("tomorrow 9am", eve) == "2026-03-08T09:00:00-04:00"
    assert said("2:30am", eve) == "2026-03-08T03:30:00-04:00"
    second_pass = datetime(2026, 11, 1, 1, 30, fold=1, tzinfo=NEW_YORK)
    assert said("in 10 minutes", second_pass) == "2026-11-01T01:40:00-05:00"
    long_day = read_time("today", second_pass)
    assert long_day and not long_day.is_period


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        *(("一刻钟", 15), ("1小时20分", 80), ("两天半", 3600), ("提前十分钟", -10), ("-30 minutes", -30), ("+2h", 120)),
        *(("an hour earlier", -60), ("two and a half hours", 150), ("1 week", 10080), ("a month", None), ("5", None)),
    ],
)
def test_durations(text, minutes):
    assert read_duration(text) == (minutes and timedelta(minutes=minutes))


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(0, 23), st.integers(0, 59))
def test_any_time_worded_and_read_back_is_the_same(day, hour, minute):
    instant = datetime.combine(day, time(hour, minute), UTC)
    half = "凌晨" if hour < 6 else "上午" if hour < 12 else "下午" if hour < 18 else "晚上"
    for text in (
        instant.isoformat(),
        f"{instant:%Y/%m/%d %H:%M}" if hour not in range(10, 13) else f"{instant:%Y/%m/%d %I:%M %p}",
        f"{instant:%A, %B} {day.day}, {day.year} at {hour % 12 or 12}:{instant:%M %p}",
        f"{hour % 12 or 12}.{instant:%M%p on %d %b %Y}",
        f"{day.year}年{day.month}月{day.day}日{half}{hour % 12 or 12}点{minute}分",
    ):
        when = read_time(text, NOW)
        assert when and when.start == instant, text
        assert read_time(when.isoformat(), NOW) is not None
