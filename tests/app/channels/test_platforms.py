"""What is particular to Telegram, Feishu and QQ."""

import json
import logging
import random
from threading import Event

import pytest
from pydantic import ValidationError

from daykeeper.adapters.channels import configured_channels
from daykeeper.adapters.channels.channel import ChannelError, Hook
from daykeeper.adapters.channels.feishu_frames import Frame
from daykeeper.adapters.channels.sockets import connected
from daykeeper.settings import Settings
from daykeeper.tests.app.channels.chatting import Chatter, serving
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.channels.platforms.onebot import OneBot
from daykeeper.tests.app.channels.platforms.telegram import TOKEN, Telegram
from daykeeper.tests.app.channels.platforms.wechat import WeChat
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.loopback import Loopback

STATEMENT = b"Date,Note,Amount\n2027-06-01,Books,-60.00\n"


def channel_of(platform, **settings):
    return configured_channels(Settings(**platform.settings | settings))[platform.name]


@pytest.mark.parametrize(
    "settings",
    [{"feishu_app_id": "a"}, {"onebot_url": "a"}, {"wechat_app_id": "a", "wechat_token": " "}, {"wechat_aes_key": "a"}],
)
def test_a_channel_without_its_secret_is_refused_at_the_start(settings):
    with pytest.raises(ValidationError, match=r"must be set when|43"):
        Settings(**settings)


@pytest.mark.parametrize("kind", [Telegram, Feishu, OneBot, WeChat])
def test_any_text_is_split_into_parts_that_fit_and_nothing_is_lost(kind):
    with kind(False) as platform:
        channel, chance = channel_of(platform), random.Random(1)
    for letters in ("a", "山😀", "ab 山。😀\n", " \n" * 50 + "a"):
        text = "".join(chance.choices(letters, k=25_000))
        parts = channel.split(text)
        assert all(part.strip() and channel.fits(part) for part in parts)
        assert "".join("".join(parts).split()) == "".join(text.split())


def test_telegram_passes_over_an_unreadable_update_confirms_the_rest_and_logs_no_token(new_database_url, caplog):
    caplog.set_level(logging.INFO)
    with Telegram(webhook=False) as telegram, serving(telegram, new_database_url()) as server:
        telegram.deliver({"message": {"chat": None}})
        assert "28" in Chatter.bound(telegram, server.keeper).say("lunch 28")
        eventually(lambda: not telegram.unconfirmed)
        assert telegram.hook("{}").status_code == 404
    assert "could not be read" in caplog.text
    assert TOKEN not in caplog.text


def test_a_person_is_not_written_to_sooner_than_the_platform_allows():
    with Telegram(webhook=False) as telegram:
        channel, telegram.limited = channel_of(telegram), 1
        with pytest.raises(ChannelError, match="429"):
            channel.send("1", "first")
        channel.send("1", "first")
        channel.send("1", "second")
        channel.close()
    assert telegram.shown["1"][0].at >= telegram.limited_at + 2
    assert telegram.shown["1"][1].at >= telegram.limited_at + 3


def test_feishu_reads_what_its_sdk_writes():
    """lark-oapi 1.7.5 wrote the frame, and decrypts the challenge."""
    frame = Frame.FromString(bytes.fromhex("08011002180320012a0d0a047479706512056576656e7442027b7d"))
    assert (frame.SeqID, frame.LogID, frame.service, frame.method, frame.payload) == (1, 2, 3, 1, b"{}")
    assert [(each.key, each.value) for each in frame.headers] == [("type", "event")]
    with Feishu(webhook=True) as feishu:
        body = json.dumps(
            {"encrypt": "AAECAwQFBgcICQoLDA0OD4M7ilJIdCBdqlOOf9slRAQ74qdHHUZLUi5vjh83t4gylzSZlgapeorvDuwEXyxNWQ=="}
        )
        assert channel_of(feishu).open(Hook("POST", {}, {}, body.encode())).acknowledgement == '{"challenge": "42"}'


