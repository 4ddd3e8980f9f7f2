"""Which tests a run takes, and what keeps it quick. `conftest.py` loads it as a plug-in."""

import gc
import os
import ssl
import sys
from functools import cache

import pytest

EXTENDED = {
    "browser": "drives Chromium",
    "processes": "starts other Daykeeper or Postgres processes",
    "platform": "runs on a LangGraph server, or against each chat platform's stand-in",
    "fuzzing": "tries every route with made-up requests",
    "installs": "downloads a model or packages, or needs a program that pip does not bring",
}
"""The marks that leave a test out of the core."""
_MARKED_BY_FIXTURE = {"chromium": "browser", "launch": "processes", "new_child": "processes"}


def pytest_addoption(parser):
    parser.addoption("--everything", action="store_true", help="Run the marked tests as well as the core.")


def pytest_configure(config):
    for name, meaning in EXTENDED.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    # Containers often forbid it, and then each process that a test starts compiles every library again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    # Every HTTP client loads the certificate authorities, which takes longer than most tests do.
    ssl.create_default_context = cache(ssl.create_default_context)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for fixture in _MARKED_BY_FIXTURE.keys() & item.fixturenames:
            item.add_marker(_MARKED_BY_FIXTURE[fixture])
    if _is_core(config):
        items[:] = [item for item in items if not any(map(item.get_closest_marker, EXTENDED))]
    # What has been imported stays, so the collector need not walk it again and again.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def pytest_terminal_summary(terminalreporter, config):
    if _is_core(config):
        terminalreporter.line(f"Left out: tests marked {', '.join(EXTENDED)}. Add --everything, or run .ci/run.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A worker cannot send half a surrogate pair, which some tests put in the log."""
    report = yield
    report.sections = [(name, text.encode(errors="replace").decode()) for name, text in report.sections]
    return report


def _is_core(config):
    return not (config.option.everything or config.option.markexpr)
