import re

from daykeeper.tests.app.dev_server import ROOT


def test_the_manuals_example_runs(server, api, monkeypatch):
    variables = {"URL": server.url, "TOKEN": api.headers["Authorization"].removeprefix("Bearer "), "no_proxy": "*"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL)
    assert "assert" in example
    exec(example, {})
