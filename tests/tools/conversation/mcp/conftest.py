import pytest

from daykeeper.tests.support.pantry import Pantry

LOOPBACK = {"mcp_private_networks": ["127.0.0.1/32"]}


@pytest.fixture(scope="module")
def _running():
    with Pantry() as running:
        yield running


@pytest.fixture
def pantry(_running):
    _running.shelf.clear()
    _running.requests, _running.stalled = 0, False
    return _running


@pytest.fixture
def cook(with_model, pantry):
    """A member with the pantry as her own server, and a model."""
    person = with_model(**LOOPBACK)
    person.add_servers(pantry={"url": pantry.url, "description": "The kitchen shelf", "aliases": ["储藏室"]})
    return person
