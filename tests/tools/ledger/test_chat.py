"""Stories told in chat, with no model. Each line is a message and a part of its reply."""

import pytest

STORIES = {
    "budgets": """
        give me a transport budget of 50 a month => Transport · CN¥50.00 a month
        taxi 45 => (90%), CN¥5.00 left
        how's my transport budget doing? => CN¥5.00 left
        drop the transport budget => Budget removed
        undo => restored Transport
        每个月总预算定为2000 => 还剩 ¥1,955.00
        这月预算还剩多少 => 交通预算
    """,
    "loans": """
        loaned Priya 60 for tickets => Priya owes you CN¥60.00
        priya sent me 25 => Priya owes you CN¥35.00
        i paid 90 for sushi, split with Priya and Omar => Omar owes you CN¥30.00
        Priya and I are even => settled up
        who still owes me => Omar owes you CN¥30.00
        跟老陈借了800 => 你欠老陈 ¥800.00
        还老陈300 => 你欠老陈 ¥500.00
        高铁票550，可以报销 => 公司欠你 ¥550.00
        报销下来了 => 已结清
        这个月花了多少 => 支出 ¥30.00
    """,
    "accounts": """
        my savings balance is 900 => savings CN¥900.00
        i have 40 in cash => cash CN¥40.00
        moved 100 from savings to cash => cash balance: CN¥140.00
        bagel 4 with cash => cash balance: CN¥136.00
        建行余额3000 => 已记下余额
        水费60 用建行付的 => 建行余额 ¥2,940.00
        撤销 => 已撤销
        建行还剩多少钱 => ¥3,000.00
    """,
    "categories": """
        create a new category called Garden => Category added: Garden
        spent 12 on compost => Recorded
        move that to garden => → Garden
        garden 7 => · Garden ·
        how much have i spent on garden => CN¥19.00
        新增一个育儿分类 => 育儿
        奶茶18 => 餐饮
        改成育儿 => 奶茶 → 育儿
        奶茶20 => · 育儿 ·
    """,
    "answers": """
        lunch 30 #client => #client
        yesterday taxi €10 => €10.00
        1 EUR = 8 CNY => Rate saved
        how much did i spend this month => That is CN¥110.00 in all, at 1 EUR = 8 CNY
        total for #client => spent CN¥30.00
        spending by tag => #client  CN¥30.00  █
        average spending per day => a day on average
        这个月和上个月对比 => 多了 ¥30.00
        今年每个月花了多少 => 2027年6月
        这个月的账单 => #2
        把刚才列出的都删掉 => 确认
        不 => 好
        show this month's expenses => #1
        delete the ones you just showed => Go ahead?
    """,
    "recurring": """
        insurance 80 on the 3rd of every month => next on Jul 3
        change the recurring insurance to 85 => CN¥85.00
        每月1号房租2600 => 下次 7月1日
        看看定期记账 => insurance
        房租别自动记了 => 已停止
        stop the recurring insurance => stopped
    """,
}


@pytest.mark.parametrize("story", STORIES)
def test_a_story_needs_no_model(ann, story):
    for line in STORIES[story].strip().splitlines():
        message, expected = line.strip().split(" => ")
        assert expected in ann.say(message), message


def test_the_ones_just_shown_may_be_one(ann):
    ann.say("taxi 30, lunch 12")
    ann.say("list my taxi expenses")
    ann.say("delete the ones you just showed")
    ann.say("coffee 4")
    ann.say("delete them")
    assert ann.amounts() == ["12.00", "4.00"]
