"""Offers and unread messages in each chat app, with no model."""

from contextlib import ExitStack
from functools import cache

import pytest

from daykeeper.tests.app.channels.chatting import Chatter, serving
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.channels.platforms.onebot import OneBot
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.channels.platforms.wechat import WeChat

pytestmark = pytest.mark.platform

GUESS = "beer 3 and counting"
APPS = {
    "telegram": lambda: Telegram(webhook=True),
    "feishu": lambda: Feishu(webhook=True),
    "qq": lambda: OneBot(webhook=True),
    "wechat": lambda: WeChat(safe=False),
}
EVERY = pytest.mark.parametrize("ann", APPS, indirect=True)
WITH_BUTTONS = pytest.mark.parametrize("ann", ["telegram", "feishu"], indirect=True)


@pytest.fixture(scope="module")
def running(new_database_url):
    with ExitStack() as stack:

        @cache
        def start(app):
            platform = stack.enter_context(APPS[app]())
            return platform, stack.enter_context(serving(platform, new_database_url(), pool_size=4)).keeper

        yield start


@pytest.fixture
def ann(request, running):
    return Chatter.bound(*running(request.param))


def asked(ann, text):
    ann.write(text)
    return ann.read()


def labels(message):
    numbered = [line.partition(". ") for line in message.text.split("\n")]
    return list(message.buttons) or [label for number, _, label in numbered if number.isdecimal()]


def choose(ann, message, label):
    return ann.choose(message, labels(message).index(label) + 1)


def ledger(ann):
    return [(each["kind"], each["amount"]) for each in ann.person.export()["ledger"]]


@EVERY
def test_an_offer_is_declined_edited_or_taken_as_another_reading(ann):
    offer = asked(ann, GUESS)
    assert labels(offer)[:3] == ["Yes", "No", "Edit"]
    choose(ann, offer, "No")
    assert "What should change" in choose(ann, asked(ann, GUESS), "Edit")
    amended = asked(ann, "make it 4")
    assert ledger(ann) == []
    choose(ann, amended, "Yes")
    assert ledger(ann) == [("expense", "4.00")]
    choose(ann, asked(ann, "啤酒3块 还没完"), "收入")
    assert ledger(ann) == [("expense", "4.00"), ("income", "3.00")]


@EVERY
def test_an_offer_is_answered_in_words(ann):
    ann.say(GUESS)
    ann.say("income")
    assert ledger(ann) == [("income", "3.00")]


@EVERY
def test_an_unread_message_is_dismissed_or_told_what_it_is(ann):
    assert "dropped" in choose(ann, asked(ann, "plumber"), "Dismiss")
    choose(ann, asked(ann, "plumber"), "Remember")
    assert [each["content"] for each in ann.person.export()["memories"]] == ["plumber"]


@WITH_BUTTONS
def test_a_button_settles_its_own_offer_once_whatever_was_said_since(ann):
    old, unread = asked(ann, GUESS), asked(ann, "plumber")
    for text in ("taxi 30", "/new", "coffee 18"):
        ann.say(text)
    new = asked(ann, "beer 7 and counting")
    assert "3.00" in ann.press(old, "Yes")
    assert ann.person.amounts() == ["30.00", "18.00", "3.00"]
    ann.press(new, "Income")
    assert "plumber" in ann.press(unread, "Remember")
    proposal = asked(ann, "delete all entries")
    assert all("settled already" in ann.press(old, label) for label in ("Yes", "Income", "No"))
    assert ledger(ann)[2:] == [("expense", "3.00"), ("income", "7.00")]
    ann.press(proposal, "Yes")
    assert ledger(ann) == []


@pytest.mark.parametrize("ann", ["telegram"], indirect=True)
def test_a_button_that_is_another_users_or_is_garbled_changes_nothing(ann):
    offer, bob = asked(ann, GUESS), Chatter.bound(ann.platform, ann.person.keeper)
    assert "changed nothing" in bob.press(offer, "Yes")
    for data in ("pending:x:yes", f"pending:{'9' * 30}:yes", offer.buttons["Yes"] + "s", "pending"):
        ann.platform.deliver(ann.platform.press(ann.who, data))
        assert "changed nothing" in ann.read().text
    assert ledger(ann) == ledger(bob) == []
    ann.press(offer, "Yes")
    assert ledger(ann) == [("expense", "3.00")]


@pytest.mark.parametrize("ann", ["qq", "wechat"], indirect=True)
def test_a_number_counts_only_right_after_its_list(ann):
    ann.say(GUESS)
    ann.say("taxi 30")
    ann.say("4")
    assert ("income", "3.00") not in ledger(ann)
    assert ("expense", "3.00") not in ledger(ann)
