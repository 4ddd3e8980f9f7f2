"""Running the statements of an everyday turn, which are built once, at import.

SQLAlchemy compiles each, and psycopg runs it on a cursor that its connection keeps. That is half the cost of
`Connection.execute`, which sets up a context, a cursor and a result every time. The transaction and the errors are
the same. Values come back as psycopg reads them, and SQLAlchemy's `before_cursor_execute` is not called.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, LiteralString, cast

import psycopg
from sqlalchemy import ClauseElement, Connection, Dialect, exc
from sqlalchemy.sql.compiler import SQLCompiler

Row = Any
"""A named tuple of the statement's columns."""


def run(connection: Connection, statement: ClauseElement, values: Mapping[str, Any]) -> list[Row]:
    """The rows that it returns. As with `execute`, `values` may name an insert's or an update's columns."""
    compiled, pooled = _compile(statement, connection.dialect, tuple(values)), connection.connection
    driver = cast(psycopg.Connection, pooled.driver_connection)
    try:
        if (cursor := pooled.info.get(compiled.sql)) is None:
            cursor = pooled.info[compiled.sql] = driver.cursor()
        return compiled.rows(cursor.execute(compiled.sql, compiled.parameters(values)))
    except psycopg.Error as error:
        if lost := driver.closed:
            connection.invalidate(error)
        raise exc.DBAPIError.instance(compiled.sql, None, error, psycopg.Error, connection_invalidated=lost) from error


class _Compiled:
    def __init__(self, compiled: SQLCompiler, names: tuple[str, ...]) -> None:
        if compiled.post_compile_params:
            raise ValueError("A prebuilt statement cannot have an IN list. Use ANY with an array.")
        self.sql, dialect = cast(LiteralString, compiled.string), compiled.dialect
        self._fixed = compiled.construct_params(dict.fromkeys(names)) or {}
        types = {name: bound.type.dialect_impl(dialect) for bound, name in compiled.bind_names.items()}
        self._converters = {name: to for name, kind in types.items() if (to := kind.bind_processor(dialect))}
        self._row: Callable[[Any], Row] | None = None

    def parameters(self, values: Mapping[str, Any]) -> dict[str, Any]:
        parameters = {**self._fixed, **values}
        for name, convert in self._converters.items():
            parameters[name] = convert(parameters[name])
        return parameters

    def rows(self, cursor: psycopg.Cursor) -> list[Row]:
        if cursor.rownumber is None:
            return []
        if self._row is None:
            self._row = namedtuple("Row", [each.name for each in cursor.description or ()], rename=True)._make
        return list(map(self._row, cursor.fetchall()))


@lru_cache(maxsize=1024)
def _compile(statement: ClauseElement, dialect: Dialect, names: tuple[str, ...]) -> _Compiled:
    return _Compiled(cast(SQLCompiler, statement.compile(dialect=dialect, column_keys=list(names))), names)
