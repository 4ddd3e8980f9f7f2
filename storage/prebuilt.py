"""Running the statements of an everyday turn, which are built once, at import.

SQLAlchemy compiles each, and psycopg runs it on a cursor that its connection keeps. `Connection.execute` sets up a
context, a cursor and a result every time, which costs more than a simple statement does. The transaction and the errors
are the same. Values come back as psycopg reads them, and SQLAlchemy's `before_cursor_execute` is not called.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, cast

import psycopg
from sqlalchemy import ClauseElement, Connection, exc
from sqlalchemy.dialects.postgresql.psycopg import dialect
from sqlalchemy.sql.compiler import SQLCompiler

Row = Any
"""A named tuple of the statement's columns."""

_DIALECT = dialect(paramstyle="numeric_dollar")  # Postgres's own $1, so that psycopg has nothing to rewrite.


def run(connection: Connection, statement: ClauseElement, values: Mapping[str, Any]) -> list[Row]:
    """The rows that it returns. As with `execute`, `values` may name an insert's or an update's columns."""
    compiled, pooled = _compile(statement, tuple(values)), connection.connection
    driver = cast(psycopg.Connection, pooled.driver_connection)
    try:
        if (cursor := pooled.info.get(compiled.sql)) is None:
            cursor = pooled.info[compiled.sql] = psycopg.RawCursor(driver)
        return compiled.rows(cursor.execute(compiled.sql, compiled.parameters(values)))
    except psycopg.Error as error:
        if lost := driver.closed:
            connection.invalidate(error)
        sql = compiled.sql.decode()
        raise exc.DBAPIError.instance(sql, None, error, psycopg.Error, connection_invalidated=lost) from error


class _Compiled:
    def __init__(self, compiled: SQLCompiler, names: tuple[str, ...]) -> None:
        if compiled.post_compile_params:
            raise ValueError("A prebuilt statement cannot have an IN list. Use ANY with an array.")
        self.sql = compiled.string.encode()
        fixed = compiled.construct_params(dict.fromkeys(names)) or {}
        types = {name: bound.type.dialect_impl(_DIALECT) for bound, name in compiled.bind_names.items()}
        self._places = [
            (name, fixed[name], types[name].bind_processor(_DIALECT)) for name in compiled.positiontup or ()
        ]
        self._row: Callable[[Any], Row] | None = None

    def parameters(self, values: Mapping[str, Any]) -> list[Any]:
        return [to(values.get(name, own)) if to else values.get(name, own) for name, own, to in self._places]

    def rows(self, cursor: psycopg.Cursor) -> list[Row]:
        if cursor.rownumber is None:
            return []
        if self._row is None:
            self._row = namedtuple("Row", [each.name for each in cursor.description or ()], rename=True)._make
        return list(map(self._row, cursor.fetchall()))


@lru_cache(maxsize=1024)
def _compile(statement: ClauseElement, names: tuple[str, ...]) -> _Compiled:
    return _Compiled(cast(SQLCompiler, statement.compile(dialect=_DIALECT, column_keys=list(names))), names)
