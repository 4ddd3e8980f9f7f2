import pytest


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("change my food budget from 300 to 350", "budget_save", {"amount": "350", "category": "food"}),
        (
            "sam owes me 15 for pizza",
            "loan_insert",
            {"person": "sam", "action": "lent", "amount": "15", "note": "pizza"},
        ),
        ("小李找我借了80", "loan_insert", {"person": "小李", "action": "lent", "amount": "80"}),
        ("dinner 60 split with tom, just my share", "insert", {"amount": "(60)/2", "note": "dinner"}),
        ("i owe 600 on my visa", "account_save", {"account": "visa", "balance": "600", "owed": True}),
        ("100日元=4.8元", "rate_save", {"currency": "100日元", "worth": "4.8元"}),
        ("what's the euro rate?", "rate_list", {"currency": "EUR"}),
        ("在全家买水3块", "insert", {"amount": "3块", "note": "全家买水", "merchant": "全家"}),
        ("spent 14 at Aldi on some fruit", "insert", {"amount": "14", "note": "fruit", "merchant": "Aldi"}),
        ("did i spend more than last week", "compare", {"period": "this week", "against": "last week"}),
        ("这个月花了多少，折合美元", "summary", {"period": "这个月", "currency": "USD"}),
    ],
)
def test_a_request_is_read(calls, text, tool, arguments):
    assert calls(text) == [(f"ledger_{tool}", arguments)]


def test_a_tag_belongs_to_its_own_entry_or_to_them_all(calls):
    assert [each["tags"] for _, each in calls("taxi 30 #a, ramen 9 #b")] == [["a"], ["b"]]
    assert [each["tags"] for _, each in calls("taxi 30, lunch 9 #b")] == [["b"], ["b"]]


@pytest.mark.parametrize(
    "text",
    [
        "my budget for the wedding is 20000",
        "how do i make a budget",
        "should i lend tom 500?",
        "sam lent jake 50",
        "i owe you one",
        "amazon paid me back 20",
        "netflix is 15.99 monthly",
        "the interest rate is 5",
        "what's the average rent in london",
        "add a facebook account",
        "想借给小王500",
        "小王借给小李500",
        "借了小王200",
        "小王还钱",
        "买电脑预算5000",
        "如果每月预算3000够吗",
        "手机还有20",
    ],
)
def test_a_lookalike_is_left_alone(calls, text):
    assert calls(text) == []
