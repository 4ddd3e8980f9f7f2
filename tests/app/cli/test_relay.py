"""`daykeeper say` beside a running server."""

import json
import os
import signal
import subprocess

import pytest

from daykeeper.tests.app.cli.test_serve import DAYKEEPER, run, serving
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.scripted_model import ScriptedModel, calls, says, stalls
from daykeeper.tests.support.scripted_router import split

pytestmark = pytest.mark.processes


@pytest.fixture(scope="module")
def scripted():
    with ScriptedModel() as model:
        yield model


def environments(home, model):
    """The command's, and the server's. Only the server has a model, which tells who answered."""
    own = os.environ | {"DAYKEEPER_HOME": str(home), "DAYKEEPER_LANGUAGE": "en", "DAYKEEPER_CURRENCY": "USD"}
    return own, own | {"OPENAI_BASE_URL": model.url, "DAYKEEPER_MODEL": "scripted"}


@pytest.fixture(scope="module")
def beside(tmp_path_factory, scripted):
    own, servers = environments(tmp_path_factory.mktemp("home") / ("a long name " * 10), scripted)
    with serving(servers):
        yield own


def test_the_server_answers_and_the_command_loads_no_graph(beside):
    said = run(beside | {"PYTHONPROFILEIMPORTTIME": "1"}, "say", "lunch 12.50", "--user", "ann", "--id", "m1")
    assert (said.returncode, said.stdout[:25]) == (0, "Recorded #1  lunch $12.50")
    assert "typer" in said.stderr
    assert "langgraph" not in said.stderr
    assert "sqlalchemy" not in said.stderr

    again = run(beside, "say", "-", "--user", "ann", "--id", "m1", "--json", typed="lunch 12.50\n")
    assert json.loads(again.stdout)["reply"] == said.stdout.strip()


def test_a_setting_that_differs_is_not_overruled(beside):
    said = run(beside | {"DAYKEEPER_CURRENCY": "EUR"}, "say", "lunch 9", "--user", "bob")
    assert "€9.00" in said.stdout


def test_ctrl_c_stops_the_turn_in_the_server(beside, scripted):
    scripted.script(stalls())
    command = [*DAYKEEPER, "say", "write me a poem about fog", "--user", "cy"]
    with subprocess.Popen(command, env=beside, stdout=subprocess.PIPE, text=True) as process:
        eventually(lambda: scripted.requests)
        process.send_signal(signal.SIGINT)
        assert "Stopped" in process.stdout.read()
    assert process.returncode == 130
    assert run(beside, "say", "tea 3", "--user", "cy").stdout.startswith("Recorded #1")


def test_if_the_server_dies_in_the_turn_the_command_finishes_it(tmp_path, model):
    own, servers = environments(tmp_path, model)
    servers["DAYKEEPER_LOCAL_READER"] = "false"
    parts = split(("ledger", "change", "tea 3"), ("conversation", "talk", "a poem about it", True))
    model.script(parts, calls("ledger_insert", amount="3", note="tea"), stalls(), says("Steam rises."))
    with serving(servers) as (server, _):
        command = [*DAYKEEPER, "say", "tea 3, then write me a poem about it"]
        with subprocess.Popen(command, env=servers, stdout=subprocess.PIPE, text=True) as process:
            eventually(lambda: len(model.requests) == 3)
            server.kill()
            said = process.stdout.read()
    assert "Recorded #1  tea $3.00" in said
    assert "Steam rises." in said
    assert len(json.loads(run(own, "export").stdout)["ledger"]) == 1
    assert run(own, "say", "tea 4").stdout.startswith("Recorded #2")
    assert not list((tmp_path / "sockets").iterdir())
