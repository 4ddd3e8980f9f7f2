"""`daykeeper serve` and the commands that let people in, as real processes."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from daykeeper.tests.app.platform.dev_server import eventually

pytestmark = pytest.mark.processes

DAYKEEPER = [sys.executable, "-m", "daykeeper"]
PASSWORD = "tea lantern river"


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"DAYKEEPER_HOME": str(tmp_path), "DAYKEEPER_LANGUAGE": "en", "DAYKEEPER_TIMEZONE": "UTC"}


def run(environment, *arguments, typed=""):
    return subprocess.run([*DAYKEEPER, *arguments], env=environment, input=typed, capture_output=True, text=True)


@contextmanager
def serving(environment, *options):
    """The process, and what it said as it started."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*DAYKEEPER, "serve", "--port", "0", *options], env=environment, **pipes) as process:
        try:
            said = []
            while not said or "Ctrl-C" not in said[-1]:
                said.append(process.stdout.readline())
                assert said[-1], said
            yield process, [line.strip() for line in said]
        finally:
            process.terminate()


def client(url, **headers):
    return httpx.Client(
        base_url=f"{url}/api/v1", headers={"X-Requested-With": "1"} | headers, trust_env=False, timeout=120
    )


def test_from_the_printed_link_to_a_clean_stop(environment, tmp_path):
    with serving(environment) as (process, said):
        url, _, secret = next(line for line in said if "#" in line).partition("/sign-in/link#")
        with client(url) as browser:
            assert browser.post("/sign-in/link", json={"secret": secret}).json()["role"] == "admin"
            reminder = {"text": "stretch", "when": "in 1 second"}
            browser.post("/reminders", json=reminder).raise_for_status()
            eventually(lambda: browser.get("/account/export").json()["notifications"])

            with browser.stream("GET", "/events") as events:
                assert events.is_success
                process.send_signal(signal.SIGINT)
                events.read()
        assert (process.wait(120), process.stdout.read()) == (0, "")
    assert not (tmp_path / "postgres/data/postmaster.pid").exists()


def test_the_terminal_lets_people_in(environment):
    environment["DAYKEEPER_PUBLIC_URL"] = "https://day.example.com"
    with serving(environment) as (_, said):
        assert [line for line in said if line.startswith("https://day.example.com/sign-in/link#")]
        with client(next(word for word in said[0].split() if word.startswith("http://"))) as browser:
            invitation = run(environment, "invite").stdout.strip()
            joining = {"secret": invitation.partition("#")[2], "username": "kim", "password": "a forgotten one"}
            browser.post("/invitation/accept", json=joining).raise_for_status()

            assert run(environment, "password", "--user", "kim", typed=f"{PASSWORD}\n").returncode == 0
            assert browser.get("/session").status_code == 401
            browser.post("/sign-in/password", json={"username": "kim", "password": PASSWORD}).raise_for_status()

            link, token = (run(environment, *words).stdout.strip() for words in (["link"], ["token", "a script"]))
            assert browser.get("/session", headers={"Authorization": f"Bearer {token}"}).json()["id"] == "owner"
            browser.post("/sign-in/link", json={"secret": link.partition("#")[2]}).raise_for_status()
            browser.put("/account/password", json={"new": PASSWORD}).raise_for_status()

        scanned = run(environment, "link", "--user", "kin")
        assert (scanned.returncode, scanned.stdout, "no user named" in scanned.stderr) == (1, "", True)
        with serving(environment) as (_, again):
            assert not [line for line in again if "#" in line]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_demo_has_three_months_of_data_touches_none_of_the_users_and_leaves_nothing(
    environment, tmp_path, language
):
    (temporary := tmp_path / "temporary").mkdir()
    environment |= {
        "TMPDIR": str(temporary),
        "DAYKEEPER_LANGUAGE": language,
        "DAYKEEPER_PUBLIC_URL": "https://day.example.com",
    }
    environment["DAYKEEPER_DATABASE_URL"] = f"postgresql:///real?host={tmp_path}"
    with serving(environment, "--demo") as (process, said):
        url, _, secret = next(line for line in said if "#" in line).partition("/sign-in/link#")
        assert url.startswith("http://localhost:")
        with client(url) as browser:
            browser.post("/sign-in/link", json={"secret": secret}).raise_for_status()
            data = browser.get("/account/export").json()
            assert len({entry["date"][:7] for entry in data["ledger"] if entry["kind"] == "income"}) >= 3
            assert len(data["ledger"]) > 100
            assert {memory["status"] for memory in data["memories"]} == {"current", "replaced"}
            assert (len(data["reminders"]) >= 5, data["notifications"]) == (True, [])
            assert browser.get("/pending").json()["items"] == []
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    assert list(tmp_path.rglob("*")) == [temporary]


def test_a_demo_is_never_put_in_a_named_home(environment, tmp_path):
    refused = run(environment, "--home", str(tmp_path), "serve", "--demo")
    assert (refused.returncode, "throwaway" in refused.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_busy_port_is_named_before_anything_is_started(environment, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run(environment, "serve", "--port", port := str(taken.getsockname()[1]))
    assert (busy.returncode, busy.stderr.startswith(f"Port {port} on 127.0.0.1 is in use")) == (1, True)
    assert not (tmp_path / "postgres").exists()
