"""Subscribing to a calendar in a browser."""

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.calendar_host import CalendarHost, calendar
from daykeeper.tests.support.person import Person


def test_a_calendar_is_subscribed_to_refreshed_and_removed(visit, browsers, new_keeper):
    browsers.allow("status of 409", "status of 422")
    bea = Person.new(new_keeper(private_pages=["127.0.0.1/32"]))
    page = visit(bea, "/calendar/sharing")
    with CalendarHost() as host:
        host.status = 404
        press(page, "Subscribe")
        page.get_by_label("Calendar address").fill(host.address)
        press(page.get_by_role("dialog"), "Subscribe")
        expect(page.get_by_role("alert")).to_contain_text("error 404")
        host.status = 200
        press(page.get_by_role("dialog"), "Subscribe")
        row = page.get_by_role("region", name="Subscribed and imported").get_by_role("listitem")
        expect(row).to_contain_text("2 items")
        host.content = calendar(retro=5)
        press(page, "Refresh: Team")
        expect(row).to_contain_text("1 item")
        host.status = 503
        press(page, "Refresh: Team")
        expect(row).to_contain_text("error 503")
    look(page, "calendar-sources")
    press(page, "Remove: Team")
    press(page, "Confirm")
    expect(row).to_have_count(0)
    assert bea.reminders() == []
