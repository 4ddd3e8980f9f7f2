"""A module's `keeper` only sets things up and looks at them. It runs no worker: the processes do all the work."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from daykeeper import Daykeeper
from daykeeper.tests.faults.postgres import Named
from daykeeper.tests.faults.processes import USUAL, Process, new_user
from daykeeper.tests.tools.schedule.conftest import new_receiver, receiver  # noqa: F401 - fixtures


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with Named(tmp_path_factory.mktemp("named")) as server:
        yield server


@pytest.fixture(scope="module")
def keeper(postgres):
    with Daykeeper(private_destinations=["127.0.0.1/32"], **USUAL | postgres.settings) as keeper:
        yield keeper


@pytest.fixture
def ann(keeper):
    return new_user(keeper)


@pytest.fixture
def start(postgres):
    with ExitStack() as stack:
        yield lambda command, **settings: stack.enter_context(Process(command, **postgres.settings | settings))


@pytest.fixture
def meanwhile():
    """Runs a call in another thread, and returns its future."""
    pool = ThreadPoolExecutor(64)
    yield pool.submit
    pool.shutdown(wait=False)
