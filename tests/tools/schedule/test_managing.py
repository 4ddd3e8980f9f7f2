import json

import pytest

from daykeeper.tests.support.person import NEW_YORK, Person


def upcoming(person, count=3):
    return [moment[5:16] for moment in person.export()["reminders"][0]["upcoming"][:count]]


def statuses(person):
    return [each["status"] for each in person.export()["reminders"]]


def at(person, clock, local):
    clock.set(local)
    person.keeper.deliver_due()


def test_a_snoozed_reminder_fires_again_and_a_series_keeps_its_times(ann, clock):
    ann.do("schedule_insert", text="pill", when="every day 11am")
    at(ann, clock, "2027-06-09T11:00")
    ann.do("schedule_snooze", until="20 minutes")
    assert upcoming(ann) == ["06-09T11:20", "06-10T11:00", "06-11T11:00"]
    at(ann, clock, "2027-06-09T11:20")
    assert [due for _, due, _ in ann.notifications()] == ["2027-06-09T11:00", "2027-06-09T11:20"]
    assert upcoming(ann, 1) == ["06-10T11:00"]


def test_what_fired_is_overdue_until_it_is_done(ann, clock):
    ann.do("schedule_insert", text="call", when="11am", before="15 minutes")
    at(ann, clock, "2027-06-09T10:45")
    assert (statuses(ann), ann.do("schedule_overdue")) == (["fired"], [])
    assert ann.keeper.inbox(ann.id) == ["⏰ call · coming up Wed, Jun 9 at 11:00"]
    clock.advance(hours=1)
    assert [each["text"] for each in ann.do("schedule_overdue")] == ["call"]
    ann.do("schedule_done")
    assert (statuses(ann), ann.do("schedule_overdue")) == (["done"], [])
    ann.do("undo")
    assert len(ann.do("schedule_overdue")) == 1


def test_a_nag_repeats_until_done_and_once_after_downtime(ann, clock):
    ann.do("schedule_insert", text="pill", when="11am", nag="10 minutes")
    for local in ("11:00", "11:10", "13:05"):
        at(ann, clock, f"2027-06-09T{local}")
    assert [due[11:] for _, due, _ in ann.notifications()] == ["11:00", "11:10", "13:00"]
    ann.do("schedule_done")
    at(ann, clock, "2027-06-09T15:00")
    assert (len(ann.notifications()), ann.reminders()) == (3, [])


def test_done_ahead_of_time_is_for_today_only(ann):
    ann.do("schedule_insert", text="walk", when="every day 6pm")
    ann.do("schedule_done", match="walk")
    assert upcoming(ann, 1) == ["06-10T18:00"]
    assert ann.call("schedule_done", match="walk").code == "reminder.not_due"


@pytest.mark.parametrize(
    ("tool", "arguments", "left"),
    [
        ("schedule_skip", {}, ["06-11T08:00", "06-12T08:00", "06-13T08:00"]),
        ("schedule_skip", {"period": "friday"}, ["06-10T08:00", "06-12T08:00", "06-13T08:00"]),
        ("schedule_delete", {"period": "friday"}, ["06-10T08:00", "06-12T08:00", "06-13T08:00"]),
        ("schedule_update", {"period": "friday", "when": "10am"}, ["06-10T08:00", "06-12T08:00", "06-13T08:00"]),
        ("schedule_pause", {"until": "monday"}, ["06-14T08:00", "06-15T08:00", "06-16T08:00"]),
        ("schedule_pause", {}, []),
        ("schedule_snooze", {"until": "1 hour"}, ["06-10T09:00", "06-11T08:00", "06-12T08:00"]),
    ],
)
def test_part_of_a_series_is_left_out_and_undo_brings_it_back(ann, tool, arguments, left):
    ann.do("schedule_insert", text="gym", when="every day 8am")
    ann.do(tool, match="gym", **arguments)
    assert upcoming(ann) == left
    ann.do("undo")
    assert (upcoming(ann), statuses(ann)) == (["06-10T08:00", "06-11T08:00", "06-12T08:00"], ["active"])


