"""Events with an end, a place and alerts, in chat. It is 10:00 on Wednesday 9 June 2027, in Shanghai."""

import pytest


def upcoming(person, count=4):
    return [moment[:16] for moment in person.export()["reminders"][0]["upcoming"][:count]]


def told(person, message):
    reply = person.say(message)
    return person.say("yes") if person.awaiting == "confirmation" else reply


@pytest.mark.parametrize(
    "messages",
    [
        ["dentist Tuesday 10:30 to 11:30, warn me the night before as well, location: Elm Clinic"],
        ["周二上午10点半到11点半看牙，前一天晚上也提醒我，地点：Elm Clinic"],
        ["dentist Tuesday 10:30 for an hour", "warn me the night before too", "change the place to Elm Clinic"],
        ["周二上午10点半看牙，时长一小时", "前一天晚上也提醒我", "地点改成Elm Clinic"],
    ],
)
def test_an_event_keeps_its_end_place_and_alerts_when_it_is_moved_or_exported(ann, tmp_path, messages):
    for message in messages:
        told(ann, message)
    assert upcoming(ann) == ["2027-06-14T20:00", "2027-06-15T10:30"]
    ann.do("schedule_update", ids=1, when="2027-06-16T15:00")
    for person in (ann, ann.moved_to_new_user(tmp_path)):
        [item] = person.do("schedule_agenda", start="2027-06-16")
        assert (item["end"][11:16], item["place"]) == ("16:00", "Elm Clinic")
        assert upcoming(person) == ["2027-06-15T20:00", "2027-06-16T15:00"]
    text = ann.do("export_calendar")
    assert (text.count("BEGIN:VALARM"), "DURATION:PT1H" in text, "LOCATION:Elm Clinic" in text) == (2, True, True)


def test_an_early_alert_neither_nags_nor_makes_it_overdue(ann, clock):
    ann.do("schedule_insert", text="visa", when="friday 9am", alerts="1 day, 1 hour", nag="10 min")
    for local in ("10T09:00", "10T12:00", "11T08:00", "11T08:30"):
        clock.set(f"2027-06-{local}")
        ann.keeper.deliver_due()
        assert ann.do("schedule_overdue") == []
    assert [due[8:] for _, due, _ in ann.notifications()] == ["10T09:00", "11T08:00"]
    assert ann.reminders() == [("visa", "2027-06-11T09:00")]


@pytest.mark.parametrize(
    ("details", "code"),
    [
        ({"end": "2027-06-11T08:00"}, "reminder.bad_end"),
        ({"end": "soonish"}, "time.unreadable"),
        ({"alerts": "1 hour, whenever"}, "reminder.bad_alert"),
        ({"alerts": ", ".join(f"{n} min" for n in range(1, 12))}, "reminder.many_alerts"),
    ],
)
def test_an_end_or_an_alert_that_cannot_be_is_refused(ann, details, code):
    assert (ann.call("schedule_insert", text="x", when="friday 9am", **details).code, ann.reminders()) == (code, [])


@pytest.mark.parametrize("message", ["conference from July 3 to July 5", "7月3日到7月5日去上海出差"])
def test_a_run_of_days_is_one_all_day_event(ann, message):
    told(ann, message)
    [item] = ann.do("schedule_agenda", start="July")
    assert (item["start"], item["last_day"], upcoming(ann)) == ("2027-07-03", "2027-07-05", ["2027-07-03T09:00"])


def test_free_time_is_what_events_leave_of_the_day(ann):
    ann.do("schedule_insert", text="class", when="every thursday 10am to 11:30am")
    ann.do("schedule_insert", text="dentist", when="thursday 3pm")
    ann.do("schedule_insert", text="pill", when="every day 1pm")
    assert ann.say("When am I free on Thursday?").splitlines()[:3] == [
        "Thu, Jun 10: free 08:00–10:00, 11:30–15:00, 16:00–22:00",
        "#1  10:00–11:30  class",
        "#2  15:00  dentist",
    ]
    assert "12:00–15:00、16:00–18:00 有空" in ann.say("周四下午什么时候有空")
    assert "#2 dentist 15:00" in ann.call("schedule_insert", text="talk", when="thursday 2pm to 4pm").text


