import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from daykeeper.tests.support.commands import launch, own_database_url  # noqa: F401 - fixtures


class Receiver(ThreadingHTTPServer):
    """A webhook on loopback. It holds each request until `answering` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status, self.bodies = 200, []
        self.asked, self.answering = threading.Event(), threading.Event()
        self.answering.set()
        self.url = f"json://127.0.0.1:{self.server_port}/s3cret-token"

    @property
    def messages(self):
        return [body["message"] for body in self.bodies]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.asked.set()
        self.server.answering.wait(60)
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def new_receiver(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:

        def start():
            server = stack.enter_context(Receiver())
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            stack.callback(server.shutdown)
            stack.callback(server.answering.set)
            return server

        yield start


@pytest.fixture
def receiver(new_receiver):
    return new_receiver()


@pytest.fixture(scope="module")
def database_url(new_database_url):
    """A pass serves every user, so these tests keep clear of what others have left due."""
    return new_database_url()
