import pytest

from daykeeper.tests.support.outside_services import OpenMeteo, Search, Site


@pytest.fixture
def sky():
    with OpenMeteo() as server:
        yield server


@pytest.fixture
def search():
    with Search() as server:
        yield server


@pytest.fixture
def site():
    with Site() as server:
        yield server
