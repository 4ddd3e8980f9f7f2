"""Real `daykeeper` processes."""

import re
import threading

from daykeeper.domain.conversation.channels.messages import messages, replies
from daykeeper.tests.app.channels.chatting import Chatter, rows
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.channels.platforms.onebot import OneBot
from daykeeper.tests.app.channels.platforms.telegram import TOKEN, Telegram
from daykeeper.tests.app.channels.platforms.wechat import WeChat
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.scripted_model import says


def test_one_worker_holds_the_connection_and_another_finishes_what_a_killed_one_began(
    launch, own_database_url, new_keeper, model
):
    keeper, released = new_keeper(database_url=own_database_url), threading.Event()
    model.respond = lambda _: released.wait(120) and says("Knock knock.")
    with Feishu(webhook=False) as feishu, Telegram(webhook=False) as telegram:
        settings = feishu.settings | telegram.settings | {"base_url": model.url, "model": "scripted"}
        first = launch("worker", **settings)
        ann, bob = Chatter.bound(feishu, keeper), Chatter.bound(telegram, keeper)
        eventually(lambda: not rows(keeper, replies))

        ann.write("tell me a joke")
        ann.write("taxi 35")
        eventually(lambda: model.requests and len(feishu.acknowledged) == 3)
        telegram.limited = 10**6
        bob.write("lunch 28")
        eventually(lambda: rows(keeper, replies))

        second = launch("worker", **settings)
        second.stdout.readline()
        asked = len(model.requests)
        assert (len(feishu.sockets.open), feishu.pings) == (1, 1)
        first.kill()
        first.wait()
        telegram.limited = 0
        eventually(lambda: len(model.requests) > asked)
        released.set()

        assert ann.read().text == "Knock knock."
        assert "35" in ann.read().text
        assert "28" in bob.read().text
        eventually(lambda: feishu.pings == 2)
        assert ("18" in ann.say("coffee 18"), "20" in bob.say("coffee 20")) == (True, True)
        assert (ann.person.amounts(), bob.person.amounts()) == (["35.00", "18.00"], ["28.00", "20.00"])
        assert not any(each.content for each in rows(keeper, messages))
        second.terminate()
        assert second.wait(60) == 0


def test_a_chat_is_bound_listed_and_unbound_by_command(launch):
    def output(*arguments):
        return launch("channels", *arguments, **telegram.settings).communicate()[0]

    with Telegram(webhook=False) as telegram:
        launch("serve", "--port", "0", **telegram.settings).stdout.readline()
        assert "owner" in Chatter(telegram).say(re.search(r"/bind \S+", output("bind"))[0])
        assert "1. Telegram · @ann" in output()
        assert "Unbound" in output("unbind", "telegram")
        assert "No chat is bound" in output()


def test_doctor_tries_each_channel(launch):
    with Telegram(False) as telegram, Feishu(True) as feishu, OneBot(False) as qq, WeChat(True) as wechat:
        settings = telegram.settings | feishu.settings | qq.settings | wechat.settings
        healthy = launch("doctor", **settings)
        report = healthy.communicate()[0]
        assert healthy.returncode == 0
        assert all(each in report for each in ("@day_bot", "/hooks/feishu", "Day (10001)", "/hooks/wechat"))

        telegram.down, qq.online = True, False
        ill = launch("doctor", **settings | {"feishu_app_secret": "wrong", "wechat_app_secret": "wrong"})
        report = ill.communicate()[0]
        assert ill.returncode
        assert all(each in report for each in ("4 problems", "app secret invalid", "offline", "invalid appsecret"))
        assert TOKEN not in report
