"""A message that has waited means what it meant when it was sent."""

import time
from unittest.mock import patch

import pytest

from daykeeper.tests.app.channels.chatting import Chatter, serving
from daykeeper.tests.app.channels.platforms.feishu import Feishu
from daykeeper.tests.app.channels.platforms.onebot import OneBot
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.channels.platforms.wechat import WeChat


@pytest.mark.parametrize("kind", [Telegram, Feishu, OneBot, WeChat])
def test_last_nights_dinner_is_booked_for_last_night(new_database_url, kind):
    with kind(True) as platform, serving(platform, new_database_url()) as server:
        ann = Chatter.bound(platform, server.keeper)
        with patch(f"{kind.__module__}.time", wraps=time) as clock:
            clock.time.return_value = time.time() - 14 * 3600  # It is 10:00 now.
            event = platform.text(ann.who, "dinner 28")
        platform.deliver(event)
        assert "Jun 8" in ann.read().text
        assert "Jun 9" in ann.say("coffee 5")
        assert [each["date"] for each in ann.person.export()["ledger"]] == ["2027-06-08", "2027-06-09"]
