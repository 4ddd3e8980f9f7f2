from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language.numbers import calculate, read_number

ONES_TEXT = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen
"""
ONES = ONES_TEXT.split()
TENS = [None, None, "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


def in_english(number):
    for power, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= power:
            high, low = divmod(number, power)
            rest = f" {'and ' if low < 100 else ''}{in_english(low)}" if low else ""
            return f"{in_english(high)} {name}{rest}"
    return ONES[number] if number < 20 else TENS[number // 10] + (f"-{ONES[number % 10]}" if number % 10 else "")


def in_chinese(number):
    for power, name in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if number >= power:
            high, low = divmod(number, power)
            return in_chinese(high) + name + (("零" if low < power // 10 else "") + in_chinese(low) if low else "")
    return "零一二三四五六七八九"[number]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, 999_999_999) | st.integers(0, 30_000))
def test_any_whole_number_worded_and_read_back_is_the_same(number):
    for text in (in_english(number), in_chinese(number), str(number), f"{number:,}"):
        assert read_number(text) == number, text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("十七", "17"),
        ("四千六", "4600"),
        ("四千零六", "4006"),
        ("三百二", "320"),
        ("一万一", "11000"),
        ("2万8", "28000"),
        ("3.6万", "36000"),
        ("1万2千", "12000"),
        ("六点二五", "6.25"),
        ("贰佰伍拾", "250"),
        ("7k", "7000"),
        ("a hundred and nine", "109"),
        ("nineteen hundred", "1900"),
        ("two and a half", "2.5"),
        ("four point oh", None),
        ("three point one four", "3.14"),
        ("half a million", "500000"),
        ("two dozen", "24"),
        ("9,876.50", "9876.50"),
        ("9.876,50", "9876.50"),
        ("9 876,50", "9876.50"),
        ("9'876.50", "9876.50"),
        ("1,23,456", "123456"),
        ("4,5", "4.5"),
        (".75", "0.75"),
        ("-8", "-8"),
        ("五六百", None),
        ("1.2.3", None),
        ("12,34,5", None),
        ("five six", None),
        ("", None),
    ],
)
def test_numbers(text, value):
    assert read_number(text) == (value and Decimal(value))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 * 4", "14"),
        ("(2 + 3) * 4", "20"),
        ("-2 ** 2", "-4"),
        ("2 ** 3 ** 2", "512"),
        ("17 % 5", "2"),
        ("0.1 + 0.2", "0.3"),
        ("10 / 3 * 3", "10"),
        ("15% of 80", "12"),
        ("50 + 10%", "55"),
        ("what is 12 times 7?", "84"),
        ("square root of 144", "12"),
        ("96除以八等于多少", "12"),
        ("（１＋２）×３", "9"),
        ("200的百分之五", "10"),
        ("2的10次方", "1024"),
    ],
)
def test_sums(expression, value):
    assert calculate(expression) == Decimal(value)


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1 +",
        "(1",
        "1/0",
        "0/0",
        "5 % 0",
        "9**9**9",
        "0 ** -1",
        "(-8) ** 0.5",
        "sqrt -1",
        "(" * 50 + "1" + ")" * 50,
        "abs(1)",
    ],
)
def test_a_sum_with_no_sensible_answer_is_refused(expression):
    with pytest.raises(ValueError):
        calculate(expression)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(["0", "7", "999999", ".5", "+", "-", "*", "/", "%", "**", "(", ")", "²", "√"])))
def test_any_run_of_symbols_gives_a_number_or_a_value_error(symbols):
    try:
        assert calculate(" ".join(symbols)).is_finite()
    except ValueError as error:
        assert str(error)
