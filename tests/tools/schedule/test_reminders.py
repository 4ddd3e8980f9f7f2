from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.tests.support.person import NEW_YORK


@pytest.mark.parametrize(
    ("arguments", "first"),
    [
        ({"when": "tomorrow"}, "2027-06-10T09:00"),
        ({"when": "9:30"}, "2027-06-09T21:30"),
        ({"when": "2027-06-11T12:00:00Z"}, "2027-06-11T20:00"),
        ({"when": "friday 2pm", "before": "90 minutes"}, "2027-06-11T12:30"),
        ({"when": "every sunday"}, "2027-06-13T09:00"),
    ],
)
def test_a_reminder_first_fires_when_its_words_say(ann, arguments, first):
    ann.do("schedule_insert", text="tea", **arguments)
    assert ann.reminders() == [("tea", first)]


@pytest.mark.parametrize(
    ("when", "message"),
    [
        ("", "When should I remind you"),
        ("yesterday 3pm", "has already passed"),
        ("today", "What time today?"),
        ("next month", "Which day in July 2027?"),
        ("February 30", "isn't a date or time"),
        ("25:00", "isn't a date or time"),
        ("2199-01-01", "more than a hundred years"),
        ("every 2 seconds", "once a minute at most"),
    ],
)
def test_a_time_that_will_not_do_stores_nothing(ann, when, message):
    assert message in ann.call("schedule_insert", text="tea", when=when).error
    assert ann.reminders() == []


@pytest.mark.parametrize(
    ("when", "change", "moved"),
    [
        ("friday 4pm", {"when": "saturday"}, "2027-06-12T16:00"),
        ("friday 4pm", {"when": "5:30"}, "2027-06-11T17:30"),
        ("friday 8am", {"when": "9:15"}, "2027-06-11T09:15"),
        ("today 4pm", {"when": "8am"}, "2027-06-10T08:00"),
        ("friday 4pm", {"shift": "-30 minutes"}, "2027-06-11T15:30"),
        ("every friday 4pm", {"when": "6pm"}, "2027-06-11T18:00"),
        ("every friday 4pm", {"when": "every saturday"}, "2027-06-12T16:00"),
    ],
)
def test_moving_a_reminder_keeps_what_was_not_said(ann, when, change, moved):
    ann.do("schedule_insert", text="tea", when=when)
    ann.do("schedule_update", match="tea", **change)
    assert ann.reminders() == [("tea", moved)]


def test_a_day_later_keeps_the_clock_time_across_daylight_saving(bob, clock):
    clock.set("2027-11-05T12:00", NEW_YORK)
    bob.do("schedule_insert", text="run", when="tomorrow 7am")
    bob.do("schedule_update", ids=1, shift="1 day")
    assert bob.export()["reminders"][0]["upcoming"] == ["2027-11-07T07:00:00-05:00"]


def test_a_list_for_a_period_includes_repeating_reminders(ann):
    for text, when in [("bins", "every friday 7am"), ("dentist", "tomorrow 3pm"), ("visa", "2027-06-18")]:
        ann.do("schedule_insert", text=text, when=when)
    assert [each["text"] for each in ann.do("schedule_list")] == ["dentist", "bins", "visa"]
    assert [each["text"] for each in ann.do("schedule_list", period="next week")] == ["bins", "visa"]
    assert [each["text"] for each in ann.do("schedule_list_recent", limit=2)] == ["visa", "dentist"]
    assert ann.do("schedule_get_latest")["text"] == "visa"


def test_a_reminder_fires_once_however_many_passes_race(ann, clock):
    ann.do("schedule_insert", text="tea", when="in 5 minutes")
    clock.advance(minutes=5)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: ann.keeper.deliver_due(), range(6)))
    assert ann.notifications() == [("tea", "2027-06-09T10:05", False)]
    assert ann.reminders() == []
    assert [ann.keeper.inbox(ann.id) for _ in range(2)] == [["⏰ tea · Wed, Jun 9 at 10:05"], []]


def test_after_downtime_a_repeating_reminder_fires_once_and_late(ann, clock):
    ann.do("schedule_insert", text="pill", when="every day 8am")
    clock.set("2027-06-20T12:00")
    ann.keeper.deliver_due()
    assert ann.notifications() == [("pill", "2027-06-20T08:00", True)]
    assert ann.reminders() == [("pill", "2027-06-21T08:00")]


def test_undoing_an_edit_does_not_fire_a_reminder_again(ann, clock):
    ann.do("schedule_insert", text="tea", when="in 5 minutes")
    ann.do("schedule_update", ids=1, text="green tea")
    clock.advance(minutes=5)
    ann.keeper.deliver_due()
    ann.do("undo")
    ann.keeper.deliver_due()
    assert [text for text, _, _ in ann.notifications()] == ["green tea"]


def test_a_cancelled_reminder_does_not_fire(ann, clock):
    ann.do("schedule_insert", text="tea", when="in 5 minutes")
    ann.do("schedule_delete", match="tea")
    clock.advance(hours=1)
    ann.keeper.deliver_due()
    assert ann.notifications() == []
