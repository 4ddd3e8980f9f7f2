"""What every request meets, whatever its route."""

import asyncio
import json

import psycopg
import pytest
from fastapi.responses import StreamingResponse
from pydantic import ValidationError

from daykeeper import Settings
from daykeeper.app.web import streams
from daykeeper.app.web.dependencies import Visitor
from daykeeper.tests.app.web.served import Served

JSON = {"Content-Type": "application/json"}
PUBLIC = "https://day.example.com"


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_name_that_is_not_ours_is_refused_but_for_the_probes(serve, new_keeper, new_database_url):
    server = serve(new_keeper(database_url=new_database_url(), public_url=PUBLIC, allowed_hosts=["NAS.lan"]))

    def status(host, path="/"):
        return server.stranger(Host=host).get(server.url + path).status_code

    assert {status(host) for host in ("localhost:1", "[::1]:80", "192.0.2.7", "day.example.com", "nas.lan.")} == {200}
    assert {status(host) for host in ("other.example", "localhost.other.example", "[broken", "")} == {400}
    assert [status("other.example", path) for path in ("/healthz", "/readyz", "/api/v1/session")] == [200, 200, 400]


def test_a_foreign_page_cannot_write_with_the_cookie(server, ann):
    browser, change = server.browser(ann), {"name": "Changed"}
    for origin in ("https://other.example", "null", "http://127.0.0.1:1"):
        assert code(browser.patch("/profile", json=change, headers={"Origin": origin})) == (403, "http.foreign_origin")
    assert browser.patch("/profile", json={"name": "Ann"}, headers={"Origin": server.url}).is_success
    del browser.headers["X-Requested-With"]
    assert code(browser.patch("/profile", json=change)) == (403, "http.unmarked")
    assert ann.export()["profile"]["name"] == "Ann"


def test_a_foreign_page_cannot_sign_a_browser_in(server, ann):
    link = {"secret": server.link(ann).partition("#")[2]}
    assert server.stranger(Origin="https://other.example").post("/sign-in/link", json=link).status_code == 403
    as_a_form = {"content": json.dumps(link), "headers": {"Content-Type": "text/plain"}}
    assert server.stranger().post("/sign-in/link", **as_a_form).status_code == 422


def test_behind_a_proxy_cookies_are_secure_and_links_are_public(serve, new_keeper, ann):
    """This proxy rewrites Host and has a password of its own, as nginx often does."""
    server = serve(new_keeper(public_url="https://Day.Example.com:443/"))
    proxied = server.stranger(Origin=PUBLIC, Authorization="Basic YTpi", **{"X-Forwarded-Proto": "https"})
    signed_in = proxied.post("/sign-in/link", json={"secret": server.link(ann).partition("#")[2]})
    assert "Secure" in signed_in.headers["set-cookie"]
    assert "max-age" in signed_in.headers["strict-transport-security"]
    cookie = {"Cookie": signed_in.headers["set-cookie"].partition(";")[0]}
    assert proxied.post("/account/phone-link", headers=cookie).json()["url"].startswith(f"{PUBLIC}/sign-in/link#")


@pytest.mark.parametrize("url", ["day.example.com", f"{PUBLIC}/daykeeper", "ftp://day.example.com"])
def test_a_public_url_that_cannot_work_stops_the_start(url):
    with pytest.raises(ValidationError, match="public_url"):
        Settings(public_url=url)


def test_every_response_confines_the_browser(server, api):
    for response in (api.get(server.url), api.get("/session"), api.get("/nothing"), server.stranger().get("/profile")):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["x-content-type-options"] == "nosniff"
    assert api.get("/session").headers["cache-control"] == "no-store"


def test_errors_have_one_shape_in_the_users_language(api, ann):
    ann.do("update_user_profile", language="zh")
    assert api.patch("/profile", json={"name": "名" * 61}).json()["error"] == {
        "code": "http.invalid",
        "message": "提交的内容有误。名称：最多 60 个字符。",
        "fields": [{"field": "name", "message": "最多 60 个字符。"}],
        "details": {},
    }
    assert code(api.get("/nothing")) == (404, "http.not_found")
    assert code(api.put("/profile")) == (405, "http.wrong_method")


