"""What a user typed or sent outlives a closed app, a lost answer and a slip, and goes when they are signed out."""

import json
import time

import pytest
from playwright.sync_api import expect

from daykeeper.app.web import streams
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.app.web.test_chat_page import box, write
from daykeeper.tests.app.web.test_shell import with_kit
from daykeeper.tests.support.person import Person

pytestmark = pytest.mark.parametrize("screen", ["phone"])

STATEMENT = {"name": "bank.csv", "mimeType": "text/csv", "buffer": b"Date,Text,Amount\n2027-05-20,Books,-7.00\n"}
UNSENT = "return (await (await import(`${root}/core/unsent.js`)).unsent.all()).length;"


def lose_the_answer(route):
    if route.request.method != "POST":
        return route.fallback()
    route.fetch()
    return route.abort()


def wait_until_kept(page, count):
    eventually(lambda: with_kit(page, UNSENT) == count)


def test_messages_that_wait_offline_outlive_a_closed_app_and_keep_their_day(visit, browsers, ann):
    browsers.allow("net::ERR_")
    page = visit(ann, "/chat")
    expect(box(page)).to_be_visible()
    context = page.context
    page.route("**/chat/stream", lambda route: route.abort())
    page.evaluate(f"() => {{ Date.now = () => {1000 * (time.time() - 14 * 3600)}; }}")  # It is 10:00 now.
    for text in ("dinner 28", "taxi 30", "beer 9"):
        write(page, text)
    press(page.locator(".exchange").last, "Cancel")
    page.locator(".composer input").set_input_files([STATEMENT])
    expect(page.locator(".attached")).to_be_visible()
    press(page, "Send")
    wait_until_kept(page, 3)
    page.close()
    assert ann.amounts() == []

    first, second = context.new_page(), context.new_page()
    first.goto("/today")
    second.goto("/settings")
    wait_until_kept(first, 0)
    booked = sorted((each["date"], each["amount"]) for each in ann.export()["ledger"])
    assert booked == [("2027-05-20", "7.00"), ("2027-06-08", "28.00"), ("2027-06-08", "30.00")]


def test_a_note_or_a_to_do_whose_answer_is_lost_is_stored_once(visit, browsers, server, ann):
    browsers.allow("net::ERR_")
    page, api = visit(ann, "/notes/new"), server.client(ann)
    page.route("**/api/v1/notes", lose_the_answer, times=4)
    page.get_by_label("Text").fill("Packing list")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.get_by_label("Text").fill("Packing list\n\nSocks")
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("Socks")
    assert len(api.get("/notes").json()["items"]) == 1

    page.goto("/today")
    page.route("**/api/v1/lists/items", lose_the_answer, times=1)
    keys = set()
    page.on("request", lambda request: keys.add(request.headers.get("idempotency-key")))
    page.locator(".today-todo").fill("buy milk")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Done: buy milk")).to_be_visible()
    page.wait_for_function("() => !JSON.parse(localStorage['daykeeper.lists']).changes.length")
    assert len(keys - {None}) == len(ann.do("todo_list")) == 1


def test_leaving_unsaved_text_asks_first(visit, ann):
    page = visit(ann, "/notes/new")
    page.get_by_label("Text").fill("Dear Sam")
    press(page, "Cancel")
    look(page, "discard")
    press(page, "Keep writing")
    expect(page.get_by_label("Text")).to_have_value("Dear Sam")
    page.get_by_role("link", name="Back").click()
    page.get_by_role("link", name="New", exact=True).click()
    press(page, "Cancel")
    press(page, "Discard")
    page.get_by_role("link", name="New", exact=True).click()
    press(page, "Cancel")  # With nothing typed there is nothing to ask.
    expect(page.get_by_text("No notes yet")).to_be_visible()

    page.goto("/settings/mcp")
    press(page, "Add")
    page.locator("dialog textarea").fill("half a thought")
    for leave in (lambda: page.keyboard.press("Escape"), lambda: page.mouse.click(5, 5), lambda: press(page, "Close")):
        leave()
        press(page, "Keep writing")
        expect(page.locator("dialog[open] textarea")).to_have_value("half a thought")
    press(page, "Cancel")
    press(page, "Discard")
    expect(page.locator("dialog")).to_have_count(0)


