"""A real `langgraph dev` on a free loopback port, run from a folder of its own with the project's langgraph.json."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
from langgraph_sdk import get_sync_client

import daykeeper

ROOT = Path(daykeeper.__file__).parent
LANGGRAPH = [sys.executable, "-m", "langgraph_cli"]
STUDIO = {"origin": "https://smith.langchain.com", "x-auth-scheme": "langsmith"}


def offline_environment(**variables):
    """With nothing that would send the LangGraph CLI or server to another host or database."""
    foreign = ("LANGSMITH_", "LANGCHAIN_", "LANGGRAPH_", "DATABASE_URI", "POSTGRES_URI")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    return kept | {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true"} | variables


def copy_project(folder):
    """The files that a server reads from its folder. The rest is imported."""
    for name in ("langgraph.json", "app/platform/entry.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)


def eventually(look, seconds=120, every=0.1):
    """The first true value that `look` returns. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(every)
    return seen


def message(text):
    return {"messages": [{"role": "user", "content": text}]}


def say(client, thread_id, text, **options):
    return client.runs.wait(thread_id, "daykeeper", input=message(text), **options)["messages"][-1]["content"]


def texts(client, thread_id):
    return [each["content"] for each in client.threads.get_state(thread_id)["values"].get("messages", [])]


class DevServer:
    def __init__(self, folder, *options, **variables):
        self.folder, self.options, self.variables = folder, options, variables
        self._clients = []
        copy_project(folder)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    def start(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        with (self.folder / "server.log").open("a") as log:
            self._process = subprocess.Popen(
                [*LANGGRAPH, "dev", "--no-browser", "--port", str(port), *self.options],
                cwd=self.folder,
                env=offline_environment(DAYKEEPER_TIMEZONE="UTC", DAYKEEPER_CURRENCY="USD", **self.variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            eventually(self._is_up)
        except BaseException:
            self._kill()
            raise

    def stop(self):
        """As Ctrl-C does."""
        for client in self._clients:
            client.close()
        try:
            if self._process.poll() is None:
                os.killpg(self._process.pid, signal.SIGINT)
            self._process.wait(120)
        finally:
            self._kill()

    def client(self, **headers):
        self._clients.append(client := get_sync_client(url=self.url, api_key=None, headers=headers))
        return client

    def request(self, method, path, **options):
        return httpx.request(method, self.url + path, trust_env=False, timeout=120, **options)

    def _is_up(self):
        assert self._process.poll() is None and "Application startup failed" not in self.log, self.log
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/ok", trust_env=False, timeout=1).is_success

    def _kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
