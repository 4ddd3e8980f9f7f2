"""The Today page in a browser. It is 10:00 on Wednesday 9 June 2027."""

import json

import pytest
from playwright.sync_api import expect

from daykeeper.app.web.assets import FOLDER
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.person import Person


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
def test_a_user_left_on_utc_is_offered_the_zone_and_currency_of_their_device_or_keeps_utc(visit, keeper):
    mover, stayer = (Person.new(keeper, timezone="UTC", currency="USD") for _ in range(2))
    mover.say("明天下午3点提醒我看牙医")
    page = visit(mover, "/chat", timezone_id="Asia/Shanghai", language="zh")
    expect(page.locator(".notice")).to_contain_text("提醒按 UTC 计时，金额按 USD 记")
    look(page, "chat-zone")
    press(page, "改用 Asia/Shanghai 和 CNY")
    expect(page.get_by_role("dialog")).to_contain_text("已有的提醒")
    look(page, "chat-zone-reminders")
    assert mover.reminders() == [("看牙医", "2027-06-10T23:00")]
    press(page, "钟点不变")
    expect(page.get_by_text("已修改提醒")).to_be_visible()
    assert mover.reminders() == [("看牙医", "2027-06-10T15:00")]
    assert "¥28.00" in mover.say("午饭28")

    page = visit(stayer, "/today", timezone_id="Asia/Shanghai")
    press(page, "Keep UTC")
    page.reload()
    expect(page.get_by_text("A free day")).to_be_visible()
    expect(page.locator(".notice")).to_have_count(0)