def test_the_weekday_of_a_weekly_reminder_names_all_of_it(ann):
    ann.do("schedule_insert", text="bins", when="every friday 7am")
    ann.do("schedule_delete", period="friday")
    assert statuses(ann) == []


def test_a_skipped_day_stays_skipped_when_the_series_moves(ann):
    ann.do("schedule_insert", text="gym", when="every day 8am")
    ann.do("schedule_skip", match="gym")
    ann.do("schedule_update", match="gym", when="7am")
    assert upcoming(ann, 1) == ["06-11T07:00"]


def test_a_paused_reminder_is_silent_and_a_one_off_is_not_lost_by_it(ann, clock):
    ann.do("schedule_insert", text="gym", when="every day 8am")
    ann.do("schedule_insert", text="visa", when="tomorrow 9am")
    assert ann.keeper.confirm(ann.id, ann.call("schedule_pause", scope="all").proposal_id).ok
    at(ann, clock, "2027-06-12T12:00")
    assert (statuses(ann), ann.notifications()) == (["paused", "paused"], [])
    assert ann.keeper.confirm(ann.id, ann.call("schedule_resume", scope="all").proposal_id).ok
    ann.keeper.deliver_due()
    assert ann.notifications() == [("visa", "2027-06-10T09:00", True)]


def test_undoing_a_move_after_it_fired_does_not_fire_the_old_time(ann, clock):
    ann.do("schedule_insert", text="tea", when="11am")
    ann.do("schedule_update", ids=1, shift="1 hour")
    at(ann, clock, "2027-06-09T12:00")
    ann.do("undo")
    ann.keeper.deliver_due()
    assert len(ann.notifications()) == 1


def test_a_to_do_has_no_time_until_it_is_given_one(ann):
    for _ in range(2):
        ann.do("todo_insert", text="buy milk")
    assert (statuses(ann), [each["text"] for each in ann.do("todo_list")]) == (["todo"], ["buy milk"])
    assert ann.call("schedule_delete", scope="all").code == "reminder.none"
    ann.do("schedule_update", match="milk", when="5pm")
    assert ann.reminders() == [("buy milk", "2027-06-09T17:00")]


def test_a_clash_is_warned_of_but_kept(ann):
    ann.do("schedule_insert", text="standup", when="every weekday 3pm")
    ann.do("schedule_insert", text="stretch", when="every hour")
    assert "clashes with #1 standup 15:00." in ann.call("schedule_insert", text="dentist", when="friday 3pm").text
    assert "clash" not in ann.call("schedule_insert", text="hike", when="saturday 3pm").text


def test_the_agenda_has_each_occurrence_at_the_events_own_time(ann):
    ann.do("schedule_insert", text="bins", when="every thursday and saturday 7am")
    ann.do("schedule_insert", text="dentist", when="friday 3pm", before="1 hour")
    found = ann.do("schedule_agenda", start="2027-06-10", end="2027-06-12")
    assert [(each["text"], each["start"]) for each in found] == [
        ("bins", "2027-06-10T07:00:00+08:00"),
        ("dentist", "2027-06-11T15:00:00+08:00"),
    ]
    assert len(ann.do("schedule_agenda", start="this week")) == 3
    assert ann.call("schedule_agenda", start="2027-06-12", end="2027-06-10").code == "agenda.bad_period"


@pytest.mark.parametrize(("keep", "first"), [("clock", "2027-06-09T08:00"), ("moment", "2027-06-09T20:00")])
def test_moving_to_another_zone_asks_about_reminders(ann, keep, first):
    ann.do("schedule_insert", text="pill", when="every day 8am")
    moved = ann.call("update_user_profile", timezone=NEW_YORK)
    assert moved.ok
    assert [choice.value for choice in moved.question.choices] == ["clock", "moment"]
    ann.do("schedule_rezone", keep=keep)
    assert ann.reminders() == [("pill", first)]


