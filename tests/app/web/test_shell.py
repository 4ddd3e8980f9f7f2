"""The frame around the pages, the way components are drawn, and the installed app."""

import shutil

import httpx
import pytest
from playwright.sync_api import expect

from daykeeper.app.web import shell
from daykeeper.app.web.assets import FOLDER, read_assets
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.browsing import look

one_size = pytest.mark.parametrize("screen", ["desktop"])


def with_kit(page, script):
    """Runs the body of an async function that has `kit`, `mount` and the files' `root`."""
    expect(page.get_by_role("heading", level=1)).to_be_attached()
    root = f"/static/{read_assets().version}"
    imports = "const kit = await import(`${root}/kit.js`), { mount } = await import(`${root}/core/dom.js`);"
    return page.evaluate(f"async (root) => {{ {imports} {script} }}", root)


def test_every_page_is_reached_by_keyboard_and_the_back_button_returns(visit, ann, screen):
    page = visit(ann, "/chat/one")
    if screen == "phone":
        page.get_by_role("button", name="More").press("Enter")
        look(page, "shell-more")
    expect(page.get_by_role("link", name="Admin")).to_have_count(0)
    page.get_by_role("link", name="Settings").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Settings")
    expect(page.get_by_role("main")).to_be_focused()
    page.go_back()
    expect(page.get_by_role("link", name="Chat")).to_have_attribute("aria-current", "page")


@one_size
def test_an_update_keeps_focus_typed_text_and_scroll_even_when_rows_move(visit, ann):
    page = visit(ann, "/settings")
    script = """
        const { h, store, useStore } = kit;
        window.names = store(["a", "b", "c"]);
        const row = (name) => h("input", { key: name, "aria-label": name, value: "old", style: { height: "5rem" } });
        const Rows = () => h("div.rows", { style: { height: "6rem", overflow: "auto" } }, useStore(names).map(row));
        mount(h(Rows), document.body.appendChild(document.createElement("div")));
    """
    with_kit(page, script)
    field, rows = page.get_by_label("b", exact=True), page.locator(".rows")
    field.fill("typed")
    rows.evaluate("(rows) => { rows.style.overflowAnchor = 'none'; rows.scrollTop = 50; }")
    for order in ("bca", "dcab", "cbe"):
        page.evaluate("(order) => names.set([...order])", order)
        assert rows.evaluate("(rows) => [...rows.children].map((each) => each.ariaLabel).join('')") == order
        expect(field).to_be_focused()
        assert (field.input_value(), rows.evaluate("(rows) => rows.scrollTop")) == ("typed", 50)


@one_size
def test_money_and_days_follow_the_profile_and_not_the_device(visit, bob):
    page = visit(bob, "/settings", timezone_id="Asia/Tokyo")
    script = """
        const { format } = kit;
        return [format.today(), format.dateTime("2027-06-10T01:30:00Z"), format.day("2027-06-07"),
                format.date("2026-12-31"), format.money("90071992547409.93"), format.money("1200", "JPY"),
                format.money("5", "CAD")];
    """
    shown = [each.replace("\u202f", " ") for each in with_kit(page, script)]
    assert shown[:4] == ["2027-06-08", "Tomorrow, 21:30", "Yesterday", "Dec 31, 2026"]
    assert shown[4:] == ["$90,071,992,547,409.93", "¥1,200", "CA$5.00"]


@one_size
def test_a_write_whose_answer_is_lost_is_sent_again_with_its_key(visit, browsers, ann):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    browsers.allow("net::ERR_FAILED")
    page = visit(ann, "/settings")
    page.route("**/ledger/entries", lose_the_answer, times=1)
    assert "28.00" in with_kit(page, 'return (await kit.api.post("/ledger/entries", { amount: "28" })).receipt;')
    assert ann.amounts() == ["28.00"]


@one_size
def test_the_installed_app_keeps_no_data_shows_an_upgrade_at_once_and_opens_offline(
    visit, browsers, server, ann, tmp_path, monkeypatch
):
    def cached():
        every = "async (name) => (await (await caches.open(name)).keys()).map((each) => new URL(each.url).pathname)"
        return {path for name in page.evaluate("caches.keys()") for path in page.evaluate(every, name)}

    ann.say("lunch 28")
    page = visit(ann, "/chat", server=server, service_workers="allow")
    page.evaluate("navigator.serviceWorker.ready")
    page.reload()
    expect(page.locator(".receipt")).to_be_visible()
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    assert {path for path in cached() if not path.startswith("/static/")} == {"/"}

    words = shutil.copytree(FOLDER, tmp_path / "static") / "words/en/shell.json"
    words.write_text(words.read_text(encoding="utf-8").replace('"Chat"', '"Talk"'), encoding="utf-8")
    upgraded = read_assets(tmp_path / "static")
    monkeypatch.setattr(shell, "read_assets", lambda: upgraded)
    page.reload()
    expect(page.get_by_role("link", name="Talk")).to_be_visible()
    page.evaluate("navigator.serviceWorker.ready.then((registration) => void registration.update())")
    eventually(lambda: page.evaluate("caches.keys()") == [f"daykeeper-{upgraded.version}"])

    browsers.allow("net::ERR_")
    server.stop()
    page.reload()
    expect(page.get_by_text("Daykeeper cannot be reached")).to_be_visible()
    look(page, "shell-unreached")


def test_files_are_kept_for_good_only_under_their_version(server):
    def get(path):
        return httpx.get(server.url + path, trust_env=False)

    assert "immutable" in get(f"/static/{get('/static/version').text}/main.js").headers["cache-control"]
    assert {get(path).headers["cache-control"] for path in ("/", "/chat/a/b", "/sw.js")} == {"no-cache"}
    assert get("/static/0123456789ab/main.js").status_code == 404
    assert {get(each["src"]).headers["content-type"] for each in get("/manifest.webmanifest").json()["icons"]} == {
        "image/png"
    }


@one_size
def test_a_mistyped_address_leads_a_browser_home_and_gives_a_program_the_error(visit, browsers, server, ann):
    browsers.allow("status of 404")
    page = visit(ann, "/legder", server=server)
    page.get_by_role("main").get_by_role("link").click()
    expect(page.get_by_text("A free day")).to_be_visible()

    assert page.request.get("/legder", headers={"Accept": "text/html"}).status == 404
    for path, accept in (("/legder", "*/*"), ("/api/v1/legder", "text/html")):
        assert page.request.get(path, headers={"Accept": accept}).json()["error"]["code"] == "http.not_found"


@one_size
def test_a_page_first_opened_offline_loads_when_the_connection_is_back(visit, browsers, ann):
    browsers.allow("net::ERR_")
    ann.say("remember that I am allergic to peanuts")
    page = visit(ann, "/today")
    expect(page.get_by_text("A free day")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("link", name="Memory").click()
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("allergic to peanuts")).to_be_visible()
