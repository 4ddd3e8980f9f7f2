import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.channels.chatting import Chatter
from daykeeper.tests.app.channels.platforms.telegram import Telegram
from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.support.person import Person


@pytest.fixture
def telegram():
    with Telegram(webhook=True) as platform:
        yield platform


def test_a_chat_is_bound_and_unbound_in_settings(telegram, new_keeper, new_database_url, serve, visit):
    ann = Person.new(new_keeper(database_url=new_database_url(), **telegram.settings))
    server = serve(ann.keeper)
    telegram.site, chat = server.url, Chatter(telegram)
    page = visit(ann, "/settings/channels", server=server)
    expect(page.get_by_text("No chat is bound")).to_be_visible()
    page.get_by_role("button", name="Bind a chat").click()
    code = page.get_by_role("dialog").locator("code").inner_text()
    look(page, "channels-code")
    chat.say(code)
    expect(page.get_by_role("dialog")).to_be_hidden()

    with page.expect_response(lambda response: response.request.method == "PATCH"):
        page.get_by_role("switch", name="Telegram · @ann").check()
    assert server.client(ann).get("/channels").json()["bindings"][0]["all_reminders"]
    look(page, "channels")
    page.get_by_role("button", name="Unbind Telegram · @ann").click()
    page.get_by_role("dialog").get_by_role("button", name="Unbind", exact=True).click()
    expect(page.get_by_text("No chat is bound")).to_be_visible()
    assert "private Daykeeper" in chat.say("lunch 28")


@pytest.mark.parametrize("screen", ["phone"])
def test_with_no_chat_app_settings_says_so(ann, visit):
    ann.do("update_user_profile", language="zh")
    page = visit(ann, "/settings/channels", language="zh")
    expect(page.get_by_text("还没有配置聊天应用")).to_be_visible()
    look(page, "channels-none")
