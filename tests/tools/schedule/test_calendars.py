import json

import pytest

from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to

WEEKLY = """UID:standup
SUMMARY:Stand-up\\, 站会
DTSTART;TZID=Europe/Berlin:20270601T093000
DTEND;TZID=Europe/Berlin:20270601T100000
RRULE:FREQ=WEEKLY;BYDAY=TU,TH
EXDATE;TZID=Europe/Berlin:20270615T093000
BEGIN:VALARM
ACTION:DISPLAY
TRIGGER:-PT10M
END:VALARM"""
MOVED = "UID:standup\nSUMMARY:Late one\nRECURRENCE-ID:20270617T073000Z\nDTSTART:20270618T100000Z"
CANCELLED = "UID:standup\nSTATUS:CANCELLED\nRECURRENCE-ID:20270622T073000Z\nDTSTART:20270622T073000Z"
OFFSET = "BEGIN:VTIMEZONE\nTZID:Custom\nBEGIN:STANDARD\nDTSTART:16010101T000000\nTZOFFSETFROM:{0}\nTZOFFSETTO:{0}\n"
OFFSET += "END:STANDARD\nEND:VTIMEZONE\n"


def calendar(*events, head=""):
    body = "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events)
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{head}{body}END:VCALENDAR\n".replace("\n", "\r\n")


@pytest.fixture
def load(tmp_path):
    def run(person, content):
        (path := tmp_path / "file.ics").write_bytes(content if isinstance(content, bytes) else content.encode())
        return person.keeper.import_file(person.id, path)

    return run


def agenda(person, end="2027-06-25"):
    return [(each["text"], each["start"][5:16]) for each in person.do("schedule_agenda", start="2027-06-09", end=end)]


def test_a_series_has_its_exceptions_and_fires_by_its_alarms_but_not_for_the_past(ann, load, clock):
    assert load(ann, calendar(MOVED, WEEKLY, CANCELLED, "UID:old\nSUMMARY:Old\nDTSTART:20270101T100000Z")).ok
    assert agenda(ann) == [
        ("Stand-up, 站会", "06-10T15:30"),
        ("Late one", "06-18T18:00"),
        ("Stand-up, 站会", "06-24T15:30"),
    ]
    for local in ("2027-06-09T10:00", "2027-06-10T15:20", "2027-06-18T18:00"):
        clock.set(local)
        ann.keeper.deliver_due()
    assert ann.notifications() == [
        ("Stand-up, 站会", "2027-06-10T15:20", False),
        ("Late one", "2027-06-18T18:00", False),
    ]
    assert ann.do("schedule_overdue") == []


def test_importing_again_updates_at_once_and_can_be_undone(ann, load):
    def events(hour, extra=""):
        return calendar(*(f"UID:{n}\nSUMMARY:e{n}\nDTSTART:2027061{n}T0{hour}0000Z{extra}" for n in (1, 2)))

    load(ann, events(1))
    assert load(ann, events(1, "\nDTSTAMP:20270609T000000Z")).data["unchanged"] == 2
    assert load(ann, events(2)).data["updated"] == 2
    assert agenda(ann) == [("e1", "06-11T10:00"), ("e2", "06-12T10:00")]
    assert load(ann, events(2, "\nSTATUS:CANCELLED")).data["removed"] == 2
    ann.do("undo")
    ann.do("undo")
    assert agenda(ann) == [("e1", "06-11T09:00"), ("e2", "06-12T09:00")]


def test_an_update_to_one_meeting_keeps_its_series(ann, load):
    load(ann, calendar(WEEKLY))
    load(ann, calendar(MOVED))
    load(ann, calendar(CANCELLED.replace("STATUS:CANCELLED\n", ""), head="METHOD:CANCEL\n"))
    assert [start for _, start in agenda(ann)] == ["06-10T15:30", "06-18T18:00", "06-24T15:30"]


@pytest.mark.parametrize(
    ("start", "head", "expected"),
    [
        (";TZID=Pacific Standard Time:20270610T090000", "", "06-11T00:00"),
        (";TZID=(UTC+01:00) Amsterdam, Berlin:20270610T090000", "", "06-10T15:00"),
        (";TZID=/mozilla.org/20070129_1/Europe/London:20270610T090000", "", "06-10T16:00"),
        (";TZID=Custom:20270610T090000", OFFSET.format("+0300"), "06-10T14:00"),
        (";TZID=Custom:20270610T090000", OFFSET.format("+0500"), "06-10T12:00"),
        (":20270610T090000", "X-WR-TIMEZONE:Asia/Tokyo\n", "06-10T08:00"),
        (":20270610T090000", "", "06-10T09:00"),
        (";VALUE=DATE:20270610", "", "06-10"),
    ],
)
def test_a_zone_is_read_however_it_is_named(ann, load, start, head, expected):
    assert load(ann, calendar(f"UID:a\nSUMMARY:a\nDTSTART{start}", head=head)).text == "Calendar imported: 1 added."
    assert agenda(ann) == [("a", expected)]


