"""The admin console, in a real browser."""

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.support.push_service import PushService
from daykeeper.tests.support.scripted_model import calls, fails, says

MARKUP = "tell me a joke about <img src=x onerror=alert(1)>"


@pytest.fixture
def keeper(new_keeper, new_database_url):
    return new_keeper(database_url=new_database_url(), model_retries=0)


@pytest.fixture
def console(visit, server, ann):
    return lambda path, **options: visit(server.promote(ann), f"/admin/{path}", server=server, **options)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_model_is_tested_and_saved_and_what_it_then_saw_is_in_the_log(console, model, ann, bob):
    page = console("model")
    expect(page.get_by_text("No model is set")).to_be_visible()
    page.get_by_label("Address", exact=True).fill(model.url)
    page.get_by_label("API key").fill("sk-secret")
    page.get_by_label("Main model").fill("scripted")
    model.script(fails(401, "bad key"), calls("calculator", expression="1847 * 362"), says("668614"))
    press(page, "Test")
    expect(page.get_by_text("refused the key")).to_be_visible()
    press(page, "Test")
    expect(page.get_by_text("called the tool correctly")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_text("A key is set")).to_be_visible()
    expect(page.get_by_label("API key")).to_have_value("")
    page.get_by_label("Address", exact=True).fill("https://models.example/v1")
    expect(page.get_by_text("the old key will not be sent there")).to_be_visible()
    look(page, "admin-model")

    model.respond = lambda request: says("Knock knock.")
    bob.say("lunch 28")
    ann.say(MARKUP)
    page.get_by_role("link", name="Audit", exact=True).click()
    page.get_by_role("button", name="Private message").click()
    expect(page.get_by_role("dialog")).to_contain_text("Another user's words are not shown here.")
    look(page, "admin-private")
    press(page, "Close")
    page.get_by_role("button", name=MARKUP).click()
    page.get_by_text("Planning and replying").click()
    expect(page.get_by_role("dialog")).to_contain_text(model.requests[-1]["messages"][0]["content"])
    expect(page.locator(".admin-message.answer").last).to_contain_text("Knock knock.")
    look(page, "admin-trace")
    press(page, "Close")
    page.get_by_role("link", name="Usage").click()
    expect(page.get_by_text("1 of 2 turns")).to_be_visible()


def test_a_user_is_invited_given_a_quota_disabled_and_deleted(console, server, bob):
    page, his = console("users"), server.client(bob)
    press(page, "Invite")
    page.get_by_label("Whom it is for").fill("Cat")
    press(page, "Make a link")
    expect(page.get_by_role("dialog")).to_contain_text("/sign-in/join#")
    press(page, "Close")
    press(page, "Revoke")
    expect(page.get_by_text("Open invitations")).to_be_hidden()

    row, sheet = page.get_by_role("button", name=bob.id), page.get_by_role("dialog")
    row.click()
    sheet.get_by_label("Daily token quota").select_option("own")
    sheet.get_by_label("Tokens a day").fill("5000")
    sheet.get_by_role("switch").check()
    look(page, "admin-user")
    press(sheet, "Save")
    expect(row).to_contain_text("0 / 5,000")
    assert his.get("/session").json()["error"]["code"] == "user.disabled"

    row.click()
    press(sheet, "Delete user")
    page.get_by_label("to confirm").fill(bob.id)
    press(page, "Delete")
    expect(row).to_be_hidden()


def test_saving_a_quota_leaves_a_user_disabled_who_was_disabled_meanwhile(console, server, bob):
    page = console("users")
    page.get_by_role("button", name=bob.id).click()
    page.get_by_role("dialog").get_by_label("Daily token quota").select_option("unlimited")
    with bob.disabled():
        with page.expect_response("**/admin/users/*") as saved:
            press(page, "Save")
        assert (saved.value.json()["has_own_quota"], saved.value.json()["disabled"]) == (True, True)


def test_a_reset_link_asks_for_a_new_password(visit, server, ann, bob):
    link = server.browser(server.promote(ann)).post("/admin/password-resets", json={"user_id": bob.id}).json()["url"]
    page = visit(None, link.removeprefix(server.url), server=server)
    page.get_by_label("New password").fill("a new long password")
    look(page, "password-reset")
    press(page, "Save and sign in")
    page.wait_for_url(f"{server.url}/")
    page.goto(f"{server.url}/settings/password")
    expect(page.get_by_text("Forgot the current one?")).to_be_visible()
    look(page, "password-forgotten")
    signing_in = {"username": bob.id, "password": "a new long password"}
    assert server.stranger().post("/sign-in/password", json=signing_in).is_success


def test_a_tool_is_switched_off_and_rolled_out_and_a_failed_delivery_is_listed(console, ann, bob):
    page = console("tools")
    page.get_by_role("searchbox").fill("calculator")
    with page.expect_response("**/admin/tools/calculator"):
        page.get_by_role("switch").uncheck()
    assert bob.call("calculator", expression="1+1").code == "call.off"
    page.get_by_role("button", name="calculator").click()
    page.get_by_label("Availability").select_option("rollout")
    page.get_by_label("Percent of users").fill("25")
    press(page, "Save")
    expect(page.get_by_text("25% of users")).to_be_visible()
    look(page, "admin-tools")

    with PushService() as refusing:
        ann.do("destination_insert", url=refusing.url.replace("http", "json"), name="Home server")
        ann.do("destination_test")
        ann.keeper.deliver_due()
    page.get_by_role("link", name="Deliveries").click()
    press(page, "Failures")
    expect(page.get_by_role("listitem").filter(has_text="Home server")).to_contain_text("HTTP 404")


@pytest.mark.parametrize("screen", ["phone"])
def test_a_member_is_told_that_it_is_not_for_them(visit, bob):
    expect(visit(bob, "/admin/users").get_by_text("This page is for administrators")).to_be_visible()
