from datetime import UTC, datetime
from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language import Direction, read_duration, read_money, read_repeat, read_time, scan

NOW = datetime(2026, 6, 17, 14, 20, tzinfo=UTC)


def marked(text):
    for span in reversed(scan(text, NOW)):
        text = f"{text[: span.start]}[{span.kind} {span.text}]{text[span.end :]}"
    return text


def unmarked(text):
    for kind in ("money", "number", "count", "ordinal", "time", "duration", "repeat"):
        text = text.replace(f"[{kind} ", "")
    return text.replace("]", "")


@pytest.mark.parametrize(
    "expected",
    [
        "豆花[number 5]公交[number 2][time 晚上]炒饭[number １６．５]",
        "牙膏[number 15]毛巾[number 20]支付宝",
        "[count 两块]蛋糕[money 31块5]",
        "橘子[money 10块][count 3斤]",
        "咖啡[number 9]，[time 12点]开会",
        "理发[number 28][time 周三]",
        "房租[number 2000][time 月底]交",
        "[time 上周]一共[number 三百二]",
        "[time 3点]一起去[count 2号线]",
        "[time 3月][money 5元]",
        "提前[duration 三天]，[repeat 每月8号上午十点]",
        "删掉[ordinal 第三]条，改成[number 八]",
        "ktv[number 260] 🎤 [time 昨晚]",
        "[number 2] [money $5] bagels and a [money $30] cake",
        "soup [number eight fifty] [time on monday]",
        "taxi [number 20] [time march 5]",
        "pens at [number 1.20] each, tip [count 18%]",
        "dinner [time at 7] for [count 4 people]",
        "stickers [number 3*4], refund [number -6]",
        "drop the [ordinal 3rd], keep the one [time on the 3rd]",
        "snacks [number 6] at 7-eleven",
        "外卖[number 41]点的炒饭",
        "send the weekly report [time fri 4pm]",
        "bins [repeat on the last friday of every month at 8pm]",
        "push it [duration an hour] later",
    ],
)
def test_spans(expected):
    assert marked(unmarked(expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("7-11", "Pixel 9", "gate 12 seat 14F", "flight BA117", "20x20x4", "lost 2-0", "v1.2.3", "call 555-010-9999"),
        *("13900001111", "the blue one", "you may march on", "we sat in the sun", "good morning", "wait a second"),
        *(
            "等一下",
            "三文鱼",
            "去万达",
            "千万别忘",
            "快一点",
            "十分感谢",
            "十几块",
            "七八百",
            "然后天气",
            "尾号9034",
            "李四",
        ),
        *("2月30日下午3点", "at 25:00", "每月32号"),
    ],
)
def test_names_ordinary_words_and_impossible_times_give_no_span(text):
    assert scan(text, NOW) == []


def test_a_count_has_its_unit():
    (span,) = scan("牛肉2.5公斤", NOW)
    assert (span.value, span.unit) == (Decimal("2.5"), "公斤")


WORDS_TEXT = """
0 1 3 12 15 31 45 2026 99999999999999999999 . , : / - * + % ( ) $ k 一 两 三 十 百 万
零 半
块 毛 点 分 号 月 年 周 天 日 个 每 隔 第 前 后 上 下 到 从 的 初 底 闰 农历 早
晚 明 今 下午 小时 工作日 春节 除夕
清明 假期 最后 次 连续 a and at on in of the to from until for last next this every other
day days week month year hour minutes half past am pm noon night morning monday
fridays may march first 2nd twenty five hundred before after ago since end
weekend easter utc times between tomorrow
"""
WORDS = WORDS_TEXT.split()
TEXTS = st.one_of(
    st.text(max_size=40),
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(WORDS), max_size=10)),
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS)
def test_no_text_crashes_and_every_span_can_be_read_again(text):
    read_money(text)
    read_duration(text)
    read_repeat(text, NOW)
    read_time(text, NOW)
    spans = scan(text, NOW)
    assert all(one.end <= other.start for one, other in pairwise(spans))
    for span in spans:
        assert span.text == text[span.start : span.end]
        if span.kind == "time":
            assert read_time(span.text, NOW) == span.value
            read_time(span.text, NOW, Direction.BACKWARD)
        elif span.kind == "repeat":
            assert read_repeat(span.text, NOW) == span.value
