from contextlib import ExitStack

import pytest

from daykeeper.tests.app.web.browsing import browsers, chromium, screen, visit  # noqa: F401 - fixtures
from daykeeper.tests.app.web.served import Served


@pytest.fixture
def serve(new_keeper):
    """Starts a server for a keeper. It asks for `new_keeper` so that servers stop before their keepers close."""
    with ExitStack() as stack:
        yield lambda keeper: stack.enter_context(Served(keeper))


@pytest.fixture
def server(serve, keeper):
    return serve(keeper)


@pytest.fixture
def api(server, ann):
    """Ann's client."""
    return server.client(ann)
