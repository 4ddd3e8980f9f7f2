import pytest


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("Falafel wrap 7.20", {"amount": "7.20", "note": "Falafel wrap"}),
        ("12.50 lunch", {"amount": "12.50", "note": "lunch"}),
        ("spent $64 at costco yesterday", {"amount": "$64", "note": "costco", "when": "yesterday"}),
        ("i just paid 120 for my phone bill", {"amount": "120", "note": "phone bill"}),
        ("3 beers 21", {"amount": "21", "note": "3 beers"}),
        ("6 donuts at 1.50 each", {"amount": "6*1.50", "note": "donuts"}),
        ("pizza was 48 split between 4 of us", {"amount": "48/4", "note": "pizza"}),
        ("dinner 50 plus 20% tip", {"amount": "(50+20%)", "note": "dinner"}),
        ("my half of dinner was 32", {"amount": "32", "note": "dinner"}),
        ("lunch 99999999999999", {"amount": "99999999999999", "note": "lunch"}),
        ("paid the gas bill", {"note": "gas bill"}),
        ("got my paycheck 3200", {"amount": "3200", "note": "paycheck", "kind": "income", "category": "salary"}),
        ("got 200 for tutoring", {"amount": "200", "note": "tutoring", "kind": "income", "category": "other"}),
        ("refund from zara 45", {"amount": "45", "note": "refund from zara", "kind": "refund"}),
        ("paid my amex bill 1200", {"amount": "1200", "note": "amex bill", "kind": "transfer"}),
        ("sushi 30 paid with my amex", {"amount": "30", "note": "sushi"}),
        ("螺蛳粉１６．５", {"amount": "16.5", "note": "螺蛳粉"}),
        ("記一下午飯28", {"amount": "28", "note": "午飯"}),
        ("昨天和朋友吃烧烤花了216", {"amount": "216", "note": "和朋友吃烧烤", "when": "昨天"}),
        ("lunch -12", {"amount": "-12", "note": "lunch"}),
        ("微信支付 全家 -18.50", {"amount": "18.50", "note": "全家"}),
        ("三瓶啤酒每瓶8块", {"amount": "3*8块", "note": "三瓶啤酒"}),
        ("KTV五个人AA一共600", {"amount": "600/5", "note": "KTV"}),
        ("用花呗买了个键盘 299", {"amount": "299", "note": "键盘"}),
        ("收到稿费800", {"amount": "800", "note": "收到稿费", "kind": "income", "category": "freelance"}),
        ("花呗还了2100", {"amount": "2100", "note": "花呗还了", "kind": "transfer"}),
        ("键盘退款到账299", {"amount": "299", "note": "键盘退款", "kind": "refund"}),
        ("lunch 午饭 25", {"amount": "25", "note": "lunch 午饭"}),
        (
            "您的账户1234，6月15日12:01在美团支付32.50元，可用余额800.00元",
            {"amount": "32.50元", "note": "美团", "when": "6月15日12:01", "account": "账户1234"},
        ),
    ],
)
def test_an_entry_is_read(calls, text, entry):
    assert calls(text) == [("ledger_insert", entry)]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("tea 2 scone 3", [("tea", "2", None), ("scone", "3", None)]),
        ("$9 on lunch and $20 for gas", [("lunch", "$9", None), ("gas", "$20", None)]),
        ("午饭20晚饭30", [("午饭", "20", None), ("晚饭", "30", None)]),
        ("昨天 早饭5 打车20", [("早饭", "5", "昨天"), ("打车", "20", "昨天")]),
    ],
)
def test_a_list_is_one_entry_for_each_amount(calls, text, entries):
    assert [(entry["note"], entry["amount"], entry.get("when")) for _, entry in calls(text)] == entries


@pytest.mark.parametrize(
    "text",
    [
        "the new tablet costs 999",
        "add a note to entry 1: team lunch",
        "note on entry 5: taxi home",
        "Dave spent 200 on shoes",
        "my sister paid 300 for her haircut",
        "i might get a bike for around 400",
        "uber quoted me 48 so i walked",
        "sofa 900, is that a lot?",
        "sofa 900, keep dreaming",
        "i love my $20 headphones",
        "benched 225 at the gym",
        "dinner for 6",
        "lunch in 15",
        "take bus 42",
        "gym 45/month",
        "lunch 12 on feb 30",
        "jacket 80 with a 10 coupon",
        'he wrote "taxi 20" on it',
        "lunch 12. just kidding",
        "这耳机要1999，太贵了",
        "张伟昨天买鞋花了800",
        "我妈买菜花了200",
        "猪肉现在25一斤",
        "那家火锅人均150",
        "明天要交房租2300",
        "外卖满30减5",
        "这电影我给9",
        "体重65.5",
        "转账2000",
    ],
)
def test_what_may_not_be_the_users_spending_is_not_booked(calls, text):
    assert calls(text) == []


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("how much have i spent on food this week", "ledger_summary", {"period": "this week", "category": "food"}),
        ("what have i spent at starbucks", "ledger_summary", {"match": "starbucks"}),
        ("what did i buy yesterday", "ledger_list", {"period": "yesterday"}),
        ("show my last 5 expenses", "ledger_list_recent", {"limit": 5}),
        ("top 3 expenses this year", "ledger_list", {"period": "this year", "order": "largest", "limit": 3}),
        ("how much was that taxi", "ledger_list", {"match": "taxi"}),
        ("这周交通上花了多少钱", "ledger_summary", {"period": "这周", "category": "transport"}),
        ("我这个月赚了多少", "ledger_summary", {"period": "这个月", "kind": "income"}),
        ("最近三笔账", "ledger_list_recent", {"limit": 3}),
        ("上一笔是什么", "ledger_get_latest", {}),
    ],
)
def test_a_question_about_the_ledger_is_read(calls, text, tool, arguments):
    assert calls(text) == [(tool, arguments)]


@pytest.mark.parametrize(
    "text", ["why do i spend so much on beer", "how much is a taxi to soho", "为什么这个月花这么多"]
)
def test_a_question_that_takes_reasoning_is_left_to_a_model(calls, text):
    assert calls(text) == []
