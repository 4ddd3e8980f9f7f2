import threading
import time
from contextlib import contextmanager

import pytest

from daykeeper.domain.conversation.channels.messages import replies
from daykeeper.tests.app.channels.chatting import Chatter, rows, serving
from daykeeper.tests.app.channels.platforms.wechat import TOKEN, WeChat, signature
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.scripted_model import says


@pytest.fixture
def start(new_database_url, model):
    @contextmanager
    def account(safe=True, **settings):
        settings |= {"base_url": model.url, "model": "scripted"}
        with WeChat(safe) as wechat, serving(wechat, new_database_url(), **settings) as server:
            yield wechat, Chatter.bound(wechat, server.keeper)

    return account


@pytest.fixture
def slow_model(model):
    """It answers once the event is set."""
    ready = threading.Event()
    model.respond = lambda _: ready.wait(60) and says("Knock knock.")
    yield ready
    ready.set()


def signed():
    stamp = str(int(time.time()))
    return {"timestamp": stamp, "nonce": "1", "signature": signature(TOKEN, stamp, "1")}


def test_the_address_is_verified_and_a_stale_or_unencrypted_request_is_refused(start):
    with start() as (wechat, ann):
        url = f"{wechat.site}/hooks/wechat"
        assert wechat.client.get(url, params=signed() | {"echostr": "42"}).text == "42"
        assert wechat.client.get(url, params=signed() | {"echostr": "42", "nonce": "2"}).status_code == 401
        assert wechat.deliver(wechat.text(ann.who, "lunch 99"), age=600).status_code == 401
        for body in ('<!DOCTYPE xml [<!ENTITY a "b">]><xml><a>&a;</a></xml>', "<xml><open>", b"<xml>\xff</xml>"):
            assert wechat.hook(body, params=signed()).status_code == 400
        wechat.safe = False
        assert wechat.deliver(wechat.text(ann.who, "lunch 99")).status_code == 401
        assert ann.person.amounts() == []


def test_a_retry_after_a_lost_response_gets_the_same_receipt(start):
    with start() as (wechat, ann):
        event = wechat.text(ann.who, "lunch 28")
        lost = wechat.deliver(event, shown=False).carried
        assert "28.00" in lost
        assert wechat.deliver(event).carried == lost
        assert ann.person.amounts() == ["28.00"]


def test_a_slow_reply_follows_as_a_customer_service_message_even_with_an_expired_token(start, slow_model, deadline):
    with start() as (wechat, ann):
        ann.person.keeper.channels["wechat"].check()
        wechat.token = "access-2"
        with deadline():
            assert "working on it" in ann.say("tell me a joke")
        slow_model.set()
        assert ann.read().text == "Knock knock."


def test_an_account_that_cannot_push_uses_the_retries_and_then_the_next_message(start, slow_model, deadline):
    with start() as (wechat, ann):
        wechat.verified = False
        with deadline():
            ann.say("tell me a joke")
        slow_model.set()
        eventually(lambda: [each for each in rows(ann.person.keeper, replies) if each.due_at is None])
        assert ann.say("more") == "Knock knock."
        assert "Nothing more" in ann.say("more")

        slow_model.clear()
        timeouts = wechat.timeouts
        threading.Thread(target=lambda: eventually(lambda: wechat.timeouts > timeouts) and slow_model.set()).start()
        with deadline():
            assert ann.say("tell me a joke") == "Knock knock."


def test_without_its_secret_an_account_still_answers_and_keeps_reminders_for_the_next_message(
    start, slow_model, deadline
):
    with start(safe=False, wechat_app_secret=None) as (wechat, ann):
        assert "DAYKEEPER_WECHAT_APP_SECRET" in ann.attach("image", b"picture")
        ann.say("remind me every hour to stretch")
        for _ in range(3):
            ann.person.keeper.clock.advance(hours=1)
            ann.person.keeper.deliver_due()
        reminder, receipt = ann.say("lunch 28").split("\n\n")
        assert ("stretch" in reminder, "28.00" in receipt) == (True, True)

        with deadline():
            assert "Send “more”" in ann.say("tell me a joke")
        assert wechat.timeouts >= 2
        slow_model.set()
        assert ann.say("更多") == "Knock knock."
