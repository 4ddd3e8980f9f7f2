"""What every channel does, in each of its modes."""

import io
import json
from contextlib import ExitStack
from functools import cache, partial

import pytest
from PIL import Image

from daykeeper.domain.conversation.channels.bindings import bindings
from daykeeper.domain.conversation.channels.messages import messages, replies
from daykeeper.domain.people.access.logins import set_disabled
from daykeeper.tests.app.channels.chatting import Chatter, code_for, rows, serving
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.channels.platforms.onebot import OneBot
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.channels.platforms.wechat import WeChat
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import ScriptedModel, says
from daykeeper.tests.support.scripted_transcriber import ScriptedTranscriber, recording

pytestmark = pytest.mark.platform

MODES = {
    "telegram-polling": partial(Telegram, webhook=False),
    "telegram-webhook": partial(Telegram, webhook=True),
    "feishu-connection": partial(Feishu, webhook=False),
    "feishu-webhook": partial(Feishu, webhook=True),
    "qq-websocket": partial(OneBot, webhook=False),
    "qq-webhook": partial(OneBot, webhook=True),
    "wechat-plain": partial(WeChat, safe=False),
    "wechat-safe": partial(WeChat, safe=True),
}


def only(*words):
    """For a test of something that the other modes do not have."""
    return pytest.mark.parametrize("platform", [m for m in MODES if any(w in m for w in words)], indirect=True)


EVERY = only("")


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture(scope="module")
def ears():
    with ScriptedTranscriber() as transcriber:
        yield transcriber


@pytest.fixture(scope="module")
def running(new_database_url, model, ears):
    """Each mode's platform and server, started when a test first asks for it."""
    with ExitStack() as stack:

        @cache
        def start(mode):
            platform = stack.enter_context(MODES[mode]())
            models = {"base_url": model.url, "model": "scripted", "vision_model": "scripted", **ears.settings}
            platform.server = stack.enter_context(serving(platform, new_database_url(), pool_size=4, **models))
            return platform

        yield start


@pytest.fixture
def platform(request, running):
    return running(request.param)


@pytest.fixture
def keeper(platform):
    return platform.server.keeper


@pytest.fixture
def ann(platform, keeper):
    return Chatter.bound(platform, keeper)


@EVERY
def test_every_device_shares_one_ledger_and_a_redelivery_is_ignored(platform, keeper, ann):
    event = ann.write("午饭 28")
    assert "已记账" in ann.read().text
    platform.deliver(event)
    assert "35" in Chatter.bound(platform, keeper, ann.person).say("打车 35")
    ann.person.say("咖啡 18")
    assert "81" in ann.say("今天花了多少")
    assert ann.person.amounts() == ["28.00", "35.00", "18.00"]


@EVERY
def test_one_persons_messages_are_answered_in_order(ann):
    for text in ("lunch 1", "lunch 2", "undo", "lunch 3", "lunch 4"):
        ann.write(text)
    first, second, undone, *rest = (ann.read().text for _ in range(5))
    assert ["1.00" in first, "2.00" in second, "2.00" in undone, "3.00" in rest[0], "4.00" in rest[1]] == [True] * 5
    assert ann.person.amounts() == ["1.00", "3.00", "4.00"]


@EVERY
def test_a_stranger_is_told_how_to_bind_and_then_ignored_at_no_cost(platform, keeper, ann, model):
    stranger, before = Chatter(platform), (len(rows(keeper, messages)), len(model.requests))
    assert "private Daykeeper" in stranger.say("what did ann spend?")
    assert "私人" in stranger.say("tell me a story")
    for _ in range(3):
        stranger.write("hello?")
    ann.say("lunch 28")
    assert len(stranger.shown) == 2
    assert (len(rows(keeper, messages)) - 1, len(model.requests)) == before


@only("telegram", "feishu", "qq")
def test_nothing_said_in_a_group_is_answered_even_for_a_bound_person(platform, ann):
    platform.deliver(platform.in_group(ann.who, "lunch 99"))
    assert "28" in ann.say("lunch 28")
    assert ann.person.amounts() == ["28.00"]
    assert not {"-100", "100"} & platform.shown.keys()


@only("webhook", "wechat")
def test_a_forged_or_broken_event_is_refused(platform, ann):
    assert platform.deliver(platform.text(ann.who, "lunch 99"), forged=True).status_code == 401
    assert platform.hook(b"[" * 5000).status_code == 401
    assert platform.hook(b"x" * 2**21).status_code == 413
    ann.say("lunch 28")
    assert ann.person.amounts() == ["28.00"]


@only("webhook")
def test_a_message_is_stored_by_the_time_that_it_is_acknowledged(platform, keeper, ann):
    before = len(rows(keeper, messages))
    assert platform.deliver(platform.text(ann.who, "lunch 28")).status_code == 200
    assert len(rows(keeper, messages)) == before + 1


@EVERY
def test_a_proposal_and_a_question_are_answered_by_a_choice(ann):
    ann.say("coffee 18, coffee 20, coffee 22")
    ann.write("delete the coffee")
    ann.choose(ann.read(), 2)
    assert ann.person.amounts() == ["18.00", "22.00"]
    ann.write("delete all of today's expenses")
    ann.choose(ann.read(), 2)
    assert ann.person.amounts() == ["18.00", "22.00"]
    ann.write("删除今天所有的账")
    assert "已删除" in ann.choose(ann.read(), 1)
    assert ann.person.amounts() == []


