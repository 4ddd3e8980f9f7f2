"""Fixtures that run real `daykeeper` commands on a database of the test's own."""

import os
import subprocess
import sys

import pytest


def variables(settings):
    """The environment that gives a process these settings."""
    names = {f"{'OPENAI' if name == 'base_url' else 'DAYKEEPER'}_{name.upper()}": settings[name] for name in settings}
    return os.environ | {name: str(value) for name, value in names.items() if value is not None}


@pytest.fixture
def own_database_url(new_database_url):
    return new_database_url()


@pytest.fixture
def launch(own_database_url):
    started = []

    def run(*arguments, **settings):
        environment = variables({"database_url": own_database_url, "language": "en"} | settings)
        command = [sys.executable, "-m", "daykeeper", *arguments]
        started.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()
