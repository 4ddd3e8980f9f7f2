from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from daykeeper.language.reader import read_message
from daykeeper.language.reader.reading import Situation

SITUATION = Situation(datetime(2027, 6, 9, 10, tzinfo=ZoneInfo("Asia/Shanghai")))


def read(text):
    parts = read_message(text, SITUATION).parts
    return [(each.tool, each.arguments, part.only_if) for part in parts for each in part.intents]


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("weather", {}),
        ("is it cold outside", {}),
        ("should I pack an umbrella for tomorrow", {"when": "for tomorrow", "about": "rain"}),
        ("is it foggy in Leeds", {"place": "Leeds"}),
        ("外面下雨了吗", {"about": "rain"}),
        ("明天会降温吗", {"when": "明天"}),
        ("check the weather in Portland, Maine", {"place": "Portland, Maine"}),
        ("London weather this weekend", {"place": "London", "when": "this weekend"}),
        ("do I need an umbrella today", {"when": "today", "about": "rain"}),
        ("is it going to snow in Oslo?", {"place": "Oslo", "about": "snow"}),
        ("帮我查一下上海的天气", {"place": "上海"}),
        ("明天大连会下雨吗", {"place": "大连", "when": "明天", "about": "rain"}),
        ("成都这几天天气如何", {"place": "成都", "when": "未来7天"}),
        ("太原今天多少度", {"place": "太原", "when": "今天"}),
    ],
)
def test_a_question_about_the_weather(text, asked):
    assert read(text) == [("maps_weather", asked, "")]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "it will rain tomorrow",
            "nice weather",
            "perfect weather today",
            "I love this weather",
            "what's the temperature in the oven",
        ),
        *("今天天气真好", "明天下雨", "白酒多少度", "这鬼天气", "明天下雨，早上8点提醒我带伞", "提醒我明早看天气"),
        *("if it rains remind me to close the window", "每天下雨的话8点提醒我带伞", "如果明天下大雨，8点提醒我带伞"),
        "if it rains tomorrow and Sam is away, remind me at 8 to call a taxi",
    ],
)
def test_what_is_not_one_or_is_more_than_a_forecast_can_settle(text):
    assert "maps_weather" not in [tool for tool, *_ in read(text)]


@pytest.mark.parametrize(
    ("text", "when", "only_if"),
    [
        ("remind me tomorrow at 7am to take an umbrella if it rains", "tomorrow at 7am", "rain"),
        ("unless it rains tomorrow, remind me at 6pm to water the plants", "tomorrow at 6pm", "dry"),
        ("check the weather tomorrow and if it snows remind me at 7am to dig", "tomorrow at 7am", "snow"),
        ("查下明天天气，下雨的话提醒我带伞", "明天", "rain"),
        ("明天不下雨的话下午3点提醒我洗车", "明天 下午3点", "dry"),
    ],
)
def test_a_reminder_on_a_condition(text, when, only_if):
    *forecast, (tool, arguments, condition) = read(text)
    assert (tool, condition, len(forecast)) == ("schedule_insert", only_if, 1)
    assert arguments["when"] == when
