import pytest


@pytest.mark.parametrize(
    ("text", "reminder"),
    [
        ("remind me to call Mum at 6", {"text": "call Mum", "when": "at 6"}),
        ("could you remind me on friday to log in?", {"text": "log in", "when": "on friday"}),
        ("set an alarm for 6:30am", {"when": "for 6:30am"}),
        ("set a timer for 10 minutes", {"when": "2026-06-17 11:10:00"}),
        ("reminder to stretch every 2 hours", {"text": "stretch", "when": "every 2 hours"}),
        (
            "exam saturday at 9am, ping me 3 hours before",
            {"text": "exam", "when": "saturday at 9am", "before": "3 hours"},
        ),
        ("remind me tonight at 9 to pack for friday", {"text": "pack for friday", "when": "tonight at 9"}),
        ("remind me at 5 to pay the $40 fine", {"text": "pay the $40 fine", "when": "at 5"}),
        ("remind me at 5 to cancel the gym and buy eggs", {"text": "cancel the gym and buy eggs", "when": "at 5"}),
        ("remind me on feb 30 to pay up", {"text": "pay up", "when": "feb 30"}),
        ("过二十分钟叫我关烤箱", {"text": "关烤箱", "when": "过二十分钟"}),
        ("明天提醒我早上九点打电话", {"text": "打电话", "when": "明天 早上九点"}),
        ("周三下午2点有个面试，提前一小时叫我", {"text": "面试", "when": "周三下午2点", "before": "一小时"}),
        ("今晚8点提醒我订周五的机票", {"text": "订周五的机票", "when": "今晚8点"}),
        ("工作日7点叫我起床", {"text": "起床", "when": "工作日7点"}),
        ("明天25点提醒我睡觉", {"text": "睡觉", "when": "明天25点"}),
        ("提醒我买酱油", {"text": "买酱油"}),
        ("明天3pm remind me 交表", {"text": "交表", "when": "明天3pm"}),
    ],
)
def test_a_reminder_is_read(calls, text, reminder):
    assert calls(text) == [("schedule_insert", reminder)]


def test_a_second_reminder_keeps_the_first_ones_day(calls):
    reminders = [reminder for _, reminder in calls("明天上午10点提醒我开会，下午3点提醒我取件")]
    assert [reminder["when"] for reminder in reminders] == ["明天上午10点", "2026-06-18 下午3点"]


@pytest.mark.parametrize(
    "text",
    [
        "if the road is closed tomorrow remind me to leave early",
        "remind me when i get home to feed the cat",
        "remind me the day before my flight on july 3",
        "remind me at 3pm or 4pm to dial in",
        "remind me who wrote Emma",
        "my alarm didn't go off at 7",
        "she told me to remind me at 5",
        "到家后提醒我充电",
        "明天要出差，晚上8点提醒我收拾行李",
        "他提醒我明天交作业",
        "明天8点的闹钟太早了",
        "把“八点叫我起床”翻译成英文",
    ],
)
def test_no_reminder_is_set_where_the_time_or_the_wish_is_in_doubt(calls, text):
    assert calls(text) == []


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("what reminders have i got", {}),
        ("what reminders are there tomorrow", {"period": "tomorrow"}),
        ("when is the piano lesson", {"match": "piano lesson"}),
        ("这周有哪些提醒", {"period": "这周"}),
        ("体检是几点来着", {"match": "体检"}),
    ],
)
def test_a_question_about_the_schedule_is_read(calls, text, arguments):
    assert calls(text) == [("schedule_list", arguments)]
