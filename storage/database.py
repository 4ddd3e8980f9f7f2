"""The way in to Postgres: one pool, opened and migrated on first use."""

import atexit
import os
import select
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, Self, cast

import psycopg
from pydantic_core import to_json
from sqlalchemy import Connection, Engine, create_engine, event, exc
from sqlalchemy.pool import ConnectionPoolEntry, PoolProxiedConnection

from ..settings import Settings
from .announcements import Listener
from .cancellation import stop_if_abandoned
from .disk import Disk
from .errors import DatabaseUnavailable, DiskFull, LockTimeout
from .locks import Locks
from .migrations import migrate
from .queues import Admission, KeyedQueues
from .schema import SCHEMA
from .servers import NamedServer, PrivateServer, Server

_TRUSTED_SECONDS = 1.0
_LOST = "The connection to the database was lost. Try again in a moment."
_BUSY = "The database is too busy to answer. Try again in a moment, or raise DAYKEEPER_POOL_SIZE."
_LOCKED = "An earlier request is still being handled. Try again when it has finished."
_CLOSED = "This Daykeeper has been closed. Create a new one to go on."


@dataclass(frozen=True)
class Description:
    """What `daykeeper doctor` reports. `binaries` is None for a server that someone else runs."""

    private: bool
    location: str
    version: str
    binaries: str | None


@dataclass(frozen=True)
class _Opened:
    server: Server
    engine: Engine
    pid: int


class Database:
    """Safe to share between threads. Constructing one does no I/O."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._opening = threading.Lock()
        self._opened: _Opened | None = None
        self._closed = False
        self.disk = Disk(None if settings.database_url else settings.home)
        self.admission = Admission(settings.pool_size)
        self.queues = KeyedQueues()
        self.locks = Locks(lambda: self._use().server.connect())
        self.listener = Listener(lambda: self._use().server.connect())

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> None:
        """Connect and migrate now rather than on first use. Only this call reopens after `close`."""
        self._closed = False
        self._use()

    def close(self) -> None:
        """Drop every connection and lock, and stop the private cluster if nobody else uses it."""
        self._closed = True
        self.locks.close()
        self.listener.close()
        with self._opening:
            opened, self._opened = self._opened, None
            atexit.unregister(self._close_at_exit)
            if opened:
                opened.engine.dispose()
                opened.server.release()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commit on leaving the block, or roll back if it raises."""
        with _failures(self.disk), self._use().engine.begin() as connection:
            yield connection

    @contextmanager
    def autocommit(self) -> Iterator[Connection]:
        """Each statement commits by itself. For a lone one that saves two round trips of three."""
        with (
            _failures(self.disk),
            self._use().engine.connect() as connection,
            _committing_each(connection.connection),
        ):
            yield connection

    @contextmanager
    def driver_connection(self) -> Iterator[psycopg.Connection]:
        """Lend a pooled psycopg connection in autocommit mode, for code that does not speak SQLAlchemy."""
        with _failures(self.disk):
            pooled = self._use().engine.raw_connection()
        with _failures(self.disk), closing(pooled), _committing_each(pooled) as connection:
            try:
                yield connection
            except psycopg.Error as error:
                if connection.closed:
                    raise DatabaseUnavailable(_LOST) from error
                raise

    def describe(self) -> Description:
        with self.transaction() as connection:
            version = connection.exec_driver_sql("SHOW server_version").scalar_one().split()[0]
        server = self._use().server
        return Description(isinstance(server, PrivateServer), server.location(), version, server.binaries())

    def check_writing(self) -> None:
        """Raises DiskFull unless some new pages can be written now. It leaves nothing behind."""
        self.disk.check_room()
        with self.transaction() as connection:
            connection.exec_driver_sql(f"CREATE TABLE {SCHEMA}.probe AS SELECT generate_series(1, 10000)")
            connection.rollback()

    def _use(self) -> _Opened:
        if opened := self._opened:
            return opened
        with self._opening:
            if self._closed:
                raise DatabaseUnavailable(_CLOSED)
            if self._opened is None:
                self._opened = _open(self._settings, self.disk)
                atexit.register(self._close_at_exit)
            return self._opened

    def _close_at_exit(self) -> None:
        # A forked child inherits this hook, but the connections are its parent's.
        if self._opened and self._opened.pid == os.getpid():
            self.close()


def _open(settings: Settings, disk: Disk) -> _Opened:
    url = settings.database_url
    server = NamedServer(url.get_secret_value()) if url else PrivateServer(settings.home, settings.postgres_bin)
    engine = _engine(server, settings.pool_size)
    try:
        with _failures(disk), engine.begin() as connection:
            migrate(connection)
    except BaseException:
        engine.dispose()
        server.release()
        raise
    return _Opened(server, engine, os.getpid())


def _engine(server: Server, pool_size: int) -> Engine:
    engine = create_engine(
        "postgresql+psycopg://",
        pool_size=pool_size,
        max_overflow=0,
        pool_use_lifo=True,
        isolation_level="READ COMMITTED",  # Whatever the server's default: a read after a lock must see fresh rows.
        json_serializer=to_json,
        hide_parameters=True,  # Errors reach logs, and parameters hold what the user wrote.
        use_native_hstore=False,
    )

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, _arguments: object, options: dict[str, Any]) -> psycopg.Connection:
        connection = server.connect(**options)
        connection.autocommit = False
        return connection

    event.listen(engine, "checkin", lambda _, record: record.info.update(idle_since=time.monotonic()))
    event.listen(engine, "checkout", _check_alive)
    event.listen(engine, "do_execute", lambda *_: stop_if_abandoned())
    return engine


def _check_alive(connection: psycopg.Connection, record: ConnectionPoolEntry, _proxy: object) -> None:
    """A server that closes a connection makes it readable, so one that was quiet and in use just now needs no ping."""
    idle = time.monotonic() - record.info.get("idle_since", time.monotonic())
    if idle > _TRUSTED_SECONDS or connection.closed or _is_readable(connection):
        try:
            connection.autocommit = True
            connection.execute("")
            connection.autocommit = False
        except psycopg.Error as error:
            raise exc.InvalidatePoolError from error


def _is_readable(connection: psycopg.Connection) -> bool:
    if not hasattr(select, "poll"):  # Windows. Elsewhere plain `select` fails on descriptors over 1023.
        return bool(select.select([connection], [], [], 0)[0])
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    return bool(poll.poll(0))


@contextmanager
def _committing_each(pooled: PoolProxiedConnection) -> Iterator[psycopg.Connection]:
    connection = cast(psycopg.Connection, pooled.driver_connection)
    try:
        connection.autocommit = True
        yield connection
    finally:
        if connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE:
            connection.autocommit = False
        elif pooled.is_valid:
            pooled.invalidate()


@contextmanager
def _failures(disk: Disk) -> Iterator[None]:
    """Other errors of a statement, its timeout included, pass through as SQLAlchemy raised them."""
    try:
        yield
    except exc.TimeoutError as error:
        raise DatabaseUnavailable(_BUSY) from error
    except (exc.DBAPIError, psycopg.Error) as error:
        if isinstance(getattr(error, "orig", error), psycopg.errors.DiskFull):
            disk.note_refusal()
            raise DiskFull from error
        if isinstance(getattr(error, "orig", error), psycopg.errors.LockNotAvailable):
            raise LockTimeout(_LOCKED) from error
        if isinstance(error, exc.DBAPIError) and error.connection_invalidated:
            raise DatabaseUnavailable(_LOST) from error
        raise
