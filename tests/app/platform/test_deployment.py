"""What a deployment is built from, where it keeps its data, and whom it admits."""

import re
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from daykeeper import Daykeeper
from daykeeper.app.web.site import Site
from daykeeper.tests.app.platform.dev_server import LANGGRAPH, ROOT, copy_project, offline_environment

pytestmark = pytest.mark.platform

DEV = {"LANGSMITH_LANGGRAPH_API_VARIANT": "local_dev", "LANGGRAPH_API_URL": "http://127.0.0.1:2024"}
TOKEN = "k" * 24


@pytest.fixture(scope="module")
def platform():
    """Importing the package is what starts a server, so it needs a server's variables."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in DEV.items():
            patch.setenv(name, value)
        return import_module("daykeeper.app.platform")


def request(peer="127.0.0.1", **headers):
    pairs = [(name.encode(), value.encode()) for name, value in ({"host": "localhost:2024"} | headers).items()]
    return {"type": "http", "scheme": "http", "client": (peer, 50000), "headers": pairs}


def callers(platform, tokens, environment, new_keeper=Daykeeper):
    return platform.Callers(Site(new_keeper(tokens=tokens)), platform.Hosting.of(environment))


def test_the_langgraph_cli_accepts_the_project_and_writes_its_dockerfile(tmp_path):
    copy_project(tmp_path)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for command in (["validate"], ["dockerfile", "Dockerfile.langgraph"]):
        done = subprocess.run([*LANGGRAPH, *command], cwd=tmp_path, env=offline_environment(), capture_output=True)
        assert done.returncode == 0, done
        assert b"warning" not in (done.stdout + done.stderr).lower()

    dockerfile = (tmp_path / "Dockerfile.langgraph").read_text()
    assert f"ADD . /deps/{tmp_path.name}\n" in dockerfile
    assert "-e .)" in dockerfile
    assert "-r pyproject.toml --all-extras\n" in dockerfile
    for region in ("", "eu.", "apac.", "aws."):
        assert f'"https://{region}smith.langchain.com"' in dockerfile
    assert f'"/deps/{tmp_path.name}/app/platform/entry.py:graph"' in dockerfile
    for name in (":auth", ":app", ".checkpointer"):
        assert f'"daykeeper.app.platform{name}"' in dockerfile
    assert {".env", ".venv"} <= set((ROOT / ".dockerignore").read_text().splitlines())


def test_the_manual_deploys_a_type_that_stays_up_and_that_the_cli_knows():
    commands = re.findall(r"uv run langgraph deploy(.*)", (ROOT / "docs/reference/deployment.md").read_text())
    assert commands == [" --deployment-type dedicated"]
    shown = subprocess.run([*LANGGRAPH, "deploy", "--help"], env=offline_environment(), capture_output=True, text=True)
    assert re.search(r"--deployment-type\s+\[[^]]*dedicated", shown.stdout)


def test_a_deployment_with_no_database_does_not_start(tmp_path):
    environment = offline_environment(DAYKEEPER_HOME=str(tmp_path / "home"))
    done = subprocess.run([sys.executable, "-c", "import daykeeper.app.platform"], env=environment, capture_output=True)
    assert done.returncode == 1
    assert b"Set DAYKEEPER_DATABASE_URL" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["DATABASE_URI", "POSTGRES_URI"])
def test_a_deployment_uses_the_platforms_postgres(platform, database_url, name):
    with platform.Hosting.of({name: database_url}).keeper() as keeper:
        assert not keeper.database.describe().private


def test_our_own_database_url_comes_first(platform, database_url, monkeypatch):
    monkeypatch.setenv("DAYKEEPER_DATABASE_URL", database_url)
    keeper = platform.Hosting.of({"DATABASE_URI": "postgresql:///unused"}).keeper()
    assert keeper.settings.database_url.get_secret_value() == database_url


def test_a_run_that_no_one_authenticated_is_refused(platform):
    with pytest.raises(PermissionError, match="did not authenticate"):
        platform.graph.invoke({"messages": []}, {"configurable": {"thread_id": "t"}}, context={"user_id": "ann"})


def test_a_deployment_with_no_tokens_admits_nobody_and_says_why(platform):
    with pytest.raises(PermissionError, match=r"admits nobody\. Set DAYKEEPER_TOKENS"):
        callers(platform, {}, {"LANGGRAPH_API_URL": DEV["LANGGRAPH_API_URL"]}).identify(request())


def test_a_deployment_admits_the_bearer_of_a_token(platform, new_keeper):
    known = callers(platform, {"ann": TOKEN, "bob": TOKEN + "2"}, {}, new_keeper)
    assert known.identify(request(authorization=f"bearer {TOKEN}")) == "ann"
    with pytest.raises(PermissionError):
        known.identify(request(authorization="Bearer 口令"))


def test_with_no_tokens_only_this_machine_is_admitted_and_as_studio(platform, new_keeper):
    local = callers(platform, {}, DEV, new_keeper)
    assert local.identify(request()) == "studio"
    assert local.identify(request("::1", host="[::1]:2024", origin="http://[::1]:2024")) == "studio"
    for foreign in (request("192.0.2.7"), request(host="[broken"), request() | {"client": None}):
        with pytest.raises(PermissionError):
            local.identify(foreign)


@pytest.mark.parametrize("url", ["http://0.0.0.0:2024", "https://tunnel.example"])
def test_a_dev_server_that_others_can_reach_needs_tokens(platform, url):
    with pytest.raises(PermissionError, match="--host or --tunnel"):
        callers(platform, {}, DEV | {"LANGGRAPH_API_URL": url}).identify(request())


@pytest.mark.parametrize(
    ("tokens", "complaint"),
    [
        ({"ann": "hunter2"}, "at least 24"),
        ({"ann": f"{TOKEN} {TOKEN}"}, "no space"),
        ({TOKEN: "ann"}, "at least 24"),
        ({"ann": TOKEN, "bob": TOKEN}, "'ann' and 'bob' share"),
        ({"": TOKEN}, "user id"),
    ],
)
def test_unfit_tokens_are_refused_without_being_shown(platform, tokens, complaint):
    with pytest.raises((RuntimeError, ValueError), match=complaint) as raised:
        callers(platform, tokens, {})
    assert TOKEN not in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("variable", ["DAYKEEPER_TOKENS", "DAYKEEPER_SQL_SOURCES"])
@pytest.mark.parametrize("value", [TOKEN, f'["{TOKEN}"]'])
def test_a_setting_that_is_no_json_object_is_named_without_being_shown(platform, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(RuntimeError, match=f"{variable} is wrong") as raised:
        platform.Hosting.of(DEV).keeper()
    assert TOKEN not in str(raised.value)
