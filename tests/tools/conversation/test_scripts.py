import pytest

from daykeeper.adapters import sandbox
from daykeeper.tests.support.loopback import Loopback
from daykeeper.tests.support.scripted_model import calls, says


def test_a_model_loads_the_tool_by_name_mends_its_script_and_answers(eve, model):
    code = "for year in (1, 2):\n    print(year, round(1000 * 1.05**year, 2))"
    model.script(calls("route", tasks=[{"domain": "conversation", "goal": "talk"}]))
    model.script(calls("more_tools", names=["run_python"]), calls("run_python", code="print(rate)"))
    model.script(calls("run_python", code=code), says("1,102.50."))
    assert eve.say("1000 at 5% for two years?") == "1,102.50.\nWorked out with a script."
    before, after = ({each["function"]["name"] for each in request["tools"]} for request in model.requests[1:3])
    assert after - before == {"run_python"}
    assert "NameError" in model.requests[-2]["messages"][-1]["content"]
    assert r"1 1050.0\n2 1102.5" in model.requests[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("名 = '和'; (名, sum(range(101)))  # a comment", "('和', 5050)"),
        ("import json, math, re\njson.dumps([math.floor(2.5), re.findall('b', 'abc')])", '[2, ["b"]]'),
        ("import datetime\nprint(datetime.datetime.now())", "2027-06-09 10:00:00"),
        ("print('a\\x1b')", "a"),
    ],
)
def test_what_a_script_prints_or_ends_with_is_its_result(ann, code, output):
    assert ann.do("run_python", code=code) == {"output": output}


def test_a_script_reaches_no_file_variable_or_server(ann, tmp_path, monkeypatch):
    monkeypatch.setenv("A_KEY", "hush")
    (secret := tmp_path / "secret").write_text("hush")
    with Loopback() as server:
        server.down = True
        for code in (
            f"open({str(secret)!r}).read()",
            f"from pathlib import Path\nPath({str(secret)!r}).write_text('x')",
            "import os\nos.environ['A_KEY']",
            f"import socket\nsocket.create_connection(('127.0.0.1', {server.server_port}))",
        ):
            outcome = ann.call("run_python", code=code)
            assert (outcome.code, "hush" in outcome.text) == ("script.failed", False)
    assert (secret.read_text(), server.dropped) == ("hush", 0)


@pytest.mark.parametrize("code", ["while True: pass", "x = 'a' * 10**9", "while True: print('a' * 100)"])
def test_a_script_is_held_to_its_limits(ann, monkeypatch, code):
    monkeypatch.setattr(sandbox, "SECONDS", 1)
    assert ann.call("run_python", code=code).code == "script.over_limit"