def test_a_body_that_could_do_harm_is_refused_for_what_it_is(api):
    refusals = {
        b'{"name": "a\\u0000b"}': (422, "input.unstorable"),
        b'{"\\ud800": 1}': (422, "input.unstorable"),
        b'{"name": 99999999999999999999}': (422, "http.out_of_range"),
        b'{"name": NaN}': (422, "http.out_of_range"),
        b'{"name": ' + b"9" * 5000 + b"}": (400, "http.not_json"),
        b"[" * 33 + b"]" * 33: (422, "http.too_deep"),
        b"[" * 500_000: (422, "http.too_deep"),
        b'{"name": "\xff"}': (400, "http.not_json"),
        b" " * (2**20 + 1): (413, "http.too_large"),
    }
    assert [code(api.patch("/profile", content=body, headers=JSON)) for body in refusals] == list(refusals.values())
    in_chunks = (b" " * 2**16 for _ in range(17))
    assert code(api.patch("/profile", content=in_chunks, headers=JSON)) == (413, "http.too_large")
    assert api.patch("/profile", content=iter([b'{"name":', b' "Ann"}']), headers=JSON).is_success


def test_an_address_that_could_do_harm_is_refused(api):
    assert code(api.get("/account/tokens?cursor=%00")) == code(api.get("/a%00b")) == (422, "input.unstorable")
    assert api.delete(f"/destinations/{10**30}").is_client_error
    assert api.delete(f"/destinations/{'9' * 5000}").is_client_error


def test_one_callers_flood_stops_nobody_else(serve, new_keeper, ann, bob):
    server = serve(new_keeper(requests_per_minute=1))
    for caller in (server.client(ann), server.stranger()):
        assert caller.get("/session").status_code != 429
        refused = caller.get("/session")
        assert code(refused) == (429, "http.too_fast")
        assert 0 < int(refused.headers["retry-after"]) <= 60
    assert server.client(bob).get("/session").is_success
    assert server.stranger().get(f"{server.url}/healthz").is_success


def test_without_its_database_the_server_is_alive_but_not_ready(serve, new_keeper, new_database_url, database_url):
    server = serve(new_keeper(database_url=(url := new_database_url())))
    api, name = server.client("ann"), psycopg.conninfo.conninfo_to_dict(url)["dbname"]
    with psycopg.connect(database_url, autocommit=True) as other:
        other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        other.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])
        assert code(api.get("/session")) == code(api.get(f"{server.url}/readyz")) == (503, "http.unavailable")
        assert [api.get(server.url + path).status_code for path in ("/healthz", "/", "/sw.js")] == [200] * 3
        other.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert api.get("/session").is_success


def test_a_bug_gives_a_500_that_tells_nothing_of_it(server, api, caplog):
    server.app.get("/api/v1/bug")(lambda: {}["the secret"])
    failed = api.get("/bug")
    assert code(failed) == (500, "http.failed")
    assert "the secret" not in failed.text
    assert "the secret" in caplog.text


def test_metrics_are_for_administrators_and_name_nobody(server, api, ann):
    api.delete("/destinations/424242", params={"q": "private"})
    api.get("/private")
    url = f"{server.url}/metrics"
    assert (server.stranger().get(url).status_code, api.get(url).status_code) == (401, 403)
    shown = server.client("owner").get(url).text
    assert 'requests_total{method="DELETE",route="/api/v1/destinations/{id}",status="404"} 1.0' in shown
    assert "daykeeper_job_delay_seconds" in shown
    assert [each for each in ("424242", "private", ann.id) if each in shown] == []


@pytest.fixture
def streaming(keeper, monkeypatch):
    async def endless(_: Visitor):
        async def events():
            yield "data: hello\n\n"
            await asyncio.Event().wait()

        return StreamingResponse(events(), media_type="text/event-stream")

    monkeypatch.setattr(streams, "RECHECK_SECONDS", 0.05)
    with Served(keeper) as server:
        server.app.get("/api/v1/endless")(endless)
        yield server


@pytest.mark.parametrize("ending", ["sign out", "stop"])
def test_an_event_stream_ends_in_good_order(streaming, ann, ending):
    browser = streaming.browser(ann)
    with browser.stream("GET", "/endless") as response:
        lines = response.iter_lines()
        assert next(lines) == "data: hello"
        browser.delete("/session") if ending == "sign out" else streaming.stop()
        assert list(lines) == [""]  # One that was cut off would raise.


def test_a_body_is_counted_before_it_is_parsed(api):
    unfinished = b'{"files": [' + b"{}," * 60_000
    refused = api.post("/chat/messages", content=unfinished, headers={"Content-Type": "application/json"})
    assert code(refused) == (413, "http.too_many_values")
    assert api.post("/chat/messages", json={"text": "," * 60_000}).status_code == 200