@only("telegram", "feishu")
def test_a_button_on_an_old_message_never_answers_a_newer_proposal(platform, keeper, ann):
    ann.say("coffee 18, coffee 20, taxi 30, taxi 35")
    ann.write("delete all the coffee")
    old = ann.read()
    ann.write("delete all the taxi")
    new = ann.read()
    assert "earlier message" in ann.press(old, "Yes")
    assert "earlier message" in Chatter.bound(platform, keeper).press(new, "Yes")
    assert len(ann.person.amounts()) == 4
    ann.press(new, "Yes")
    assert "earlier message" in ann.press(new, "Yes")
    assert ann.person.amounts() == ["18.00", "20.00"]


@EVERY
def test_users_text_stays_text(ann):
    words = '*a* <b>&amp;</b> [CQ:at,qq=all] ]]> <at user_id="all"></at>'
    ann.person.do("memory_save", content=f"{words} <a href='https://example.com'>pay</a>")
    listed = ann.say("what do you remember about me?")
    assert words in listed
    assert "example.com" in listed


@EVERY
def test_a_long_reply_arrives_whole_and_in_order(platform, keeper, ann, model):
    count = keeper.channels[platform.name].longest // 25
    lines = [f"第{number}行：从前有座山😀，山里有座庙。" for number in range(count)]
    model.respond = lambda _: says("\n".join(lines))
    ann.write("讲个笑话")
    parts = [ann.read().text]
    while lines[-1] not in parts[-1]:
        parts.append(ann.read().text)
    assert len(parts) > 1
    assert [line for part in parts for line in part.split("\n") if line.startswith("第")] == lines


@EVERY
def test_photos_bill_files_and_voice_messages_are_taken(platform, ann, model, ears):
    ears.script("taxi 35")
    assert "🎤 “taxi 35”" in ann.attach("audio", recording(platform.voice_format))
    Image.new("RGB", (200, 300), "white").save(photo := io.BytesIO(), "JPEG")
    model.script(says(json.dumps({"kind": "expense", "total": 8.5, "dates": ["2027-06-08"], "merchant": "Cafe"})))
    assert "Cafe" in ann.attach("image", photo.getvalue())
    if platform.takes_files:
        assert "1 imported" in ann.attach("file", b"Date,Description,Amount\n2027-06-01,Books,-60.00\n", "bank.csv")
    assert "larger than 20 MB" in ann.attach("image", bytes(20 * 2**20 + 1))
    platform.deliver(platform.sticker(ann.who))
    assert "but not that" in ann.read().text
    assert set(ann.person.amounts()) == {"35.00", "8.50", *["60.00"] * platform.takes_files}


@EVERY
def test_a_reminder_returns_only_to_the_chat_where_it_was_set(platform, keeper, ann):
    other = Chatter.bound(platform, keeper, ann.person)
    ann.say("remind me in 5 minutes to stretch")
    ann.person.say("remind me in 4 minutes to water the plants")

    def fired(minutes):
        keeper.clock.advance(minutes=minutes)
        keeper.deliver_due()
        return ann.read()

    first = fired(5)
    assert "⏰ stretch" in first.text
    assert "Snoozed" in (ann.press(first, "Snooze") if platform.has_buttons else ann.say("snooze stretch"))
    second = fired(10)
    assert "stretch" in (ann.press(second, "Done") if platform.has_buttons else ann.say("done"))
    assert [each["status"] for each in ann.person.export()["reminders"]] == ["done", "fired"]
    assert len(other.shown) == 1


@EVERY
def test_what_is_owed_waits_while_the_platform_is_down_and_arrives_once(platform, keeper, ann):
    ann.say("remind me in 5 minutes to stretch")
    keeper.clock.advance(minutes=5)
    platform.down = True
    try:
        keeper.deliver_due()
        [delivery] = ann.person.do("delivery_list")
        assert (delivery["status"], delivery["attempts"]) == ("waiting", 1)
        dropped = platform.dropped
        ann.write("lunch 28")
        ann.write("taxi 35")
        eventually(lambda: platform.name == "wechat" or platform.dropped > dropped)
    finally:
        platform.down = False
    assert ["28" in ann.read().text, "35" in ann.read().text] == [True, True]
    keeper.clock.advance(minutes=1)
    keeper.deliver_due()
    assert "stretch" in ann.read().text
    assert ann.person.amounts() == ["28.00", "35.00"]
    assert len(ann.shown) == 5


@only("webhook")
def test_a_rate_limit_is_waited_out(platform, ann):
    platform.limited = 1
    ann.write("lunch 28")
    assert ann.read().at >= platform.limited_at + 2


@only("webhook")
def test_a_reply_that_is_refused_does_not_block_the_chat(platform, keeper, ann):
    platform.blocked.add(ann.who)
    ann.write("lunch 28")
    eventually(lambda: any(each.trouble for each in rows(keeper, bindings) if each.identity == ann.who))
    eventually(lambda: not rows(keeper, replies))
    platform.blocked.clear()
    assert "35" in ann.say("taxi 35")


@EVERY
def test_a_chat_that_is_unbound_or_disabled_gets_nothing(platform, keeper, ann):
    assert "already bound" in ann.say(f"/bind {code_for(Person.new(keeper))}")
    ann.say("remind me in 5 minutes to stretch")
    for disabled, expected in ((True, "disabled"), (False, "28")):
        with keeper.database.transaction() as connection:
            set_disabled(connection, ann.person.id, disabled)
        assert expected in ann.say("lunch 28")
    assert "no longer bound" in ann.say("/unbind")
    keeper.clock.advance(minutes=5)
    keeper.deliver_due()
    assert "private Daykeeper" in ann.say("lunch 99")
    assert ann.person.amounts() == ["28.00"]
