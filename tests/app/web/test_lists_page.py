"""Lists on the Today page, with and without a connection."""

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.tools.schedule.test_lists import on_lists


def test_a_list_is_started_changed_and_cleared(visit, browsers, ann):
    browsers.allow("status of 409")
    page = visit(ann, "/today")
    press(page, "New list")
    page.get_by_label("Name").fill("Packing")
    page.get_by_label("Items").fill("socks\nhat, charger and passport")
    press(page, "Save")
    press(page, "passport")
    page.get_by_label("Deadline").fill("2027-06-11")
    page.get_by_label("Priority").select_option("high")
    look(page, "list-item")
    press(page, "Save")
    packing = page.get_by_role("region", name="Packing")
    expect(packing.get_by_role("listitem").first).to_contain_text("high priority")
    assert ann.reminders() == [("passport", "2027-06-11T09:00")]
    press(packing, "Done: hat")
    eventually(lambda: [text for _, text in on_lists(ann)] == ["passport", "socks", "charger"])
    look(page, "lists")

    press(page, "Clear Packing")
    press(page, "Confirm")
    expect(packing.get_by_role("listitem")).to_have_text(["hat"])
    assert on_lists(ann) == []


@pytest.mark.parametrize("screen", ["phone"])
def test_the_installed_app_opens_on_its_lists_with_no_signal_and_catches_up(visit, browsers, server, ann):
    browsers.allow("net::ERR_", "status of 401", "status of 404")
    ann.say("add rice, limes and soap to my shopping list")
    page = visit(ann, "/chat", server=server, service_workers="allow")
    page.evaluate("navigator.serviceWorker.ready")
    page.wait_for_function("() => localStorage['daykeeper.lists']?.includes('soap')")
    page.context.set_offline(True)
    page.reload()
    for name in ("Done: limes", "Done: soap", "Done: rice"):
        press(page, name)
    page.get_by_label("Add to shopping").fill("eggs, figs")
    page.keyboard.press("Enter")
    press(page, "Done: eggs")
    press(page, "Not done: rice")
    page.reload()
    expect(page.locator(".done .item-title")).to_have_text(["limes", "soap", "eggs"])
    look(page, "lists-offline")

    ann.do("todo_delete", match="soap")
    ann.do("todo_insert", text="tea", list_name="groceries")
    page.context.set_offline(False)
    eventually(lambda: [text for _, text in on_lists(ann)] == ["rice", "tea", "figs"])
    page.wait_for_function("() => !JSON.parse(localStorage['daykeeper.lists']).changes.length")

    server.browser(ann).delete("/account/sessions").raise_for_status()
    page.reload()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.evaluate("localStorage.getItem('daykeeper.lists')") is None
