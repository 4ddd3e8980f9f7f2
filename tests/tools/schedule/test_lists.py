"""Lists in chat. It is 10:00 on Wednesday 9 June 2027."""

import pytest


def on_lists(person):
    return [(each["list_name"], each["text"]) for each in person.do("todo_list", every=True)]


@pytest.mark.parametrize(
    ("message", "name", "items"),
    [
        ("add rice, limes and soap to my shopping list", "shopping", "rice|limes|soap"),
        (
            "please put mac and cheese and 2 cans of beans on the grocery list",
            "grocery",
            "mac and cheese|2 cans of beans",
        ),
        (
            "Packing list:\n- socks\n- shirt and tie\n3. charger (USB, long)",
            "Packing",
            "socks|shirt and tie|charger (USB, long)",
        ),
        ("Costco list: eggs, oat milk, and bread", "Costco", "eggs|oat milk|bread"),
        ("start a reading list with Dune and Emma", "reading", "Dune|Emma"),
        ("add go to the bank to my errands list", "errands", "go to the bank"),
        ("add rice, limes and soap to my to-do list", None, "rice|limes|soap"),
        ("add call Ann and Bob to my to-do list", None, "call Ann and Bob"),
        ("todo: pay rent and call Ann", None, "pay rent|call Ann"),
        ("to-do list:\nthank Ann, Bob and Cy\nfix the tap", None, "thank Ann, Bob and Cy|fix the tap"),
        ("把大米、青柠和肥皂加到购物清单", "购物", "大米|青柠|肥皂"),
        ("购物清单里加上和牛 鸡蛋 两瓶酱油", "购物", "和牛|鸡蛋|两瓶酱油"),
        ("行李清单：\n护照\n高跟鞋\n充电器", "行李", "护照|高跟鞋|充电器"),
        ("帮我添加牛奶和面包到露营清单", "露营", "牛奶|面包"),
        ("待办：给小王和小李打电话", None, "给小王和小李打电话"),
    ],
)
def test_each_thing_in_a_message_is_an_item(ann, message, name, items):
    ann.say(message)
    assert on_lists(ann) == [(name, each) for each in items.split("|")]


@pytest.mark.parametrize(
    "messages",
    [
        ("add rice, limes and oat milk to my shopping list", "add soap", "todo: fix the tap", "got the limes",
         "bought milk", "take rice off the grocery list", "what's left on my shopping list?", "clear the list"),
        ("把大米、青柠和燕麦奶加到购物清单", "再加肥皂", "待办：修水龙头", "青柠买到了",
         "买了燕麦奶", "把大米从买菜清单里删掉", "查看购物清单", "清空清单"),
    ],
)  # fmt: skip
def test_a_list_is_filled_ticked_shown_and_cleared(ann, messages, tmp_path):
    *changes, show, clear = messages
    for each in changes:
        ann.say(each)
        assert ann.awaiting is None, each
    before = on_lists(ann)
    [(_, todo), (name, item)] = before
    assert item in ("soap", "肥皂")
    assert on_lists(ann.moved_to_new_user(tmp_path)) == before
    title, line = ann.say(show).splitlines()
    assert (name in title, line) == (True, f"#4  {item}")
    ann.say(clear)
    assert (on_lists(ann), ann.amounts()) == ([(None, todo)], [])
    ann.say("undo")
    assert on_lists(ann) == before


def test_payments_stay_payments_and_other_words_tick_nothing(ann):
    ann.say("shopping list: rice, limes, car wax")
    ann.say("todo: write the report")
    before = on_lists(ann)
    for each in ("rice 4, limes 2", "bought limes for $3", "大米40，青柠12"):
        ann.say(each)
    assert ann.amounts() == ["4.00", "2.00", "3.00", "40.00", "12.00"]
    for each in (
        "got the car",
        "got the report",
        "haven't got the limes",
        "got the limes?",
        "青柠没买到",
        "sort this list: b, a",
    ):
        ann.say(each)
    assert on_lists(ann) == before
    ann.say("shopping list: eggs 4, figs 2")
    assert (ann.awaiting, on_lists(ann)) == ("confirmation", before)


@pytest.mark.parametrize(
    "messages",
    [
        (
            "todo: fix the tap",
            "add file taxes to my to-do list by Friday",
            "todo: renew passport, due 20 June, high priority",
            "make the tap low priority",
            "taxes are due tomorrow 5pm",
        ),
        (
            "待办：修水龙头",
            "把周五前报税加到待办",
            "待办：换护照，6月20日截止，紧急",
            "把修水龙头设为低优先级",
            "报税的截止时间改到明天下午5点",
        ),
    ],
)
def test_to_dos_are_ordered_by_priority_and_deadline_and_fire_when_due(ann, messages, tmp_path):
    def urgency(person):
        return [
            (each["id"], each["priority"], each["deadline"] and each["deadline"][:16])
            for each in person.do("todo_list")
        ]

    for each in messages[:3]:
        ann.say(each)
    assert [at for _, at in ann.reminders()] == ["2027-06-11T09:00", "2027-06-20T09:00"]
    for each in messages[3:]:
        ann.say(each)
    assert urgency(ann) == [(3, "high", "2027-06-20T23:59"), (2, None, "2027-06-10T17:00"), (1, "low", None)]
    assert urgency(ann.moved_to_new_user(tmp_path)) == urgency(ann)

    ann.do("schedule_done", ids=[3])
    ann.do("todo_update", ids=[3], reopen=True)
    ann.keeper.clock.set("2027-06-10T17:00")
    ann.keeper.deliver_due()
    assert [due for _, due, _ in ann.notifications()] == ["2027-06-10T17:00"]
    assert [at for _, at in ann.reminders()] == ["2027-06-20T09:00"]


def test_one_message_adds_to_two_lists_and_records_a_payment(ann):
    ann.say("add eggs and figs to the shopping list and add socks to the packing list, and taxi 30")
    assert on_lists(ann) == [("packing", "socks"), ("shopping", "eggs"), ("shopping", "figs")]
    assert ann.amounts() == ["30.00"]


def test_a_long_list_is_taken_whole(ann):
    items = [f"第{number}箱厨房用品" for number in range(1, 41)]
    ann.say("搬家清单加上：\n" + "\n".join(items))
    assert on_lists(ann) == [("搬家", each) for each in items]
