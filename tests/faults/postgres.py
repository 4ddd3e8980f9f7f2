"""Postgres servers that a test may stop. Both kinds have a `url`, and `stop` and `start`."""

import os
import signal
import socket
import subprocess
from contextlib import suppress
from urllib.parse import urlencode

import psycopg

from daykeeper.storage.binaries import find_binaries
from daykeeper.storage.unprivileged import account_for
from daykeeper.tests.app.platform.dev_server import eventually

SIGNALS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}
"""What `pg_ctl stop` sends. After the second, the next start is a recovery from a crash."""


class Named:
    """A server on a loopback port, which Daykeeper is only told of."""

    def __init__(self, folder):
        programs, self._data, self._log = find_binaries(None).folder, folder / "data", folder / "postgres.log"
        account = account_for(folder, programs / "postgres")
        self._data.mkdir(mode=0o700)
        account.take(self._data)
        options = ["--username=keeper", "--encoding=UTF8", "--locale=C", "--auth=trust", "--no-sync"]
        subprocess.run([*account.prefix, programs / "initdb", "-D", self._data, *options], check=True, cwd="/")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._command = [*account.prefix, programs / "postgres", "-D", self._data, "-p", str(port), "-k", ""]
        self.url = f"postgresql://keeper@127.0.0.1:{port}/postgres"
        self.settings = {"database_url": self.url}

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")

    def start(self):
        with self._log.open("a") as log:
            self._process = subprocess.Popen([*self._command, "-h", "127.0.0.1"], stdout=log, stderr=log, cwd="/")
        eventually(self._answers)

    def stop(self, mode):
        self._process.send_signal(SIGNALS[mode])
        self._process.wait()

    def _answers(self):
        assert self._process.poll() is None, self._log.read_text()
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Private:
    """The cluster of a home. Daykeeper itself starts it, the first time and again."""

    def __init__(self, folder):
        self.settings, self._pid_file = {"home": str(folder)}, folder / "postgres/data/postmaster.pid"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    @property
    def url(self):
        return f"postgresql://daykeeper@/postgres?{urlencode({'host': self._lines()[4], 'port': 5432})}"

    def start(self):
        eventually(lambda: "ready" in "".join(self._lines()[7:]))

    def stop(self, mode):
        pid = self._lines()[0]
        os.kill(int(pid), SIGNALS[mode])
        eventually(lambda: self._lines()[:1] != [pid])

    def _lines(self):
        try:
            return self._pid_file.read_text().splitlines()
        except FileNotFoundError:
            return []
