"""Real Aegra processes that share a Postgres and a Redis, and run the project's langgraph.json."""

import os
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx
import pytest
from langgraph_sdk import get_sync_client

from daykeeper.tests.app.platform.dev_server import eventually, offline_environment
from daykeeper.tests.support.programs import program


def aegra_python():
    """Aegra needs Python 3.12 and is no dependency of ours, so it has an environment of its own."""
    if python := os.environ.get("TEST_AEGRA_PYTHON"):
        return python
    return pytest.fail("Set TEST_AEGRA_PYTHON to a Python that has aegra-api and this checkout, as .ci/run does.")


@contextmanager
def redis(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.kill()


class Aegra:
    """What `aegra serve` runs."""

    def __init__(self, folder, **variables):
        given = offline_environment(REDIS_BROKER_ENABLED="true", **variables)
        environment = {name: given[name] for name in given if not name.startswith(("OTEL_", "LANGFUSE_", "AEGRA_"))}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        self.url, self._log = f"http://127.0.0.1:{port}", folder / f"{port}.log"
        command = [aegra_python(), "-m", "uvicorn", "aegra_api.main:app", "--port", str(port)]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        self._clients = [self.http]

    def __enter__(self):
        try:
            eventually(self._is_up, 240)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return self._log.read_text()

    def client(self, token):
        headers = {"Authorization": f"Bearer {token}"}
        self._clients.append(client := get_sync_client(url=self.url, api_key=None, headers=headers))
        return client

    def _is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.http.get("/ready").is_success
