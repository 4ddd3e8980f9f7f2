"""The Calendar page in a browser. It is 10:00 on Wednesday 9 June 2027, in Shanghai."""

import httpx
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press

CONCERT = (
    b"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTART:20270612T110000Z\r\n"
    b"DTEND:20270612T130000Z\r\nSUMMARY:Concert\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
)


def test_a_series_is_added_on_a_chosen_day_skipped_once_and_retimed(visit, ann):
    # The device is in another zone, and what the page shows and sends is the profile's all the same.
    page = visit(ann, "/calendar", timezone_id="America/Los_Angeles")
    page.get_by_role("button", name="Wed, Jun 9").press("ArrowRight")
    expect(page.get_by_role("button", name="Thu, Jun 10")).to_be_focused()
    press(page, "Add reminder")
    page.get_by_label("What").fill("swim")
    page.get_by_label("How often").select_option("weekly")
    page.get_by_label("Time", exact=True).fill("21:00")
    look(page, "reminder-form")
    press(page, "Save")
    row = page.locator(".agenda-row .item-main")
    expect(row).to_contain_text("21:00")
    assert ann.reminders() == [("swim", "2027-06-10T21:00")]

    row.click()
    press(page, "Skip this one")
    expect(page.get_by_text("Nothing planned")).to_be_visible()
    page.get_by_role("button", name="Thu, Jun 17, 1 item").click()
    row.click()
    press(page, "Edit series")
    page.get_by_label("Time", exact=True).fill("10:15")
    press(page, "Save")
    expect(row).to_contain_text("10:15")
    assert ann.reminders() == [("swim", "2027-06-17T10:15")]


def test_the_agenda_snoozes_a_reminder_and_gives_a_to_do_a_time(visit, ann):
    ann.do("schedule_insert", text="dentist", when="3pm")
    ann.do("todo_insert", text="buy milk")
    page = visit(ann, "/calendar/agenda", theme="dark")
    page.locator(".item-main", has_text="dentist").click()
    expect(page.get_by_role("group", name="Snooze")).to_be_visible()
    look(page, "occurrence")
    press(page, "1 hour")
    expect(page.locator(".item-main", has_text="dentist")).to_contain_text("16:00")

    page.locator(".item-main", has_text="buy milk").click()
    press(page, "Edit")
    page.get_by_label("How often").select_option("once")
    page.get_by_label("Time", exact=True).fill("18:00")
    press(page, "Save")
    expect(page.locator(".item-main", has_text="buy milk")).to_contain_text(["18:00"])
    expect(page.locator(".item-main", has_text="buy milk")).to_have_count(1)
    assert ann.reminders() == [("dentist", "2027-06-09T16:00"), ("buy milk", "2027-06-09T18:00")]


def test_a_calendar_is_imported_and_followed_by_a_feed_until_that_is_revoked(visit, ann):
    page = visit(ann, "/calendar/sharing")
    page.get_by_label("Choose an .ics").set_input_files(
        {"name": "a.ics", "mimeType": "text/calendar", "buffer": CONCERT}
    )
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    press(page, "Create an address")
    url = page.get_by_label("The feed's address").input_value()
    assert "SUMMARY:Concert" in httpx.get(url, trust_env=False, timeout=60).text

    press(page, "Revoke")
    press(page.get_by_role("dialog"), "Revoke")
    expect(page.get_by_role("button", name="Create an address")).to_be_visible()
    assert httpx.get(url, trust_env=False, timeout=60).status_code == 404
    page.get_by_role("link", name="Agenda").click()
    expect(page.locator(".agenda-row")).to_contain_text("19:00 – 21:00")


def test_an_event_of_several_days_is_on_each_even_if_it_began_last_month(visit, ann):
    events = [
        "SUMMARY:Voyage\r\nDTSTART;VALUE=DATE:20270520\r\nDURATION:P22D",
        "SUMMARY:Night train\r\nDTSTART:20270612T140000Z\r\nDTEND:20270612T230000Z",
        "SUMMARY:Party\r\nDTSTART:20270615T120000Z\r\nDTEND:20270615T160000Z",  # Until midnight.
    ]
    blocks = "".join(f"BEGIN:VEVENT\r\nUID:{n}\r\n{each}\r\nEND:VEVENT\r\n" for n, each in enumerate(events))
    calendar = f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{blocks}END:VCALENDAR\r\n".encode()
    page = visit(ann, "/calendar/sharing")
    page.get_by_label("Choose an .ics").set_input_files(
        {"name": "a.ics", "mimeType": "text/calendar", "buffer": calendar}
    )
    expect(page.get_by_role("button", name="Undo")).to_be_visible()

    page.get_by_role("link", name="Month").click()
    busy = page.locator(".calendar-day:has(.calendar-mark) .calendar-number")
    expect(busy).to_have_text([str(day) for day in (31, *range(1, 11), 12, 13, 15)])
    look(page, "calendar-spans")
    page.get_by_role("link", name="Agenda").click()
    expect(page.locator(".agenda-row .item-title")).to_have_text(["Voyage"] * 2 + ["Night train"] * 2 + ["Party"])
    page.get_by_role("link", name="Today").click()
    expect(page.get_by_role("region", name="Agenda")).to_contain_text("VoyageThu, May 20 – Tomorrow")


def test_an_event_gets_its_details_routines_fold_and_a_skip_is_brought_back(visit, ann):
    ann.do("schedule_insert", text="pill", when="every day 8am")
    ann.do("schedule_insert", text="stretch", when="every day 9pm")
    ann.do("schedule_skip", match="pill", period="friday")
    page = visit(ann, "/calendar?day=2027-06-10")
    press(page, "Add reminder")
    page.get_by_label("What").fill("dentist")
    page.get_by_label("Time", exact=True).fill("10:30")
    page.locator(".more-fields summary").click()
    page.get_by_label("Place").fill("Elm Clinic")
    page.get_by_label("Ends at").fill("11:30")
    page.get_by_label("More alerts").fill("1 hour, the night before")
    look(page, "event-form")
    press(page, "Save")
    row = page.locator(".item-main", has_text="dentist")
    expect(row).to_contain_text("10:30 – 11:30 · Elm Clinic")
    expect(page.get_by_text("Free: 08:00 – 10:30 · 11:30 – 22:00")).to_be_visible()
    look(page, "event-day")
    row.click()
    press(page, "Edit")
    page.get_by_label("Place").fill("")
    page.get_by_label("Ends at").fill("12:00")
    page.get_by_label("More alerts").fill(page.get_by_label("More alerts").input_value() + ", 5 min")
    press(page, "Save")
    expect(row).to_have_text("dentist10:30 – 12:00")
    assert [at[11:16] for at in ann.export()["reminders"][2]["upcoming"]] == ["20:00", "09:30", "10:25", "10:30"]

    page.get_by_role("link", name="Agenda").click()
    folded = page.get_by_role("button", name="Daily routines")
    expect(folded).to_have_count(12)
    look(page, "routines")
    folded.first.click()
    page.get_by_role("button", name="pill 08:00").last.click()
    skipped = page.get_by_role("group", name="Bring back a skipped time").get_by_role("button")
    expect(skipped).to_have_count(1)
    look(page, "skipped")
    skipped.click()
    expect(folded).to_have_count(12)
    expect(page.get_by_text("Brought back")).to_be_visible()
    assert len(ann.do("schedule_agenda", start="friday")) == 2
