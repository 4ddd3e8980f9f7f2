"""Signing in and Settings, in a browser."""

import json
import re
import subprocess
import sys
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from daykeeper.app.web.links import invitation_path
from daykeeper.domain.people.access.invitations import Invitations
from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.commands import variables

PASSWORD = "tea lantern river"


def test_a_first_visit_by_link_then_a_password_for_the_next(browsers, server, ann, screen):
    browsers.allow(*(f"(Unauthorized) {server.url}/api/v1/sign-in/{way}" for way in ("link", "password")))
    link = server.link(ann)
    page = browsers.open(link)
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    assert "#" not in page.url

    page.goto("/settings/password")
    page.get_by_label("New password").fill(PASSWORD)
    look(page, "password")
    press(page, "Save")
    expect(page.get_by_label("Current password")).to_be_visible()
    # A request that is under way at sign-out is refused. So the stream, which sets off reloads, is left unanswered.
    page.goto("about:blank")
    page.route("**/api/v1/events", lambda route: None, times=1)
    with page.expect_response("**/api/v1/alerts*"):
        page.goto("/settings")
    expect(page.get_by_label("Your name")).to_have_count(1 if screen == "desktop" else 0)
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto(link)
    expect(page.get_by_text("This link has been used")).to_be_visible()
    page.goto("/settings/tokens")
    page.get_by_label("Username").fill(ann.id)
    page.get_by_label("Password", exact=True).fill("not my password")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("don't match")
    page.get_by_text("No password, or forgot it?").click()
    look(page, "sign-in")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("No tokens yet")).to_be_visible()


@pytest.mark.parametrize("screen", ["phone"])
def test_an_invitation_is_accepted_in_chinese(browsers, server, keeper):
    browsers.allow(f"{server.url}/api/v1/invitation/accept")
    with keeper.unit("owner") as unit:
        _, secret = Invitations(unit.connection, unit.moment).make("owner")
    name = f"小李{uuid4().hex[:4]}"
    page = browsers.open(server.url + invitation_path(secret), language="zh", theme="dark", timezone_id="Asia/Shanghai")
    page.get_by_label("用户名").fill("owner")
    page.get_by_label("密码", exact=True).fill(PASSWORD)
    press(page, "创建账号")
    expect(page.get_by_role("alert")).to_contain_text("已经有人用了")
    look(page, "join")
    page.get_by_label("用户名").fill(name)
    press(page, "创建账号")
    expect(page.get_by_role("navigation").first).to_be_visible()
    assert keeper.export(name)["profile"]["currency"] == "CNY"


@pytest.mark.parametrize("screen", ["phone"])
def test_anothers_link_does_not_switch_the_account_unasked(visit, server, ann, bob):
    page = visit(ann, server.link(bob).removeprefix(server.url), server=server)
    expect(page.get_by_role("heading")).to_have_text(f"You are signed in as {ann.id}")
    press(page, "Use the link instead")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    assert page.request.get("/api/v1/session").json()["id"] == bob.id


def test_the_profile_and_the_switches_are_saved(visit, ann):
    page = visit(ann, "/settings/routines")
    page.get_by_role("switch", name="Morning briefing").check()
    page.get_by_role("button", name=re.compile("Change the time")).click()
    page.get_by_label("When").fill("weekdays at 7:30")
    press(page, "Save")
    expect(page.get_by_role("button", name=re.compile("07:30"))).to_be_visible()
    look(page, "routines")

    page.goto("/settings/destinations")
    press(page, "Add")
    page.get_by_label("Apprise URL").fill("json://hooks.example/secret")
    page.keyboard.press("Enter")
    expect(page.get_by_text("JSON (hooks.example)")).to_be_visible()
    page.get_by_role("switch").check()
    expect(page.get_by_label("From")).to_have_value("22:00")
    look(page, "destinations")

    page.goto("/settings/profile")
    page.get_by_label("Your name").fill("<b>Ann</b>")
    page.get_by_label("Language").select_option("zh")
    press(page, "Save")
    expect(page.get_by_label("你的名字")).to_have_value("<b>Ann</b>")
    page.get_by_label("深色").check()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    look(page, "profile")
    assert ann.export()["profile"]["timezone"] == "Asia/Shanghai"


@pytest.mark.parametrize("screen", ["desktop"])
def test_a_new_zone_asks_about_reminders(visit, ann):
    ann.say("remind me tomorrow at 8am to stretch")
    page = visit(ann, "/settings/profile")
    page.get_by_label("Time zone").select_option("Asia/Tokyo")
    press(page, "Save")
    press(page, "Keep the moments")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert ann.reminders() == [("stretch", "2027-06-10T09:00")]


@pytest.mark.parametrize("screen", ["desktop"])
def test_a_code_signs_a_phone_in_and_a_token_is_shown_once(visit, serve, new_keeper, ann):
    server = serve(new_keeper(public_url="https://day.example.com"))
    page = visit(ann, "/settings/devices", server=server)
    with page.expect_response("**/phone-link") as made:
        press(page, "Show the code")
    expect(page.get_by_role("img", name="A QR code")).to_be_visible()
    look(page, "code")
    phone = server.stranger(**{"User-Agent": "Android Chrome/140"})
    phone.post("/sign-in/link", json={"secret": made.value.json()["url"].partition("#")[2]}).raise_for_status()
    expect(page.get_by_text("The device is signed in")).to_be_visible()
    expect(page.get_by_text("Chrome · Android")).to_be_visible()
    look(page, "devices")
    press(page, "Sign out Chrome · Android")
    expect(page.get_by_text("Chrome · Android")).to_be_hidden()
    assert phone.get("/session").status_code == 401

    page.goto("/settings/tokens")
    press(page, "New token")
    page.get_by_label("What it is for").fill("Shortcut")
    press(page, "Create")
    program = server.stranger(Authorization=f"Bearer {page.locator('.settings-secret').inner_text()}")
    look(page, "token")
    assert program.get("/session").is_success
    press(page, "Done")
    press(page, "Revoke Shortcut")
    press(page, "Revoke")
    expect(page.get_by_text("No tokens yet")).to_be_visible()
    assert program.get("/session").status_code == 401


@pytest.mark.parametrize("screen", ["phone"])
def test_data_is_exported_and_then_deleted(visit, browsers, ann):
    browsers.allow("status of 401")  # Erasing rows sets off a reload.
    ann.say("午饭 28")
    page = visit(ann, "/settings/data")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert json.loads(download.value.path().read_bytes())["ledger"][0]["note"] == "午饭"
    press(page, "Delete everything…")
    page.get_by_label("Type your username").fill(ann.id)
    look(page, "delete")
    press(page, "Delete for good")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert ann.amounts() == []


@pytest.mark.parametrize("screen", ["desktop"])
def test_an_owner_who_forgot_the_password_is_shown_a_way_that_works(browsers, serve, new_keeper, new_database_url):
    url = new_database_url()
    server = serve(new_keeper(database_url=url))
    server.browser("owner").put("/account/password", json={"new": "one that is forgotten"}).raise_for_status()
    by_link = browsers.open(server.link("owner"))
    by_link.get_by_role("link", name="Settings").click()
    by_link.get_by_role("link", name="Password").click()
    command = by_link.locator("form code").inner_text().split()
    by_link.close()

    page = browsers.open(server.url)
    page.get_by_text("No password, or forgot it?").click()
    expect(page.get_by_text(" ".join(command))).to_be_visible()
    environment = variables({"database_url": url})
    subprocess.run([sys.executable, "-m", *command], env=environment, input=PASSWORD, text=True, check=True)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
