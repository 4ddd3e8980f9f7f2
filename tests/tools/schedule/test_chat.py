import pytest

from daykeeper.domain.schedule.delivery.destinations import Destinations
from daykeeper.tests.support.person import Person

BEFORE = {"en": "remind me every day at 8am to stretch", "zh": "每天早上8点提醒我拉伸"}


def first(person):
    return person.export()["reminders"][0]


@pytest.mark.parametrize(
    ("language", "message", "upcoming"),
    [
        ("en", "skip the next one", "06-11T08:00"),
        ("zh", "跳过下一次", "06-11T08:00"),
        ("en", "skip tomorrow's stretch", "06-11T08:00"),
        ("en", "pause the stretch reminder until July 1", "07-01T08:00"),
        ("en", "pause stretch for 3 days", "06-13T08:00"),
        ("en", "pause stretch this week", "06-14T08:00"),
        ("zh", "暂停拉伸提醒到下周三", "06-16T08:00"),
        ("en", "could you pause it please", None),
        ("zh", "把拉伸提醒暂停", None),
    ],
)
def test_a_series_is_skipped_or_paused_and_undo_takes_it_back(ann, language, message, upcoming):
    ann.say(BEFORE[language])
    ann.say(message)
    assert [moment[5:16] for moment in first(ann)["upcoming"][:1]] == ([upcoming] if upcoming else [])
    ann.say("undo")
    assert first(ann)["upcoming"][0][5:16] == "06-10T08:00"


@pytest.mark.parametrize(
    ("message", "status", "again"),
    [
        ("snooze", "active", "11:10"),
        ("snooze it for 25 min", "active", "11:25"),
        ("snooze until 3pm", "active", "15:00"),
        ("remind me again in an hour", "active", "12:00"),
        ("过半小时再提醒我", "active", "11:30"),
        ("稍后提醒", "active", "11:10"),
        ("done", "done", None),
        ("已经搞定了", "done", None),
        ("mark the invoice as done", "done", None),
        ("is the invoice done?", "fired", None),
        ("the invoice is not done", "fired", None),
        ("dinner is done", "fired", None),
    ],
)
def test_a_fired_reminder_is_answered(ann, clock, message, status, again):
    ann.say("remind me at 10:30am to send the invoice")
    clock.set("2027-06-09T11:00")
    ann.keeper.deliver_due()
    ann.say(message, thread="another")
    assert (first(ann)["status"], [at[11:16] for at in first(ann)["upcoming"]]) == (status, [again] if again else [])


@pytest.mark.parametrize(
    ("message", "text", "at", "minutes"),
    [
        ("remind me at 11am to water the fern, and nag me until I say done", "water the fern", "11:00", 15),
        ("nag me every 5 minutes until I say done to water the fern", "water the fern", "10:05", 5),
        ("11点提醒我浇花，一直催到我完成", "浇花", "11:00", 15),
        ("下午4点提醒我浇花，每10分钟催我一次，直到我说完成", "浇花", "16:00", 10),
        ("nag me at 11am to water the fern", "water the fern", "11:00", 0),
    ],
)
def test_nagging_is_asked_for_with_the_reminder(ann, message, text, at, minutes):
    ann.say(message)
    assert (ann.reminders(), first(ann)["nag_seconds"]) == ([(text, f"2027-06-09T{at}")], minutes * 60)


@pytest.mark.parametrize(
    ("adding", "asking", "no_time", "listing", "done", "removing"),
    [
        ("add oat milk to my to-do list", "remind me to oil the hinge", "no time", "show my to-dos",
         "oat milk is done", "take hinge off my to-do list"),
        ("把买燕麦奶加到待办", "提醒我修门", "没有时间", "看看待办", "买燕麦奶完成了", "把修门从待办里删掉"),
    ],
)  # fmt: skip
def test_a_to_do_is_made_only_when_asked_for(ann, adding, asking, no_time, listing, done, removing):
    ann.say(adding)
    ann.say(asking)
    assert (ann.awaiting, len(ann.do("todo_list"))) == ("answer", 1)
    ann.say(no_time)
    assert (ann.say(listing).count("#"), ann.reminders()) == (2, [])
    ann.say(done)
    ann.say(removing)
    assert [each["status"] for each in ann.export()["reminders"]] == ["done"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("what's on this week?", "Jun 10 – Jun 13 08:00  stretch ×4"),
        ("下周有什么安排", "6月14日至6月20日 08:00  stretch ×7"),
        ("remind me every day at 9pm to floss until July 3", "floss · every day at 21:00"),
        ("remind me every 3 days at 7am to mist the fern, 4 times", "mist the fern · every 3 days"),
        ("每天8点提醒我滴眼药水，一共5次", "滴眼药水 · 每天"),
        ("每天8点提醒我滴眼药水，到7月3号为止", "滴眼药水 · 每天"),
        ("农历每月十五早上8点提醒我上香", "上香 · 每月农历十五"),
        ("明天的待办", "08:00  stretch"),
        ("resume stretch", "isn't paused"),
        ("add milk to my to-do list, and taxi 30", "To-do added #2  milk\nRecorded #1  taxi"),
        ("what's overdue", "Nothing is overdue."),
        ("今天农历几号", "农历五月初五"),
        ("2025年4月27日上班吗", "调休上班"),
        ("how many working days in October 2025", "18 working days"),
        ("冬至是哪天", "12月22日"),
        ("is saturday a holiday?", "a day off"),
        ("quiet hours 10pm to 6:30am", "22:00–06:30"),
        ("晚上11点到早上7点免打扰", "23:00–07:00"),
        ("did any reminders fail to send?", "No delivery has failed."),
        ("send me a morning briefing at 7:30", "every day at 07:30"),
        ("每月1号给我发消费月报", "每月1日 09:00"),
    ],
)
def test_it_is_answered_with_no_model(ann, message, expected):
    ann.say(BEFORE["en"])
    assert expected in ann.say(message)


@pytest.mark.parametrize(("moving", "answer"), [("set my time zone to Tokyo", "1"), ("时区改成东京", "钟点不变")])
def test_a_move_to_another_zone_is_asked_about(ann, moving, answer):
    ann.say(BEFORE["en"])
    ann.say(moving)
    assert ann.awaiting == "answer"
    ann.say(answer)
    assert first(ann)["upcoming"][0] == "2027-06-10T08:00:00+09:00"


@pytest.mark.parametrize("message", ["send my reminders to {}", "把提醒发到{}"])
def test_a_destination_from_chat_needs_a_yes_and_leaves_no_trace(new_keeper, receiver, message):
    ann = Person.new(new_keeper(private_destinations=["127.0.0.1/32"]))
    assert "s3cret" not in ann.say(message.format(receiver.url))
    assert ann.do("destination_list") == []
    ann.say("yes")
    with ann.keeper.unit(ann.id) as unit:
        assert [each.url for each in Destinations(unit).listed()] == [receiver.url]
    ann.say("undo")
    assert "s3cret" not in str(ann.export())


@pytest.mark.parametrize(
    ("setting", "moving", "moved"),
    [
        ("remind me tomorrow at 9am to call the bank", "make it 3", "2027-06-10T15:00"),
        ("周四晚7点叫我去排练", "改到周五7点", "2027-06-11T19:00"),
    ],
)
def test_an_hour_with_no_am_or_pm_stays_in_the_waking_day(ann, setting, moving, moved):
    ann.say(setting)
    ann.say(moving)
    assert [at for _, at in ann.reminders()] == [moved]
