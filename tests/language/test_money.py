from decimal import Decimal

import pytest
from babel.numbers import format_currency, list_currencies
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language import read_currency, read_money
from daykeeper.language.lexicon import load_all


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("64", "64", None),
        ("二十七块六", "27.6", "CNY"),
        ("6块05", "6.05", "CNY"),
        ("六块零五", "6.05", "CNY"),
        ("四块三毛二", "4.32", "CNY"),
        ("七毛", "0.7", "CNY"),
        ("两块半", "2.5", "CNY"),
        ("人民币叁佰元整", "300", "CNY"),
        ("八块五人民币", "8.5", "CNY"),
        ("3万日元", "30000", "JPY"),
        ("HK$ 88", "88", "HKD"),
        ("$7 CAD", "7", "CAD"),
        ("7,90 €", "7.90", "EUR"),
        ("£2.5k", "2500", "GBP"),
        ("80p", "0.80", "GBP"),
        ("sixteen twenty five", "16.25", None),
        ("a buck fifty", "1.50", "USD"),
        ("six dollars and five cents", "6.05", "USD"),
        ("about 30 swiss francs", "30", "CHF"),
        ("a tenner", "10", "GBP"),
        ("-$4", "-4", "USD"),
        ("-4", "-4", None),
        ("258/3", "86", None),
        ("100/3", "33.33", None),
        ("45*1.2元", "54", "CNY"),
        ("$12 + $3.50", "15.50", "USD"),
    ],
)
def test_amounts(text, amount, currency):
    money = read_money(text)
    assert money is not None
    assert (money.amount, money.currency) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "text", ["", "lots", "$", "20%", "5 apples", "$5 + €5", "€5 usd", "1/0", "十几块", "nan", "1e9", "9" * 40]
)
def test_what_is_not_one_amount(text):
    assert read_money(text) is None


@pytest.mark.parametrize(
    ("text", "own", "meant"),
    [
        ("$5", "CAD", "CAD"),
        ("$5", "CNY", "USD"),
        ("US$5", "CAD", "USD"),
        ("¥500", "JPY", "JPY"),
        ("¥500", "USD", "CNY"),
        ("50元", "TWD", "TWD"),
        ("50元", "EUR", "CNY"),
        ("5 pounds", "USD", "GBP"),
        ("5", "EUR", "EUR"),
    ],
)
def test_a_shared_word_means_the_users_own_currency_where_it_fits(text, own, meant):
    money = read_money(text)
    assert money is not None
    assert money.currency_for(own) == meant


def test_currencies_by_name():
    names = ["canadian dollars", "日元", "EUR", "港幣", "in pesos", "apples"]
    assert list(map(read_currency, names)) == ["CAD", "JPY", "EUR", "HKD", "MXN", None]


def test_every_code_in_the_data_is_a_real_one():
    keys = [key for file in load_all("currencies") for table in file["words"].values() for key in table]
    assert {code for key in keys for code in key.split()} <= list_currencies()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.decimals(0, 10**9, places=2),
    st.sampled_from(["USD", "EUR", "GBP", "CNY", "HKD", "CAD", "INR", "CHF"]),
    st.sampled_from(["en_US", "en_GB", "en_IN", "zh_CN", "de_DE", "de_CH"]),
)
def test_any_amount_worded_and_read_back_is_the_same(amount, currency, locale):
    text = format_currency(amount, currency, locale=locale)
    money = read_money(text)
    assert money is not None, text
    assert (money.amount, money.currency_for(currency)) == (amount, currency)