def test_feishu_takes_only_signed_and_recent_events_and_renews_its_token(new_database_url):
    with Feishu(webhook=True) as feishu, serving(feishu, new_database_url()) as server:
        ann = Chatter.bound(feishu, server.keeper)
        assert feishu.deliver(feishu.text(ann.who, "lunch 99"), signed=False).status_code == 401
        assert feishu.hook(json.dumps(feishu.text(ann.who, "lunch 99"))).status_code == 401
        feishu.deliver(feishu.message(ann.who, "text", {"text": "lunch 99"}, create_time="1000"))
        feishu.token = "t-2"
        lines = [
            [{"tag": "text", "text": "lunch "}, {"tag": "text", "text": "28"}],
            [{"tag": "text", "text": "taxi 35"}],
        ]
        feishu.deliver(feishu.message(ann.who, "post", {"title": "", "content": lines}))
        ann.read()
        assert ann.person.amounts() == ["28.00", "35.00"]


@pytest.mark.parametrize("kind", [Feishu, OneBot])
def test_a_long_connection_that_drops_is_made_again(kind, new_database_url):
    with kind(webhook=False) as platform, serving(platform, new_database_url()) as server:
        ann = Chatter.bound(platform, server.keeper)
        platform.sockets.hang_up()
        assert "28" in ann.say("lunch 28")
        if kind is Feishu:
            eventually(lambda: platform.acknowledged == [200, 200] and platform.pings == 2)


def test_qq_reads_cq_codes_ignores_away_messages_and_waits_while_it_is_offline(new_database_url):
    class Elsewhere(Loopback):
        down = True

    with OneBot(webhook=True) as qq, serving(qq, new_database_url()) as server, Elsewhere() as elsewhere:
        ann = Chatter.bound(qq, server.keeper)
        ann.write("[自动回复] 午饭 99")
        qq.deliver(qq.text(ann.who, "lunch 99") | {"sub_type": "group"})
        qq.deliver(qq.message(ann.who, "[CQ:face,id=1]remember that I like &#91;tea&#93; &amp; cake"))
        assert "[tea] & cake" in ann.read().text
        qq.deliver(qq.message(ann.who, f"[CQ:file,file=a&#44;b.csv,url={qq.url}/files/{qq.keep_file(STATEMENT)}]"))
        assert "1 imported" in ann.read().text
        qq.deliver(qq.message(ann.who, f"[CQ:image,file=a.jpg,url={elsewhere.url}/private]"))
        assert "couldn't fetch" in ann.read().text
        assert not elsewhere.dropped

        qq.online = False
        ann.write("lunch 28")
        api = server.client(ann.person)
        eventually(lambda: api.get("/channels").json()["bindings"][0]["trouble"] == "QQ is offline")
        qq.online = True
        assert "28" in ann.read().text
        assert ann.person.amounts() == ["60.00", "28.00"]


def test_qq_takes_lagranges_files_and_no_sticker_for_a_photo(new_database_url):
    with OneBot(webhook=True) as qq, serving(qq, new_database_url()) as server:
        ann = Chatter.bound(qq, server.keeper)
        link = f"{qq.url}/files/{qq.keep_file(STATEMENT)}"
        qq.deliver(qq.message(ann.who, [{"type": "file", "data": {"file_name": "a.csv", "file_id": "1", "url": link}}]))
        assert "1 imported" in ann.read().text
        for mark in ("sub_type=1", "subType=1", "emoji_id=ab"):
            qq.deliver(qq.message(ann.who, f"[CQ:image,file=a.gif,url={link},{mark}]lunch 28"))
            assert ann.read().text.startswith("Recorded")
        assert ann.person.amounts() == ["60.00", "28.00", "28.00", "28.00"]


def test_a_refused_connection_says_why_and_none_goes_through_a_proxy(monkeypatch):
    with Feishu(webhook=False) as feishu, OneBot(webhook=False) as qq, Loopback() as proxy:
        proxy.down = True
        monkeypatch.setenv("ws_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(ChannelError, match="HTTP 403 not admitted"), connected(f"{feishu.sockets.url}/?ticket=old"):
            pass
        channel = channel_of(qq)
        assert channel.check() == "Day (10001)"
        qq.sockets.last_words = json.dumps({"status": "failed", "retcode": 1403, "message": "token验证失败"})
        for attempt in (channel.check, lambda: channel.listen(print, Event())):
            with pytest.raises(ChannelError, match="1403 token验证失败"):
                attempt()
        channel.close()
    assert not proxy.dropped
