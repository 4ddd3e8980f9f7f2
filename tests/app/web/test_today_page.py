"""The Today page in a browser. It is 10:00 on Wednesday 9 June 2027."""

import json

import pytest
from playwright.sync_api import expect

from daykeeper.app.web.assets import FOLDER
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.person import Person


def examples(words):
    for name, found in words.items():
        yield from found if name == "examples" else examples(found) if isinstance(found, dict) else []


def test_a_day_fills_in_from_chat_and_is_ticked_off(visit, ann):
    page = visit(ann, "/today")
    expect(page.get_by_text("A free day")).to_be_visible()
    look(page, "today-empty")
    page.get_by_label("Add a to-do").fill("buy mi")
    for message in ("set my food budget to 100 a month", "lunch 28", "remind me at 3pm to call the dentist"):
        ann.say(message)
    expect(page.get_by_role("region", name="Spending")).to_contain_text("¥72.00 left")
    expect(page.get_by_role("region", name="Latest entries")).to_contain_text("lunch")
    page.get_by_label("Add a to-do").press_sequentially("lk\n")
    expect(page.get_by_role("button", name="Done: buy milk")).to_be_visible()

    page.get_by_role("button", name="Done: call the dentist").click()
    expect(page.get_by_role("region", name="Agenda").locator(".badge")).to_have_text("Done")
    assert ann.reminders() == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_message_that_an_empty_page_teaches_works_with_no_model(ann, language):
    files = (FOLDER / "words" / language / f"{area}.json" for area in ("ledger", "calendar", "memory"))
    taught = [each for file in files for each in examples(json.loads(file.read_text(encoding="utf-8")))]

    def works(message):
        calls = len(ann.keeper.audit(ann.id))
        ann.say(message)
        return any(row.writes and row.status == "done" for row in ann.keeper.audit(ann.id)[calls:])

    assert len(taught) > 8
    assert [each for each in taught if not works(each)] == []
    assert (len(ann.do("ledger_recurring_list")), len(ann.do("ledger_account_list"))) == (1, 1)


@pytest.mark.parametrize("screen", ["phone"])
def test_a_user_left_on_utc_is_led_to_the_zone_of_their_device_or_keeps_utc(visit, keeper):
    mover, stayer = Person.new(keeper), Person.new(keeper)
    page = visit(mover, "/today", timezone_id="Asia/Shanghai")
    expect(page.locator(".notice")).to_contain_text("in Asia/Shanghai, but your reminders follow UTC")
    look(page, "today-zone")
    page.get_by_role("link", name="Set zone and currency").click()
    page.get_by_label("Currency").select_option("CNY")
    press(page, "Save")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    profile = keeper.export(mover.id)["profile"]
    assert (profile["timezone"], profile["currency"]) == ("Asia/Shanghai", "CNY")

    page = visit(stayer, "/today", timezone_id="Asia/Shanghai")
    press(page, "Keep UTC")
    page.reload()
    expect(page.get_by_text("A free day")).to_be_visible()
    expect(page.locator(".notice")).to_have_count(0)
