"""Real `daykeeper serve` and `daykeeper worker` processes, and a client that retries as the API asks."""

import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx

from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.commands import variables
from daykeeper.tests.support.person import Person

USUAL = {"language": "en", "timezone": "UTC", "currency": "USD"}
LOCAL = {"private_destinations": '["127.0.0.1/32"]', "requests_per_minute": 100_000}


class Process:
    """It starts at once, so that several start side by side. `ready` waits for it."""

    def __init__(self, command, **settings):
        self._folder = Path(tempfile.mkdtemp(prefix="daykeeper-process-"))
        given = USUAL | LOCAL | {"home": self._folder} | settings
        self._output, self._log = self._folder / "output", Path(given["home"], "daykeeper.log")
        arguments = [sys.executable, "-m", "daykeeper", command, *["--port", "0"] * (command == "serve")]
        with self._output.open("w") as output:
            self._process = subprocess.Popen(arguments, env=variables(given), stdout=output, stderr=output)
        self._http = httpx.Client(trust_env=False, timeout=120)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        print(self._said(), self.log)  # Shown if a test has failed.
        self._http.close()
        shutil.rmtree(self._folder)

    @property
    def log(self):
        return self._log.read_text() if self._log.exists() else ""

    def ready(self):
        eventually(lambda: "Ctrl-C" in self._said() or self._process.poll() is not None)
        assert self._process.poll() is None, self._said()
        return self

    def kill(self):
        self._process.kill()
        self._process.wait()

    @contextmanager
    def frozen(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def post(self, user, path, key, **options):
        return self._http.post(self._url(path), headers=user.bearer | {"Idempotency-Key": key}, **options)

    def send(self, user, text, id):
        return self.post(user, "/chat/messages", id, json={"text": text, "thread": user.thread()})

    def say(self, user, text, id):
        return acknowledged(lambda: self.send(user, text, id))["reply"]

    @contextmanager
    def events(self, user):
        """The lines of the change stream."""
        with self._http.stream("GET", self._url("/events"), headers=user.bearer) as response:
            yield response.iter_lines()

    def _url(self, path):
        return re.search(r"http://127.0.0.1:\d+", self.ready()._said())[0] + f"/api/v1{path}"

    def _said(self):
        return self._output.read_text()


def acknowledged(request):
    """The body of a success. Only a 503 is tried again: an outage must give no other error."""

    def attempt():
        response = request()
        assert response.is_success or response.status_code == 503, response.text
        return response.is_success and response.json()

    return eventually(attempt)


def new_user(keeper):
    """A `Person` with a `bearer` header."""
    person = Person.new(keeper)
    with keeper.unit(person.id) as unit:
        _, token = Credentials(unit.connection, datetime.now(UTC)).make_token(person.id, "tests")
    person.bearer = {"Authorization": f"Bearer {token}"}
    return person