def test_an_all_day_event_fires_by_the_users_clock_and_apples_no_alarm_is_none(ann, load):
    alarm = "\nBEGIN:VALARM\nACTION:{}\nTRIGGER{}\nEND:VALARM"
    none, evening = alarm.format("NONE", ";VALUE=DATE-TIME:19760401T005545Z"), alarm.format("AUDIO", ":-PT7H")
    birthday = "UID:a\nSUMMARY:a\nDTSTART;VALUE=DATE:16040611\nRRULE:FREQ=YEARLY"
    load(ann, calendar(birthday + none, f"UID:b\nSUMMARY:b\nDTSTART;VALUE=DATE:20270611{evening}"))
    assert ann.reminders() == [("a", "2027-06-11T09:00"), ("b", "2027-06-10T17:00")]


@pytest.mark.parametrize(
    "rule", ["FREQ=SECONDLY", "FREQ=MINUTELY;COUNT=99999999", "FREQ=HOURLY;BYSETPOS=9", "FREQ=MINUTELY;UNTIL=20991231"]
)
def test_a_rule_without_bound_is_refused(ann, load, rule):
    outcome = load(ann, calendar(WEEKLY, f"UID:a\nSUMMARY:a\nDTSTART:20270610T090000Z\nRRULE:{rule}"))
    assert (outcome.code, ann.reminders()) == ("calendar.unbounded", [])


@pytest.mark.parametrize(
    ("rule", "count"),
    [("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", 1), ("FREQ=DAILY;UNTIL=20270612", 3), ("FREQ=DAILY;COUNT=2;", 2)],
)
def test_an_odd_rule_ends_where_it_should(ann, load, rule, count):
    load(ann, calendar(f"UID:a\nSUMMARY:a\nDTSTART:20270610T090000Z\nRRULE:{rule}"))
    assert len(agenda(ann)) == count


def test_a_broken_event_is_named_and_a_cut_file_is_refused(ann, load):
    assert load(ann, calendar(WEEKLY)[:-40]).code == "calendar.cut_short"
    broken = ("UID:a\nSUMMARY:Lunch\nDTSTART:soon", "UID:b\nSUMMARY:Tea\nDTSTART:20270610\nRRULE:FREQ=DAILY;INTERVAL=0")
    assert "left out 2 that I couldn't read: Lunch, Tea." in load(ann, calendar(WEEKLY, *broken)).text


@pytest.mark.parametrize(
    ("name", "encoded"),
    [
        ("站会", lambda text: text.encode().replace("站".encode(), b"\xe7\r\n \xab\x99")),
        ("站会", lambda text: text.encode("gbk")),
        ("站会", lambda text: text.encode("utf-16")),
        ("Café Zürich", lambda text: text.encode("cp1252")),
    ],
)
def test_text_survives_folding_and_code_pages(ann, load, name, encoded):
    load(ann, encoded(calendar(f"UID:a\nSUMMARY:{name}\nDTSTART:20270610T090000Z")))
    assert agenda(ann) == [(name, "06-10T17:00")]


def test_a_reminder_within_an_event_clashes_with_it(ann, load):
    load(ann, calendar(WEEKLY))
    assert "clashes" in ann.call("schedule_insert", text="call", when="tomorrow 15:45").text
    assert "clashes" not in ann.call("schedule_insert", text="tea", when="tomorrow 16:00").text


def test_an_exported_calendar_gives_another_user_the_same_agenda(bob, load, tmp_path):
    load(bob, calendar(WEEKLY, MOVED))
    rules = (
        "friday 3pm",
        "every other thursday 6pm",
        "每月30号9点",
        "每年农历八月十五",
        "every day 8am and 9:30pm 5 times",
    )
    for rule in rules:
        bob.do("schedule_insert", text=f"a; b, {rule}", when=rule, before="5 minutes")
    bob.do("todo_insert", text="milk")
    bob.do("schedule_skip", ids=1)
    bob.do("schedule_skip", ids=3)
    text = bob.do("export_calendar")
    assert "RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=TH" in text
    assert load(bob, text).data["added"] == 0
    (path := tmp_path / "bob.json").write_text(json.dumps(bob.export()))
    by_calendar, by_archive = (Person.new(bob.keeper, timezone="America/New_York") for _ in range(2))
    assert load(by_calendar, text).ok
    assert bob.keeper.import_file(by_archive.id, path).ok
    for copy in (by_calendar, by_archive):
        assert sorted(agenda(copy, "2028-10-30")) == sorted(agenda(bob, "2028-10-30"))
        assert sorted(copy.reminders()) == sorted(bob.reminders())
        assert [each["text"] for each in copy.do("todo_list")] == ["milk"]


FAIR = "UID:fair\nSUMMARY:Fair\nDTSTART;VALUE=DATE:20270610\nDTEND;VALUE=DATE:20270613"
CRUISE = "UID:cruise\nSUMMARY:Cruise\nDTSTART:20270601T100000Z\nDTEND:20270611T020000Z\nRRULE:FREQ=YEARLY;COUNT=1"


