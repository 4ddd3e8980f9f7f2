import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

import daykeeper
from daykeeper.tests.support.scripted_model import calls

EXAMPLE = Path(daykeeper.__file__).parent / "examples" / "unit-converter"


@pytest.mark.installs
def test_installing_the_example_package_adds_its_tool(with_model, model, tmp_path, monkeypatch):
    assert with_model().call("convert_units").code == "call.unknown"

    source = shutil.copytree(EXAMPLE, tmp_path / "source")  # A build leaves folders behind.
    install = [find_uv_bin(), "pip", "install", "--quiet", "--python", sys.executable, "--target", tmp_path / "site"]
    subprocess.run([*install, source], check=True)
    monkeypatch.syspath_prepend(tmp_path / "site")

    model.script(calls("route", tasks=[{"domain": "conversation", "goal": "show"}]))
    model.script(calls("more_tools", names=["convert_units"]), calls("convert_units", quantity=3, unit="jin", to="lb"))
    assert with_model(local_reader=False).say("三斤是多少磅") == "3 jin = 3.307 lb"
    assert "Convert a weight" in str(model.requests[-1]["tools"])
