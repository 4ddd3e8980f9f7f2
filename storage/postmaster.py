"""Creates, starts and stops the Postgres server in one folder. `Cluster` decides when, and lets in one caller."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .binaries import Binaries, bundled_folders, find_binaries, program_environment
from .errors import DatabaseUnavailable, StorageError
from .unprivileged import Account, account_for

ROLE = "daykeeper"
PORT = 5432  # Only names the socket file: nothing listens on the network.

_SOCKET_PREFIX = "daykeeper-pg-"
_PATIENCE = 120  # Seconds; recovery after a crash can be slow.
_LOG_LIMIT = 1_000_000


class _PidFile(NamedTuple):
    pid: int
    data: Path
    socket_folder: Path
    ready: bool

    @property
    def reachable(self) -> bool:
        return (self.socket_folder / f".s.PGSQL.{PORT}").exists()


class Postmaster:
    def __init__(self, folder: Path, postgres_bin: Path | None) -> None:
        self._folder = folder
        self._postgres_bin = postgres_bin
        self._data = folder / "data"
        self._log = folder / "postgres.log"
        self._origin = folder / "binaries.txt"
        self._server_lock = folder / "server.lock"
        self.users_lock = folder / "users.lock"

    def ensure_running(self) -> Path:
        """Start the server unless it is up, and return the folder of its socket."""
        if socket_folder := self._wait_until_ready():
            return socket_folder
        self._start()
        if socket_folder := self._wait_until_ready():
            return socket_folder
        raise DatabaseUnavailable(
            f"The private Postgres did not start: {_last_words(self._log.read_bytes())} Its log is {self._log}."
        )

    def stop(self) -> None:
        """Ask for a fast, clean shutdown and wait for it."""
        state = self._pid_file()
        # A socket we cannot see means another container's server, whose pid means nothing here.
        if not (self._running() and state and state.reachable):
            return
        with suppress(ProcessLookupError):
            os.kill(state.pid, signal.SIGINT)
        deadline = time.monotonic() + _PATIENCE
        while self._running() and time.monotonic() < deadline:
            time.sleep(0.01)
        shutil.rmtree(state.socket_folder, ignore_errors=True)

    def origin(self) -> str:
        """Where the running server's programs came from."""
        return os.fsdecode(self._origin.read_bytes())

    def _running(self) -> bool:
        """A lock tells this truly where a pid cannot: pids are reused after a reboot, and zombies keep theirs."""
        with self._server_lock.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            fcntl.flock(file, fcntl.LOCK_UN)
            return False

    def _wait_until_ready(self) -> Path | None:
        began = time.monotonic()
        while self._running():
            state = self._pid_file()
            if state and state.ready and state.reachable:
                return state.socket_folder
            # Ready with no socket: it is dying, or /tmp was emptied, or it runs in another container.
            if time.monotonic() - began > (10 if state and state.ready else _PATIENCE):
                raise DatabaseUnavailable(
                    "The private Postgres is running but does not answer. Close every Daykeeper that uses this home "
                    f"and try again. Its log is {self._log}."
                )
            time.sleep(0.01)
        return None

    def _pid_file(self) -> _PidFile | None:
        try:
            lines = os.fsdecode((self._data / "postmaster.pid").read_bytes()).split("\n")
            ready = len(lines) > 7 and lines[7].strip() == "ready"
            return _PidFile(int(lines[0]), Path(lines[1]), Path(lines[4]), ready)
        except (FileNotFoundError, IndexError, ValueError):
            return None  # Postgres writes the file a line at a time.

    def _start(self) -> None:
        binaries = find_binaries(self._postgres_bin, self._major())
        account = account_for(self._folder, binaries.folder / "postgres")
        if not self._data.exists():
            self._create(binaries, account)
        account.take(self._data)
        self._clear_leftovers()
        self._origin.write_bytes(os.fsencode(str(binaries)))
        # A socket's path is limited to about 100 bytes, which the home or TMPDIR alone may exceed.
        socket_folder = tempfile.mkdtemp(prefix=_SOCKET_PREFIX, dir="/tmp" if os.access("/tmp", os.W_OK) else None)
        options = {
            "listen_addresses": "",
            "port": PORT,
            "unix_socket_directories": f'"{socket_folder}"',
            "unix_socket_permissions": "0700",
            "log_checkpoints": "off",
            "log_min_error_statement": "panic",  # Statements hold what the user wrote.
        }
        if binaries.folder in bundled_folders():
            # The wheel's pgvector is built for AVX-512, and on any other processor takes the server down.
            options["daykeeper.pgvector"] = "off"
        server = [*account.prefix, binaries.folder / "postgres", "-D", self._data]
        server += [f"--{name}={value}" for name, value in options.items()]
        warden = [sys.executable, "-I", "-S", Path(__file__).with_name("warden.py")]
        too_long = self._log.exists() and self._log.stat().st_size > _LOG_LIMIT
        with self._log.open("wb" if too_long else "ab") as log:
            subprocess.run(
                [*warden, self.users_lock, self._server_lock, socket_folder, *server],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env=program_environment(),
                start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
            )

    def _major(self) -> int | None:
        if not self._data.exists():
            return None
        try:
            return int((self._data / "PG_VERSION").read_bytes())
        except (FileNotFoundError, ValueError):
            raise StorageError(
                f"{self._data} is not a whole Postgres data folder. Restore it from a backup, "
                "or move it away to start with no data."
            ) from None

    def _create(self, binaries: Binaries, account: Account) -> None:
        """Build the data folder under another name, so that an interrupted first start leaves no half of one."""
        for abandoned in self._folder.glob("new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="new-", dir=self._folder))
        account.take(draft)
        command = [*account.prefix, binaries.folder / "initdb", "-D", draft, f"--username={ROLE}", "--encoding=UTF8"]
        # Sorting by code point keeps indexes valid when the C library changes.
        command += ["--auth-local=trust", "--auth-host=reject", "--locale=C"]
        complaint = b""
        # A UTF-8 character type makes lower() and ILIKE work beyond ASCII; systems differ in which they have.
        for ctype in ("C.UTF-8", "en_US.UTF-8", "C"):
            done = subprocess.run(
                [*command, f"--lc-ctype={ctype}"], capture_output=True, cwd="/", env=program_environment()
            )
            if done.returncode == 0:
                draft.rename(self._data)
                return
            complaint = done.stderr
            if b"locale" not in complaint:
                break
        shutil.rmtree(draft, ignore_errors=True)
        raise StorageError(
            f"Could not create the private Postgres in {self._folder}: {_last_words(complaint)} "
            "Choose another DAYKEEPER_HOME, or name a server in DAYKEEPER_DATABASE_URL."
        )

    def _clear_leftovers(self) -> None:
        """Remove what a killed server of ours left. For one started by hand, Postgres does its own checking."""
        state = self._pid_file()
        if state and state.socket_folder.name.startswith(_SOCKET_PREFIX):
            (self._data / "postmaster.pid").unlink()
            if state.data == self._data:  # In a copy of a running home, the socket is still the original's.
                shutil.rmtree(state.socket_folder, ignore_errors=True)


def _last_words(output: bytes) -> str:
    lines = output.decode(errors="replace").strip().splitlines()[-6:]
    errors = [line for line in lines if any(mark in line for mark in ("FATAL", "PANIC", "error"))]
    return (errors or lines or ["it gave no reason"])[-1].strip().rstrip(".") + "."