def test_an_event_of_several_days_is_on_each_but_is_one_occurrence(ann, load, clock):
    load(ann, calendar(FAIR, CRUISE))
    assert ann.say("what's on Friday?").splitlines()[1:] == [
        "#2  Fri, Jun 11 continues  Cruise (until Fri, Jun 11 at 10:00)",
        "#1  Fri, Jun 11 all day  Fair (until Sat, Jun 12)",
    ]
    assert ann.say("what's on this week?").count("Fair") == 1
    assert ann.say("what's on Sunday?").startswith("Nothing")
    assert ann.do("schedule_agenda", start="2027-06-09", end="2027-06-11") == [
        {"id": 1, "text": "Fair", "start": "2027-06-10", "last_day": "2027-06-12"}
    ]
    assert ann.do("schedule_agenda", start="2027-06-11", end="2027-06-20") == []
    clock.set("2027-06-12T08:00")
    assert ann.do("briefing_show", kind="morning").splitlines()[1:] == ["all day  Fair (until Sat, Jun 12)"]


def test_a_reminder_clashes_with_an_event_that_began_days_before(ann, load):
    load(ann, calendar(CRUISE))
    assert "clashes with #1 Cruise" in ann.say("remind me Friday 9am to call Tom")
    assert "clashes" not in ann.say("remind me Friday 10am to call Sue")


def test_a_model_is_told_of_an_event_that_began_earlier(eve, load, model):
    load(eve, calendar(FAIR))
    model.script(to("schedule", "talk"), calls("schedule_agenda", start="Friday"), says("The fair is on."))
    eve.say("could I get away on Friday?")
    assert "Fair" in model.requests[-1]["messages"][-1]["content"]


def repeating(rule, count, start="20280229T010000Z"):
    return calendar(*(f"UID:{n}\nSUMMARY:Leap\nDTSTART:{start}\nRRULE:{rule}" for n in range(count)))


LEAP_DAYS = "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=29;COUNT=99999"


def test_a_rare_rule_with_a_huge_count_is_not_walked_to_its_end(ann, load):
    assert load(ann, repeating(LEAP_DAYS, 10)).data["added"] == 10
    assert len(ann.do("schedule_agenda", start="2032-02-01", end="2032-03-01")) == 10


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (repeating(LEAP_DAYS, 1, "00040229T010000Z"), "repeats too often"),
        (repeating("FREQ=DAILY", 20, "18500101T010000Z"), "repeats too often"),
        ("BEGIN:VCALENDAR\n" + "BEGIN:VEVENT\n" * 50_001, "more than 50000 events"),
        ("BEGIN:VCALENDAR\n" + "A:\n" * 2_000_001, "lines"),
    ],
    ids=["one long walk", "many walks", "events", "lines"],
)
def test_a_calendar_is_measured_before_it_is_read(ann, load, content, message):
    assert message in load(ann, content).error


def test_an_edited_event_keeps_its_length_and_is_not_overwritten_by_a_later_import(ann, load):
    meeting = "UID:m\nSUMMARY:Review\nLOCATION:Room 4\nDTSTART:20270615T020000Z\nDTEND:20270615T033000Z"
    load(ann, calendar(FAIR, meeting))
    ann.do("schedule_update", match="Fair", when="2027-06-20")
    ann.do("schedule_update", match="Review", when="3pm")
    assert load(ann, calendar(FAIR, meeting + "\nSEQUENCE:2")).data["unchanged"] == 2
    review, fair = ann.do("schedule_agenda", start="2027-06-09", end="2027-06-30")
    assert (review["start"][8:16], review["end"][8:16], review["place"]) == ("15T15:00", "15T16:30", "Room 4")
    assert (fair["start"], fair["last_day"]) == ("2027-06-20", "2027-06-22")
    assert ("Fair", "2027-06-20T09:00") in ann.reminders()


def test_a_moved_meeting_is_there_once_after_its_series_changes_in_the_calendar(ann, load):
    load(ann, calendar(WEEKLY))
    ann.do("schedule_update", ids=1, period="2027-06-10", when="2027-06-11T09:00")
    ann.do("schedule_update", ids=1, text="Sync")
    load(ann, calendar(WEEKLY.replace("T093000", "T094500")))
    assert agenda(ann, "2027-06-18") == [("Sync", "06-11T09:00"), ("Sync", "06-17T15:45")]
    assert ann.do("schedule_agenda", start="2027-06-11")[0]["end"][11:16] == "09:30"


def test_a_repeating_to_do_repeats_and_a_leap_day_birthday_comes_every_year(ann, load):
    chore = "BEGIN:VTODO\nUID:t\nSUMMARY:Bins\nDUE:20270610T110000Z\nRRULE:FREQ=WEEKLY\nEND:VTODO\n"
    load(ann, calendar("UID:b\nSUMMARY:Leap\nDTSTART;VALUE=DATE:20000229\nRRULE:FREQ=YEARLY", head=chore))
    times = {each["text"]: [at[:10] for at in each["upcoming"][:2]] for each in ann.export()["reminders"]}
    assert times == {"Bins": ["2027-06-10", "2027-06-17"], "Leap": ["2028-02-29", "2029-02-28"]}