def test_official_workdays_fire_on_a_swapped_sunday_and_not_on_a_holiday(ann, clock):
    clock.set("2025-04-26T12:00")
    assert "published" not in ann.call("schedule_insert", text="打卡", when="每个工作日9点").text
    assert upcoming(ann, 5) == [f"{day}T09:00" for day in ("04-27", "04-28", "04-29", "04-30", "05-06")]
    clock.set("2090-03-01T12:00")
    assert "2090 isn't published" in ann.call("schedule_insert", text="日报", when="每个工作日18点").text
    assert "2090 isn't published" in ann.call("holiday_calendar").text


def test_the_holiday_calendar_knows_swaps_lunar_dates_and_terms(ann, bob):
    [swapped] = ann.do("holiday_calendar", start="2025-04-27")
    assert (swapped["workday"], swapped["swapped"], swapped["lunar_month"], swapped["lunar_day"]) == (True, True, 3, 30)
    assert ann.do("holiday_calendar", start="2025-04-04")[0]["solar_term"] == "Pure Brightness"
    assert ann.do("holiday_calendar", start="2025-07-25")[0]["lunar_month"] == -6
    around = ann.do("holiday_calendar", start="2025-05-01", only="holidays")
    assert [day["date"][5:] for day in around] == ["04-27", "05-01", "05-02", "05-03", "05-04", "05-05"]
    assert bob.do("holiday_calendar", start="2027-11-25")[0]["holiday"] == "Thanksgiving Day"
    assert bob.call("holiday_calendar", country="Narnia").code == "almanac.unknown_country"


def test_every_state_survives_an_export(ann, clock, tmp_path, receiver):
    ann.do("schedule_insert", text="pill", when="11am", nag="yes")
    ann.do("schedule_insert", text="gym", when="every day 8am")
    ann.do("schedule_insert", text="visa", when="friday")
    ann.do("todo_insert", text="milk")
    ann.do("todo_insert", text="eggs")
    ann.do("schedule_skip", match="gym")
    ann.do("schedule_pause", match="visa")
    ann.do("schedule_done", match="eggs")
    at(ann, clock, "2027-06-09T11:00")
    ann.do("destination_insert", url=receiver.url.replace("127.0.0.1", "localhost"))
    ann.do("quiet_hours_update", start="10", end="7")
    ann.do("briefing_update", kind="weekly", when="sunday 8pm")
    (path := tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    ann.do("destination_delete")  # Other tests' passes fire this user's reminders too.
    copy = Person.new(ann.keeper)
    for _ in range(2):
        assert ann.keeper.import_file(copy.id, path).ok
    saved, restored = json.loads(path.read_text()), copy.export()
    assert (len(saved["enter_again"]["destinations"]), restored["destinations"]) == (1, [])  # An address is a secret.
    for key in ("reminders", "notifications", "quiet_hours", "briefings"):
        assert restored[key] == saved[key]


def test_one_occurrence_that_is_moved_takes_the_notice_and_the_nag_asked_for(ann):
    ann.do("schedule_insert", text="standup", when="every day 9am")
    moved = ann.call("schedule_update", match="standup", period="tomorrow", when="11am", before="15 min", nag="5 min")
    assert moved.text.endswith("at 10:45 (15 minutes ahead, then every 5 minutes until done)")


def test_a_receipt_says_only_what_changed(ann):
    def receipt(tool, **arguments):
        return ann.call(tool, ids=[1], **arguments).text

    ann.do("schedule_insert", text="stand-up", when="every weekday at 9am", before="15 min", nag="5 min")
    assert receipt("schedule_update", period="2027-06-14", when="2027-06-14T11:00").split("\n") == [
        "Reminder updated #1  stand-up · skipping Jun 14",
        "Reminder set #2  stand-up · Mon, Jun 14 at 10:45 (15 minutes ahead, then every 5 minutes until done)",
    ]
    assert receipt("schedule_skip") == "Skipped #1  stand-up · skipping Jun 10 · next on Fri, Jun 11 at 08:45"
    assert receipt("schedule_update", text="daily").split("\n") == [
        f"Reminder updated #{n}  daily (was stand-up)" for n in (1, 2)
    ]
    assert ann.call("undo").text.split("\n") == [f"Undone, back to #{n}  stand-up (was daily)" for n in (1, 2)]