@pytest.mark.parametrize(
    ("messages", "times"),
    [
        (["remind me every April 15 and October 15 to pay tax"], ["10-15T09:00", "04-15T09:00", "10-15T09:00"]),
        (["每年4月15日和10月20日提醒我交税"], ["10-20T09:00", "04-15T09:00", "10-20T09:00"]),
        (["每天早中晚提醒我吃药"], ["06-09T12:00", "06-09T20:00", "06-10T08:00"]),
        (["remind me to take my pills morning, noon and night"], ["06-09T12:00", "06-09T20:00", "06-10T08:00"]),
        (["每天8点提醒我吃药，周末不用"], ["06-10T08:00", "06-11T08:00", "06-14T08:00"]),
        (["每天8点提醒我吃药", "周末不用"], ["06-10T08:00", "06-11T08:00", "06-14T08:00"]),
        (["除了周五，每天8点提醒我吃药"], ["06-10T08:00", "06-12T08:00", "06-13T08:00"]),
        (["remind me every day at 8am to run", "not on weekends"], ["06-10T08:00", "06-11T08:00", "06-14T08:00"]),
        (["remind me every day at 8am to run, except June 11"], ["06-10T08:00", "06-12T08:00", "06-13T08:00"]),
        (
            ["remind me on the 1st of every month to pay, except in August"],
            ["07-01T09:00", "09-01T09:00", "10-01T09:00"],
        ),
    ],
)
def test_a_repetition_takes_several_dates_several_times_and_exceptions(ann, messages, times):
    for message in messages:
        told(ann, message)
    assert [each[5:] for each in upcoming(ann, 3)] == times


@pytest.mark.parametrize(
    ("setting", "asking", "answer"),
    [
        (
            "remind me to change the filter three months after I last did it",
            "When did I last change the filter?",
            "5 days ago",
        ),
        ("上次做完三个月后提醒我换滤芯", "我上次换滤芯是什么时候", "5 天前"),
    ],
)
def test_a_chore_counts_from_when_it_was_last_done_and_that_can_be_asked(ann, clock, setting, asking, answer):
    told(ann, setting)
    assert upcoming(ann, 1) == ["2027-09-09T09:00"]
    clock.set("2027-07-20T15:00")
    ann.do("schedule_done", ids=1)
    assert upcoming(ann, 1) == ["2027-10-20T09:00"]
    clock.advance(days=5)
    assert answer in ann.say(asking)
    assert ann.do("schedule_last_done", match="oil") is None


@pytest.mark.parametrize(
    ("booking", "expected"),
    [
        (
            "Booking confirmed on 1 June 2027.\n"
            "Flight BA117 London to New York, departs 3 July 2027 08:25, arrives 11:05.\n"
            "Flight BA178 New York to London, departs 10 July 2027 19:10.\nTotal £420.00",
            [
                ("Flight BA117 London to New York", "2027-07-03T08:25"),
                ("Flight BA178 New York to London", "2027-07-10T19:10"),
            ],
        ),
        (
            "【铁路】订单E123456789，您已购7月3日G101次5车12A号，北京南站08:05开。",
            [("G101次 北京南站", "2027-07-03T08:05")],
        ),
        ("您已出票：7月3日 MU5101 虹桥机场 10:30起飞，12:45到达。", [("MU5101 虹桥机场", "2027-07-03T10:30")]),
    ],
)
def test_a_pasted_booking_is_offered_as_an_event(ann, booking, expected):
    ann.say(booking)
    assert (ann.awaiting, ann.reminders()) == ("confirmation", [])
    ann.say("yes")
    assert (ann.reminders(), ann.amounts()) == (expected, [])
