from datetime import UTC, date, datetime, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from daykeeper.language import Repeat, read_repeat
from daykeeper.language.times.describe import describe_repeat

NOW = datetime(2026, 6, 17, 14, 20, tzinfo=UTC)  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("7:45am daily", "every day at 07:45"),
        ("every night at 11", "every day at 23:00"),
        ("twice a day at 8 and 8pm", "every day at 08:00 and 20:00"),
        ("mon-fri at 8", "every weekday at 08:00"),
        ("every day except sat and sun", "every weekday"),
        ("on sundays at 4", "every Sunday at 16:00"),
        ("every second tuesday", "every other Tuesday"),
        ("every second tuesday of the month", "every month on the 2nd Tuesday"),
        ("last business day of each month", "every month on the last weekday"),
        ("the 1st and 15th of every month", "every month on the 1st and 15th"),
        ("quarterly", "every 3 months"),
        ("every feb 29", "every year on the 29th of February"),
        ("every thanksgiving", "every year on the 4th Thursday of November"),
        ("every hour and a half", "every 90 minutes"),
        ("hourly between 9 and 5 on weekdays", "every hour each weekday from 09:00 to 17:00"),
        ("every 20 min until 4pm", "every 20 minutes, 5 times"),
        ("every day at 9am for 2 weeks", "every day at 09:00, 14 times"),
        ("every 3 days from july 1 until aug 1", "every 3 days, starting July 1, 2026, until August 1, 2026"),
    ],
)
def test_english(text, meant):
    repeat = read_repeat(text, NOW)
    assert repeat and describe_repeat(repeat, "en") == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("每晚九点", "每天 21:00"),
        ("每天早晚7点", "每天 07:00、19:00"),
        ("每周二四六下午4点", "每周二、四、六 16:00"),
        ("每周一三点", "每周一 15:00"),
        ("周一到周五早上7点", "每周一至周五 07:00"),
        ("每周五晚上12点", "每周六 00:00"),
        ("隔周周四", "每两周的周四"),
        ("每隔一天", "每2天"),
        ("每隔一小时", "每小时"),
        ("工作日 9点", "每个工作日 09:00"),
        ("每月最后一个工作日", "每月最后一个工作日"),
        ("每月5号和月底", "每月5日、最后一天"),
        ("每年农历三月廿一", "每年农历三月廿一"),
        ("每年除夕", "每年农历腊月最后一天"),
        ("每月初一十五", "每月农历初一、十五"),
        ("从明天开始每天8点 连续7天", "每天 08:00，2026年6月18日起，共7次"),
        ("下周每天早上7点", "每天 07:00，2026年6月22日起，到2026年6月28日为止"),
    ],
)
def test_chinese(text, meant):
    repeat = read_repeat(text, NOW)
    assert repeat and describe_repeat(repeat, "zh") == meant


@pytest.mark.parametrize(
    "text",
    [
        *("", "tomorrow", "monday", "every 0 days", "every feb 30", "每月32号", "every day at 25:00", "每周三次"),
        *("twice a day", "every easter", "every day at 9pm utc", "every day until yesterday", "daily weekly"),
    ],
)
def test_what_no_rule_can_say_is_not_read_as_something_near(text):
    assert read_repeat(text, NOW) is None


def test_the_stored_form_stays_readable():
    stored = '{"unit": "week", "every": 2, "weekdays": [3], "times": ["18:00:00"], "until": "2027-01-01"}'
    repeat = Repeat(unit="week", every=2, weekdays=(3,), times=(time(18),), until=date(2027, 1, 1))
    assert Repeat.model_validate_json(stored) == repeat == Repeat.model_validate_json(repeat.model_dump_json())


@pytest.mark.parametrize(
    "fields",
    [
        {"unit": "day", "every": 0},
        {"unit": "week", "month_days": [1]},
        {"unit": "month", "positions": [1]},
        {"unit": "month", "month_days": [0]},
        {"unit": "day", "between": ["09:00", "17:00"]},
        {"unit": "day", "times": ["09:00Z"]},
        {"unit": "hour", "between": ["09:00Z", "17:00"]},
        {"unit": "day", "start": "2027-02-01", "until": "2027-01-01"},
    ],
)
def test_an_incoherent_rule_cannot_be_made(fields):
    with pytest.raises(ValidationError):
        Repeat.model_validate(fields)


def some(values, most=3):
    return st.lists(values, min_size=1, max_size=most).map(tuple)


# Hours that the 24-hour clock and the 12-hour one write differently.
TIMES = some(st.builds(time, st.integers(0, 9) | st.integers(13, 23), st.integers(0, 59)), 2)
EVERY = st.integers(1, 5)
WEEKDAYS = some(st.integers(0, 6))
RULES = st.one_of(
    st.builds(Repeat, unit=st.just("minute"), every=st.integers(1, 59)),
    st.builds(Repeat, unit=st.just("day"), every=EVERY, times=TIMES, count=st.none() | st.integers(2, 50)),
    st.builds(Repeat, unit=st.just("week"), every=EVERY, weekdays=WEEKDAYS, times=TIMES),
    st.builds(Repeat, unit=st.just("month"), every=EVERY, month_days=some(st.integers(1, 31)), times=TIMES),
    st.builds(
        Repeat, unit=st.just("month"), weekdays=some(st.integers(0, 6), 1), positions=some(st.sampled_from([1, 3, -1]))
    ),
    st.builds(Repeat, unit=st.just("year"), months=some(st.integers(1, 12), 1), month_days=some(st.integers(1, 28), 1)),
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(RULES, st.sampled_from(["en", "zh"]))
def test_any_rule_worded_and_read_back_is_the_same(repeat, language):
    text = describe_repeat(repeat, language)
    assert read_repeat(text, NOW) == repeat, text
