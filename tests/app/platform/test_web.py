"""The web app inside a real LangGraph server."""

import json
import secrets

import httpx
import pytest

from daykeeper import Daykeeper
from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.domain.people.access.logins import set_disabled
from daykeeper.tests.app.platform.dev_server import STUDIO, DevServer, say

pytestmark = pytest.mark.platform

FIXED = secrets.token_urlsafe(32)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture(scope="module")
def terminal(new_database_url):
    with Daykeeper(database_url=new_database_url()) as keeper:
        yield keeper


@pytest.fixture(scope="module")
def server(tmp_path_factory, terminal):
    url, tokens = terminal.settings.database_url.get_secret_value(), json.dumps({"ann": FIXED})
    folder = tmp_path_factory.mktemp("web")
    with DevServer(folder, "--no-reload", DAYKEEPER_DATABASE_URL=url, DAYKEEPER_TOKENS=tokens) as server:
        yield server
    assert "Blocking call" not in server.log


def made(terminal, user, make):
    with terminal.unit(user) as unit:
        return make(Credentials(unit.connection, unit.moment))


def test_the_page_is_served_and_the_servers_own_routes_stay(server):
    page = server.request("GET", "/", headers={"accept": "text/html"})
    assert "<title>Daykeeper" in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert server.request("GET", "/").json()["ok"]
    assert "/threads" in server.request("GET", "/openapi.json").json()["paths"]
    assert "/api/v1/session" in server.request("GET", "/api/v1/openapi.json").json()["paths"]


def test_the_api_admits_no_stranger_not_even_studio(server):
    for headers in ({}, STUDIO, bearer("dk_" + FIXED)):
        refused = server.request("GET", "/api/v1/session", headers=headers | {"accept-language": "zh-CN"})
        assert (refused.status_code, refused.json()["error"]["message"][:4]) == (401, "请先登录")
        assert "access-control-allow-origin" not in refused.headers


def test_what_a_fixed_token_books_in_a_run_is_in_the_api(server):
    client = server.client(**bearer(FIXED))
    say(client, client.threads.create()["thread_id"], "lunch 12.50")
    exported = server.request("GET", "/api/v1/account/export", headers=bearer(FIXED)).json()
    assert [entry["amount"] for entry in exported["ledger"]] == ["12.50"]


def test_a_stored_token_works_on_both_until_its_user_is_disabled_or_it_is_revoked(server, terminal):
    token, secret = made(terminal, "bob", lambda stored: stored.make_token("bob", "a script"))

    def statuses():
        asked = [("GET", "/api/v1/session", None), ("POST", "/threads", {})]
        return [server.request(verb, path, json=body, headers=bearer(secret)).status_code for verb, path, body in asked]

    assert server.client(**bearer(secret)).threads.create()["metadata"]["owner"] == "bob"
    for disabled, expected in ((True, [401, 401]), (False, [200, 200])):
        with terminal.database.transaction() as connection:
            set_disabled(connection, "bob", disabled)
        assert statuses() == expected
    made(terminal, "bob", lambda stored: stored.revoke("bob", "token", token.id))
    assert statuses() == [401, 401]


def test_a_link_signs_a_browser_in_to_the_web_app_only(server, terminal):
    secret = made(terminal, "eve", lambda stored: stored.make_link("eve"))
    with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as browser:
        browser.post("/api/v1/sign-in/link", json={"secret": secret}).raise_for_status()
        assert browser.get("/api/v1/session").json()["id"] == "eve"
        assert browser.post("/threads", json={}).status_code == 401


def test_an_open_event_stream_does_not_keep_the_server_from_stopping(server):
    """It must stay the last test here."""
    url = f"{server.url}/api/v1/events"
    with httpx.stream("GET", url, headers=bearer(FIXED), trust_env=False, timeout=120) as events:
        assert events.is_success
        server.stop()
        events.read()  # One that was cut off would raise.
