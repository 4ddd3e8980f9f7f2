"""The WeChat mini-program: the server's side against a stand-in for WeChat, and the pages in WeChat's simulator."""

import json
import logging
import os
import re
import shutil
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from daykeeper.adapters.channels.channel import Refused
from daykeeper.domain.conversation.channels import codes
from daykeeper.domain.people.access.credentials import MAX_BINDING_TOKENS, Credentials
from daykeeper.tests.app.channels.platforms.mini_program import SECRET, MiniProgramPlatform
from daykeeper.tests.app.web.chatting import GUESSED
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.manual import ROOT
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.programs import program

NODE_TESTS = Path(__file__).parent / "mini_program"


@pytest.fixture
def wechat():
    with MiniProgramPlatform() as platform:
        yield platform


@pytest.fixture
def keeper(new_keeper, wechat, own_database_url):
    return new_keeper(database_url=own_database_url, **wechat.settings)


@pytest.fixture
def server(keeper):
    with Served(keeper) as served:
        yield served


@pytest.fixture
def sign_in(server, wechat):
    def post(openid, code=None):
        body = {"login_code": wechat.login(openid), "binding_code": code}
        return server.stranger().post("/sign-in/mini-program", json=body)

    return post


def code_for(person):
    with person.keeper.unit(person.id) as unit:
        return codes.new_code(unit)


def phone(server, signed_in):
    return server.stranger(Authorization=f"Bearer {signed_in.json()['token']}")


def refusal(answer):
    return answer.status_code, answer.json()["error"]["code"]


def test_a_code_binds_once_and_unbinding_ends_every_token(server, sign_in, ann, bob):
    assert refusal(sign_in("ann")) == (403, "mini_program.unbound")
    code = code_for(ann)
    first = phone(server, sign_in("ann", code.lower()))
    assert refusal(sign_in("eve", code)) == (403, "channel.wrong_code")
    second = phone(server, again := sign_in("ann", code_for(bob)))
    assert [each.get("/session").json()["id"] for each in (first, second)] == [ann.id, ann.id]
    assert refusal(first.post("/channels/codes")) == (403, "http.sessions_only")
    assert refusal(server.client(ann).post("/mini-program/grants")) == (403, "mini_program.only")
    with ann.disabled():
        assert refusal(sign_in("ann")) == (401, "user.disabled")

    for _ in range(MAX_BINDING_TOKENS):
        latest = phone(server, sign_in("ann"))
    with server.site.credentials() as stored:
        assert len(stored.of(ann.id, "binding")) == MAX_BINDING_TOKENS
    assert server.browser(ann).get("/channels").json()["channels"] == ["mini_program"]
    server.browser(ann).delete(f"/channels/bindings/{again.json()['binding']}").raise_for_status()
    assert [each.get("/session").status_code for each in (first, second, latest)] == [401] * 3
    assert refusal(sign_in("ann")) == (403, "mini_program.unbound")


def test_a_sign_in_that_fails_says_why_and_logs_no_secret(server, wechat, sign_in, ann, clock, caplog):
    caplog.set_level(logging.INFO)
    made_up = server.stranger().post("/sign-in/mini-program", json={"login_code": "made-up"})
    assert refusal(made_up) == (401, "mini_program.bad_login")
    assert {sign_in("ann", "22222-33333").status_code for _ in range(codes.MOST_GUESSES)} == {403}
    assert refusal(sign_in("ann", code_for(ann))) == (429, "channel.too_many_guesses")

    clock.advance(minutes=16)
    code, wechat.down = code_for(ann), True
    assert refusal(sign_in("ann", code)) == (503, "mini_program.unchecked")
    wechat.down = False
    assert sign_in("ann", code).json()["user"] == ann.id
    assert SECRET not in caplog.text


def test_each_grant_brings_one_reminder(server, keeper, wechat, sign_in, ann, clock):
    api = phone(server, sign_in("ann", code_for(ann)))
    api.post("/chat/messages", json={"text": "remind me at 11am to pay the rent"}).raise_for_status()
    for hour, text in ((12, "🎂 order the birthday cake for the party on Saturday"), (13, "stretch")):
        api.post("/reminders", json={"text": text, "when": f"2027-06-09T{hour}:00"}).raise_for_status()
    ann.say("remind me at 10:30am to water the plants")  # Set elsewhere, so it takes no grant.
    wechat.grants["ann"] = 2
    for _ in range(3):  # One more than WeChat knows of.
        counted = api.post("/mini-program/grants").json()
    assert (counted["left"], counted["needed"]) == (3, 3)

    left = []
    for _ in range(3):
        clock.advance(hours=1)
        keeper.deliver_due()
        left.append(api.get("/mini-program/grants").json()["left"])
    assert left == [2, 1, 0]
    assert wechat.sent == [
        ("ann", "pay the rent", "2027年6月9日 11:00", "Daykeeper"),
        ("ann", "order the birthday c", "2027年6月9日 12:00", "ake for the party o…"),
    ]

    wechat.grants["ann"] = 1
    clock.advance(hours=1)
    keeper.deliver_due()
    assert (len(wechat.sent), len(ann.notifications())) == (2, 4)
    assert "no WeChat notification was left" in ann.call("delivery_list").text


def test_the_check_names_a_template_that_cannot_hold_a_reminder(keeper, wechat):
    wechat.fields = ("thing1", "amount2")
    with pytest.raises(Refused, match="thing1, amount2"):
        keeper.mini_program.check()


@pytest.mark.installs
def test_the_pages_in_the_simulator(keeper, wechat, clock, launch, printed, tmp_path):
    clock.now = datetime.now(UTC)  # The server has the real one, by which the codes expire.
    serving = launch("serve", "--port", "0", **wechat.settings)
    shutil.copy(NODE_TESTS / "package.json", tmp_path)
    install = [program("npm"), "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"]
    subprocess.run(install, cwd=tmp_path, check=True)
    (tmp_path / "receipt.png").write_bytes(printed("Corner Cafe", "Soup\t8.00", "Tax\t0.64", "Total\t8.64"))
    (tmp_path / "账单.csv").write_text("日期,金额,备注\n2024-03-14,-18.00,地铁\n2024-03-15,-42.00,超市\n", "gbk")

    people = {}
    for name in ("ann", "mei"):
        person = Person.new(keeper, timezone=SHANGHAI, currency="CNY")
        with keeper.database.transaction() as connection:
            _, token = Credentials(connection, keeper.clock()).make_token(person.id, "elsewhere")
        people[name] = {"token": token, "code": code_for(person)}
    url = next(found[0] for line in serving.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
    variables = {
        "NODE_PATH": str(tmp_path / "node_modules"),
        "PROGRAM": str((ROOT / "examples/wechat-mini-program").resolve()),
        "FOLDER": str(tmp_path),
        "SERVER": url,
        "GUESSED": GUESSED["en"],
        "WECHAT": wechat.url,
        "PEOPLE": json.dumps(people),
    }
    subprocess.run([program("node"), NODE_TESTS / "pages.test.js"], env=os.environ | variables, check=True, timeout=300)
    assert wechat.grants["openid-mei"] == 1
