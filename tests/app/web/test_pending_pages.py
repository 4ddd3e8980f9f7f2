"""Offers, unread messages and learned wordings in a browser: in the chat, on Today and on the Memory page."""

import json

import pytest
from playwright.sync_api import expect

from daykeeper.app.web.assets import FOLDER
from daykeeper.domain.ledger.entries import Entry
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.app.web.chatting import GUESSED, LOST, TALK
from daykeeper.tests.support.scripted_model import says

one_size = pytest.mark.parametrize("screen", ["desktop"])
both_languages = pytest.mark.parametrize("language", ["en", "zh"])


def choices(language):
    return json.loads((FOLDER / "words" / language / "pending.json").read_text(encoding="utf-8"))["choices"]


def entries(person):
    with person.keeper.unit(person.id) as unit:
        return sorted((each.kind, each.amount) for each in unit.newest(Entry, limit=None))


@both_languages
def test_cards_stay_open_until_their_own_buttons_settle_them(visit, ann, language):
    words = choices(language)
    for text in (LOST[language], GUESSED[language], {"en": "lunch 28", "zh": "午饭 28"}[language]):
        ann.say(text)
    page = visit(ann, "/chat", language=language)
    unread, offer = page.locator(".reply").nth(0), page.locator(".reply").nth(1)
    expect(offer.locator(".proposal.open")).to_contain_text("¥3.00")
    look(page, f"pending-chat-{language}")

    press(offer, words["yes"])
    expect(offer.get_by_role("button")).to_have_count(0)
    press(unread, words["income"])
    expect(unread.get_by_role("button")).to_have_count(0)
    assert entries(ann) == [("expense", 3), ("expense", 28), ("income", {"en": 40, "zh": 200}[language])]
    page.reload()
    expect(page.locator(".said-bubble").last.locator("p")).to_have_text([LOST[language], words["income"]])
    expect(page.locator(".pending-buttons")).to_have_count(0)
    look(page, f"pending-settled-{language}")


@pytest.mark.parametrize("screen", ["phone"])
@pytest.mark.parametrize("path", ["/chat", "/today"])
def test_an_edited_message_takes_the_offers_place(visit, ann, path):
    ann.say(GUESSED["en"])
    page = visit(ann, path)
    press(page, "Edit")
    press(page, "Cancel")
    press(page, "Edit")
    field = page.get_by_label("Your message")
    expect(field).to_have_value(GUESSED["en"])
    look(page, f"pending-edit-{path[1:]}")
    field.fill("beer 30")
    field.press("Enter")
    expect(page.locator(".receipt, .toast")).to_contain_text("30.00")
    expect(page.locator(".pending-buttons, .pending-rewriting")).to_have_count(0)
    assert (entries(ann), ann.do("pending_list")) == ([("expense", 30)], [])


@both_languages
def test_today_settles_them_and_memory_forgets_what_that_taught(visit, ann, language):
    words = choices(language)
    page = visit(ann, "/today", language=language)
    expect(page.locator(".today-todo")).to_be_visible()
    ann.say(LOST[language])
    ann.say(GUESSED[language])
    waiting = page.locator(".today-pending")
    expect(waiting).to_contain_text(["¥3.00", LOST[language]])
    look(page, f"pending-today-{language}")

    waiting.first.get_by_role("button", name=words["yes"], exact=True).dblclick()
    expect(page.locator(".toast")).to_contain_text("¥3.00")
    expect(waiting).to_have_count(1)
    press(waiting, words["no"])
    expect(waiting).to_have_count(0)
    assert entries(ann) == [("expense", 3)]

    page.goto("/memory/wordings")
    learned = page.locator(".memory .item")
    expect(learned).to_contain_text(words["expense"])
    look(page, f"wordings-{language}")
    learned.get_by_role("button").click()
    expect(page.locator(".memory .empty")).to_be_visible()
    look(page, f"wordings-empty-{language}")
    assert ann.do("wording_list") == []


@one_size
def test_reading_again_leads_to_the_chat_if_the_reply_is_a_question(visit, ann):
    for number in range(4):
        ann.say(LOST["en"], thread=str(number))
    page = visit(ann, "/today")
    press(page, "Show more")
    press(page.locator(".today-pending").nth(3), "Read again")
    expect(page.locator(".said-bubble").last).to_contain_text("Read again")
    expect(page.locator(".reply").last.get_by_role("button", name="Income")).to_be_enabled()
    expect(page.locator(".reply").first.get_by_role("button")).to_have_count(0)


@one_size
def test_a_model_that_was_set_since_reads_it_again(visit, ann, eve, model):
    ann.say(LOST["en"])
    model.script(TALK, says("Shall I note that as a loan?"))
    page = visit(ann.on(eve.keeper), "/today")
    press(page, "Read again")
    expect(page.locator(".reply").last).to_contain_text("Shall I note that as a loan?")
    assert ann.do("pending_list") == []


@one_size
def test_an_administrator_is_shown_the_way_to_the_models_settings(visit, server, ann):
    server.promote(ann)
    ann.say(LOST["en"])
    page = visit(ann, "/chat", server=server)
    expect(page.get_by_role("link", name="Set up a model")).to_have_attribute("href", "/admin/model")
    expect(page.get_by_role("button", name="Income")).to_be_enabled()
    look(page, "pending-advice")
