"""Reading a database that is not Daykeeper's. The guard checks a query, and the connection refuses writes besides."""

import logging
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, CursorResult, Engine, NullPool, create_engine, exc, inspect, make_url
from sqlalchemy.types import NullType

from ..settings import SqlSource

logger = logging.getLogger(__name__)

SECONDS = 10
MAX_ROWS = 100
MAX_VALUE = 200
"""Characters, or bytes."""
_MAX_SQLITE_VALUE = 10 * 2**20
_SYSTEM_SCHEMAS = ("information_schema", "daykeeper")


class Unreachable(Exception):
    """The log has the driver's words, which may name a host and a user."""


class QueryFailed(Exception):
    """Its message is the database's."""


@dataclass(frozen=True)
class Reader:
    connection: Connection
    allowed: list[str]

    @property
    def dialect(self) -> str:
        """As sqlglot names it."""
        return {"postgresql": "postgres"}.get(name := self.connection.dialect.name, name)

    @cached_property
    def tables(self) -> list[str]:
        """With views. One outside the default schema is "schema.name"."""
        inspector, names = inspect(self.connection), []
        schemas = inspector.get_schema_names() if self.dialect == "postgres" else [None]
        for schema in (each for each in schemas if each not in _SYSTEM_SCHEMAS):
            prefix = "" if schema in (None, inspector.default_schema_name) else f"{schema}."
            names += [prefix + name for name in (*inspector.get_table_names(schema), *inspector.get_view_names(schema))]
        return sorted(name for name in names if not self.allowed or name in self.allowed)

    @property
    def relations(self) -> frozenset[str]:
        """Each way in which a query may name the tables. SQLite's names have no case."""
        schema = inspect(self.connection).default_schema_name
        names = [*self.tables, *(f"{schema}.{name}" for name in self.tables if "." not in name)]
        return frozenset(map(str.lower, names) if self.dialect == "sqlite" else names)

    def columns(self, table: str) -> list[dict[str, str]]:
        schema, _, name = table.rpartition(".") if self.dialect == "postgres" else ("", "", table)
        inspector = inspect(self.connection)
        keys = dict.fromkeys(inspector.get_pk_constraint(name, schema or None)["constrained_columns"], "primary key")
        for key in inspector.get_foreign_keys(name, schema or None):
            for own, other in zip(key["constrained_columns"], key["referred_columns"], strict=False):
                keys[own] = f"→ {key['referred_table']}.{other}"
        return [
            {
                "name": each["name"],
                "type": "" if isinstance(each["type"], NullType) else each["type"].compile(self.connection.dialect),
                "note": " ".join(filter(None, [keys.get(each["name"]), each.get("comment")])),
            }
            for each in inspector.get_columns(name, schema or None)
        ]

    def rows(self, limited_to: Callable[[int], str]) -> tuple[list[str], list[Any]]:
        """The headings and rows of a checked query, which `limited_to` writes for a number of rows.

        A driver takes in whole whatever it is sent, so the database does the cutting. It leaves one row and one
        character more than the limits, to show that there was more.
        """
        with self._run(limited_to(0)) as empty:
            headings, types = list(empty.keys()), [column[1] for column in empty.context.cursor.description]
        names = [f"c{number}" for number in range(len(types))]
        values, most = ", ".join(map(self._cut, names, types)), MAX_ROWS + 1
        whole = f"WITH _whole_rows ({', '.join(names)}) AS ({limited_to(most)})"
        with self._run(f"{whole} SELECT {values} FROM _whole_rows LIMIT {most}") as result:
            return headings, list(result)

    def _run(self, sql: str) -> CursorResult[Any]:
        return self.connection.exec_driver_sql(sql, execution_options={"no_parameters": True})

    def _cut(self, column: str, type_code: Any) -> str:
        """Postgres alone does not turn a value into text unasked."""
        if self.dialect == "postgres" and type_code == psycopg.NUMBER:
            return column
        cast = "::text" if self.dialect == "postgres" and type_code != psycopg.BINARY else ""
        return f"SUBSTR({column}{cast}, 1, {MAX_VALUE + 1})"


@contextmanager
def reading(name: str, source: SqlSource) -> Iterator[Reader]:
    """A connection of its own, in a read-only transaction that is rolled back."""
    try:
        connection = _engine(make_url(source.url.get_secret_value())).connect()
    except (exc.SQLAlchemyError, ValueError, TypeError) as error:
        logger.warning("The SQL source %s cannot be opened: %s", name, getattr(error, "orig", type(error).__name__))
        raise Unreachable from None
    with connection:
        try:
            for statement in _confining(connection):
                connection.exec_driver_sql(statement)
            yield Reader(connection, source.tables)
        except exc.DBAPIError as error:
            raise QueryFailed(str(error.orig).partition("\n")[0][:300]) from None


def _engine(url: URL) -> Engine:
    kind = url.get_backend_name()
    if kind == "sqlite":
        return create_engine("sqlite://", creator=lambda: _sqlite(Path(url.database or "")), poolclass=NullPool)
    if kind in ("mysql", "mariadb"):
        options = {"connect_timeout": SECONDS, "read_timeout": SECONDS + 5, "charset": "utf8mb4"}
        return create_engine(url.set(drivername="mysql+pymysql"), connect_args=options, poolclass=NullPool)
    options = {"connect_timeout": SECONDS, "client_encoding": "utf8"}
    return create_engine(url.set(drivername="postgresql+psycopg"), connect_args=options, poolclass=NullPool)


def _sqlite(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.expanduser().absolute().as_uri()}?mode=ro", uri=True)
    deadline = time.monotonic() + SECONDS
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_SQLITE_VALUE)
    connection.text_factory = lambda value: value.decode(errors="replace")
    return connection


def _confining(connection: Connection) -> list[str]:
    """Also sets the rules of quoting to those that the guard writes SQL by."""
    if connection.dialect.name == "sqlite":
        return ["PRAGMA query_only = ON"]
    if connection.dialect.name == "postgresql":
        limit = f"SET LOCAL statement_timeout = {int(1000 * SECONDS)}"
        return ["SET TRANSACTION READ ONLY", "SET LOCAL standard_conforming_strings = on", limit]
    is_mariadb = getattr(connection.dialect, "is_mariadb", False)
    limit = f"max_statement_time = {SECONDS}" if is_mariadb else f"max_execution_time = {int(1000 * SECONDS)}"
    return [f"SET SESSION sql_mode = '', SESSION {limit}", "START TRANSACTION READ ONLY"]
