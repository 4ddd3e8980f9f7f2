"""The two places data can live, a named server or the private cluster, and how a session on each begins."""

import re
import sys
import time
from pathlib import Path
from typing import Any, Protocol

import psycopg
from psycopg.conninfo import conninfo_to_dict

from .binaries import OLDEST_MAJOR
from .errors import DatabaseUnavailable, StorageError
from .schema import SCHEMA

# A URL may override these. Together they notice a vanished server in about half a minute.
_DEFAULTS = {
    "connect_timeout": "5",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
    "fallback_application_name": "daykeeper",
}

# Set after connecting, since poolers refuse start-up options. The server's own path stays, for its extensions.
_SESSION = f"""
SELECT set_config('TimeZone', 'UTC', false),
       set_config('search_path', concat_ws(',', '{SCHEMA}', nullif(current_setting('search_path'), '')), false)
"""

_BAD_URL = (
    "DAYKEEPER_DATABASE_URL is not a Postgres URL. Write it as postgresql://user:password@host:5432/database, "
    "with any of @ / ? % in the password percent-encoded."
)


class Server(Protocol):
    def connect(self, **options: Any) -> psycopg.Connection:
        """Open a new connection in autocommit mode."""
        ...

    def release(self) -> None: ...

    def location(self) -> str: ...

    def binaries(self) -> str | None: ...


class NamedServer:
    """A Postgres that someone else runs."""

    def __init__(self, url: str) -> None:
        self._parameters = _parse(url)

    def connect(self, **options: Any) -> psycopg.Connection:
        try:
            return _begin_session(self._parameters | options)
        except psycopg.Error as error:
            raise DatabaseUnavailable(
                f"Cannot reach the database at {self.location()}: {_reason(error)}. "
                "Check that it is running and that DAYKEEPER_DATABASE_URL is right."
            ) from error

    def release(self) -> None:
        pass

    def location(self) -> str:
        user, host, port, name = (self._parameters.get(key) for key in ("user", "host", "port", "dbname"))
        return f"{f'{user}@' if user else ''}{host or 'localhost'}{f':{port}' if port else ''}/{name or ''}"

    def binaries(self) -> None:
        return None


class PrivateServer:
    """The cluster under a home, started again whenever it is found down."""

    def __init__(self, home: Path, postgres_bin: Path | None) -> None:
        if sys.platform == "win32":
            raise StorageError(
                "On Windows Daykeeper cannot run a Postgres of its own. "
                "Name a server in DAYKEEPER_DATABASE_URL, or run Daykeeper under WSL."
            )
        from .cluster import Cluster  # Needs fcntl, which Windows lacks.

        self._cluster = Cluster(home, postgres_bin)

    def connect(self, **options: Any) -> psycopg.Connection:
        # A server that has just crashed still looks ready for a moment, and one that is recovering turns us away.
        deadline = time.monotonic() + 10
        while True:
            try:
                return _begin_session(self._cluster.join() | options)
            except psycopg.Error as error:
                if time.monotonic() > deadline:
                    raise DatabaseUnavailable(
                        f"Cannot reach the private Postgres in {self.location()}: {_reason(error)}. "
                        "Close every Daykeeper that uses this home and try again."
                    ) from error
                time.sleep(0.05)

    def release(self) -> None:
        self._cluster.leave()

    def location(self) -> str:
        return str(self._cluster.folder)

    def binaries(self) -> str:
        return self._cluster.origin()


def check_server(connection: psycopg.Connection) -> None:
    """Refuse a server that cannot hold our data."""
    major = connection.info.server_version // 10_000
    if major < OLDEST_MAJOR:
        raise StorageError(
            f"The database server runs Postgres {major}, and Daykeeper needs {OLDEST_MAJOR} or later. "
            "Upgrade it, or name another in DAYKEEPER_DATABASE_URL."
        )
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        raise StorageError(
            f"The database's encoding is {encoding}, and Daykeeper needs UTF8. Create one with "
            "`createdb --encoding=UTF8 --template=template0 daykeeper` and name it in DAYKEEPER_DATABASE_URL."
        )


def _begin_session(parameters: dict[str, Any]) -> psycopg.Connection:
    arguments: dict[str, Any] = _DEFAULTS | parameters | {"client_encoding": "UTF8"}
    connection = psycopg.connect(autocommit=True, **arguments)
    try:
        check_server(connection)
        connection.execute(_SESSION)
    except BaseException:
        connection.close()
        raise
    return connection


def _parse(url: str) -> dict[str, Any]:
    scheme = re.match(r"postgres(ql)?(\+\w+)?://", url.strip())
    if not scheme:
        raise StorageError(_BAD_URL)
    try:
        parameters = conninfo_to_dict("postgresql://" + url.strip()[scheme.end() :])
    except (psycopg.ProgrammingError, UnicodeError):
        raise StorageError(_BAD_URL) from None  # libpq's own message quotes the URL.
    host, port, name = (str(parameters.get(key, "")) for key in ("host", "port", "dbname"))
    # An unescaped @ or / spills the password into these, and messages show them.
    if ("@" in host and not host.startswith("/")) or "@" in name or not re.fullmatch(r"[\d,]*", port):
        raise StorageError(_BAD_URL)
    return parameters


def _reason(error: psycopg.Error) -> str:
    first_line = str(error).partition("\n")[0]
    return re.split(r"failed: |FATAL: ", first_line)[-1].strip().rstrip(".")