def test_a_form_leaves_alone_what_was_changed_elsewhere(visit, browsers, server, ann):
    browsers.allow("status of 412")
    api = server.client(ann)
    api.put("/quiet-hours", json={"on": True})
    api.post("/notes", json={"text": "Socks", "title": "Packing"})
    page = visit(ann, "/settings")
    page.route("**/api/v1/events", lambda route: None)  # So that the page does not hear of the other changes.

    page.goto("/settings/destinations")
    page.get_by_label("From").fill("23:00")
    api.put("/quiet-hours", json={"on": True, "end": "06:00"})
    press(page, "Save")
    expect(page.locator(".toast")).to_have_text("Saved")
    assert api.get("/quiet-hours").json() == {"on": True, "start": "23:00:00", "end": "06:00:00"}

    page.goto("/notes/1/edit")
    page.get_by_label("Title").fill("For Oslo")
    api.patch("/notes/1", json={"text": "Socks and a hat"})
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    press(page, "Save")
    expect(page.get_by_role("heading", name="For Oslo")).to_be_visible()
    expect(page.get_by_role("article")).to_have_text("Socks and a hat")


def test_the_budget_and_balance_forms_send_only_what_changed(visit, browsers, server, ann):
    browsers.allow("status of 412")
    api = server.client(ann)
    for category in ("", "food"):
        api.post("/ledger/budgets", json={"amount": "900", "category": category})
    api.post("/ledger/accounts", json={"name": "Bank", "balance": "100"})
    page = visit(ann, "/ledger/budgets")
    page.get_by_role("button", name="Edit: ").first.click()
    page.get_by_role("switch").last.check()
    api.patch("/ledger/budgets/1", json={"amount": "1200"})
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)
    budgets = api.get("/ledger/budgets").json()["items"]
    assert [(each["amount"], bool(each["rolls_from"])) for each in budgets] == [("1200.00", True), ("900.00", False)]

    page.goto("/ledger/accounts?id=1")
    page.locator(".ledger-register .button").first.click()
    expect(page.get_by_role("dialog")).to_be_visible()
    ann.do("ledger_insert", amount="28", note="lunch", account="Bank")
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)
    assert ann.amounts() == ["28.00"]


def test_a_device_that_is_signed_out_from_another_shows_and_keeps_nothing(visit, browsers, server, ann, monkeypatch):
    monkeypatch.setattr(streams, "RECHECK_SECONDS", 0.2)
    browsers.allow("net::ERR_", "status of 401")
    ann.say("lunch 28")
    page = visit(ann, "/chat")
    page.route("**/chat/stream", lambda route: route.abort())
    write(page, "taxi 30")
    wait_until_kept(page, 1)
    press(page, "Edit")
    with_kit(page, 'kit.toast("Recorded lunch", { seconds: Infinity });')
    expect(page.get_by_label("Note")).to_have_value("lunch")

    server.browser(ann).delete("/account/sessions").raise_for_status()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.locator("dialog, .toast")).to_have_count(0)
    wait_until_kept(page, 0)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_export_is_imported_in_settings(visit, browsers, keeper, ann, language):
    def choose(content):
        page.locator(".picker input").set_input_files({"name": "my.json", "mimeType": "text/json", "buffer": content})

    browsers.allow("status of 422")
    ann.say("lunch 28")
    ann.do("destination_insert", url="json://hooks.example/secret", name="Kitchen")
    new = Person.new(keeper)
    page = visit(new, "/settings/data", language=language)
    choose(b'{"format": 1, "ledger": [')
    expect(page.get_by_role("alert")).to_contain_text("my.json")
    choose(json.dumps(ann.export()).encode())
    expect(page.locator(".notice.good")).to_contain_text("Kitchen")
    assert new.amounts() == ["28.00"]
    look(page, f"import-{language}")
    press(page, {"en": "Undo", "zh": "撤销"}[language])
    expect(page.locator(".notice")).to_have_count(0)
    assert new.amounts() == []
