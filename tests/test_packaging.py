"""What a user installs: it is whole, declares what it imports, and works away from the checkout."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from zipfile import ZipFile

import pytest
from uv import find_uv_bin

import daykeeper

ROOT = Path(daykeeper.__file__).parent
UNPACKAGED = {"benchmarks", "docs", "examples", "tests", "training"}

PROGRAM = """
import json
from datetime import UTC, datetime, timedelta
from importlib.util import find_spec

import daykeeper

now = datetime.now(UTC)
with daykeeper.Daykeeper(clock=lambda: now) as keeper:
    for text in ("打车35", "10分钟后提醒我交房租"):
        message = {"messages": [{"role": "user", "content": text}]}
        keeper.graph.invoke(message, {"configurable": {"thread_id": "main"}}, context={"user_id": "ann"})
    now += timedelta(minutes=11)
    keeper.deliver_due()
    optional = list(filter(find_spec, ["langgraph_api", "onnxruntime"]))
    print(json.dumps({"from": daykeeper.__file__, "optional": optional, **keeper.export("ann")}))
"""


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL"))}
    done = subprocess.run(command, cwd=cwd, env=environment | variables, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def names(requirements):
    return {re.match(r"[\w.-]+", each)[0].lower().replace("_", "-") for each in requirements}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working files, committed to a repository of their own, since a build leaves folders behind."""
    folder = tmp_path_factory.mktemp("repository")
    # The checkout is only the work tree here, so it need not be a repository itself.
    git = ["git", f"--git-dir={folder}/.git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run("git", "init", cwd=folder)
    run(*git, f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Everything", cwd=folder)
    run(*git, "restore", ".", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def sources(repository):
    """Every file in a packaged folder, the top level's modules, and the guide, which the web app shows."""
    paths = list(map(Path, run("git", "ls-files", "-z", cwd=repository).strip("\0").split("\0")))
    kept = (path for path in paths if path.parts[0] not in UNPACKAGED and not path.parts[0].startswith("."))
    guide = [path for path in paths if path.is_relative_to("docs/guide")]
    return [path for path in kept if len(path.parts) > 1 or path.suffix == ".py"] + guide


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built by way of the source archive, so that is checked too."""
    folder = tmp_path_factory.mktemp("dist")
    run(find_uv_bin(), "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


@pytest.mark.installs
def test_the_wheel_holds_every_source_and_data_file_and_no_other(wheel, sources):
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == {f"daykeeper/{path.as_posix()}" for path in sources}


@pytest.mark.installs
def test_whatever_the_source_imports_is_a_declared_dependency(repository, sources):
    modules = set()
    for path in (path for path in sources if path.suffix == ".py"):
        for node in ast.walk(ast.parse((repository / path).read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])

    project = tomllib.loads((repository / "pyproject.toml").read_text())["project"]
    extras = [each for extra in project.get("optional-dependencies", {}).values() for each in extra]
    declared, providers = names(["daykeeper", *project["dependencies"], *extras]), packages_distributions()
    assert {
        each for each in modules - sys.stdlib_module_names if not declared & names(providers.get(each, []))
    } == set()


def test_the_list_of_packages_names_every_source_folder():
    """With one too many, no command of the README can build the project."""
    tops = (each for each in ROOT.iterdir() if (each / "__init__.py").exists() and each.name not in UNPACKAGED)
    folders = {path.parent.relative_to(ROOT).parts for top in tops for path in top.rglob("*.py")}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("daykeeper", *parts)) for parts in {(), *folders}}


def test_every_dependency_has_a_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    pins = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+(; .+)?", pin) for pin in pins)
    assert project["tool"]["uv"]["constraint-dependencies"] == pins, "Run: python .ci/copy_pins.py"
    assert names(project["project"]["dependencies"] + project["dependency-groups"]["dev"]) <= names(pins)


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize(
    "platform", ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "x86_64-apple-darwin", "aarch64-apple-darwin"]
)
@pytest.mark.installs
def test_the_readmes_first_command_needs_no_compiler(platform, python):
    """lunar-python has no wheel, but it is pure Python."""
    wanted = ["pyproject.toml", "--group", "dev", "--python-platform", platform, "--python-version", python]
    wheels = ["--only-binary", ":all:", "--no-binary", "lunar-python", "--no-annotate", "--no-header"]
    resolved = run(find_uv_bin(), "pip", "compile", *wanted, *wheels, cwd=ROOT, MACOSX_DEPLOYMENT_TARGET="13.0").split()
    assert set(resolved) <= {line.partition(";")[0] for line in (ROOT / "constraints.txt").read_text().splitlines()}
    assert ("onnxruntime" in names(resolved)) == ("linux" in platform)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.installs
def test_an_install_books_an_expense_and_fires_a_reminder(source, wheel, repository, tmp_path):
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    venv, plain, crowded = tmp_path / "venv", tmp_path / "plain", tmp_path / "crowded"
    run(find_uv_bin(), "venv", "--python", sys.executable, venv, cwd=tmp_path)
    run(find_uv_bin(), "pip", "install", "--python", venv, requirement, cwd=tmp_path)
    plain.mkdir()
    crowded.mkdir()
    for name in ("graph", "tools", "nodes", "settings"):
        (crowded / f"{name}.py").write_text(f"raise SystemExit('Imported the {name}.py of the user.')")
    (crowded / "program.py").write_text(PROGRAM, encoding="utf-8")
    home = {"DAYKEEPER_HOME": str(tmp_path / "home"), "DAYKEEPER_TIMEZONE": "UTC"}

    def command(*arguments, cwd):
        return run(venv / "bin/daykeeper", *arguments, cwd=cwd, **home)

    ann = json.loads(run(venv / "bin/python", "program.py", cwd=crowded, **home))
    assert Path(ann["from"]).is_relative_to(venv)
    assert ann["optional"] == []
    assert [entry["amount"] for entry in ann["ledger"]] == ["35.00"]
    assert [each["text"] for each in ann["notifications"]] == ["交房租"]

    shown = command("say", "remind me in 1 second to stretch", cwd=plain)
    time.sleep(2)  # Only so that it is due: the next command fires it.
    shown += command("say", "lunch 12.50", cwd=crowded)
    assert shown.count("stretch") == 2
    owner = json.loads(command("export", cwd=crowded))
    assert [entry["amount"] for entry in owner["ledger"]] == ["12.50"]
    assert [each["text"] for each in owner["notifications"]] == ["stretch"]
    shutil.rmtree(venv)
