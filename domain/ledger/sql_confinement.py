"""Running a query that a model wrote, so that Postgres itself keeps it to one user's entries.

It needs no superuser and creates no role. Inside a savepoint that is always rolled back, the user's entries are copied
to a temporary table, and the query runs in a function with no right to any of Daykeeper's tables:

- Where the database user owns the database, the function belongs to the predefined role pg_database_owner, which owns
  no table. Postgres lets nothing change its role inside a SECURITY DEFINER function.
- Otherwise the database user revokes its own rights. No other transaction sees that, and a read-only one cannot grant
  them back.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from psycopg.errors import QueryCanceled
from sqlalchemy import Column, Connection, MetaData, Table, exc, func, select, text

from ...storage.schema import SCHEMA
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .entries import entries, spending
from .finding import mine

RELATION = "ledger"
SECONDS = 5
MAX_ROW_CHARACTERS = 10_000

_SHOWN = "id date kind amount currency category note merchant tags account to_account person loan"
_ROWS = select(*(entries.c[name] for name in _SHOWN.split()), spending.label("spending"))
_COPY = Table(RELATION, MetaData(), *(Column(c.name, c.type) for c in _ROWS.selected_columns), prefixes=["TEMPORARY"])

# A cursor takes one statement only, and stops it at the cap. STABLE refuses any statement that is not a query.
_FUNCTION = f"""
CREATE FUNCTION pg_temp.confined(query text, cap integer) RETURNS SETOF text
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on SET jit = off
AS $$
DECLARE
    found record;
    line text;
BEGIN
    FOR found IN EXECUTE query LOOP
        line := row_to_json(found);
        IF length(line) > {MAX_ROW_CHARACTERS} THEN
            RAISE 'a row is longer than {MAX_ROW_CHARACTERS} characters';
        END IF;
        RETURN NEXT line;
        cap := cap - 1;
        EXIT WHEN cap = 0;
    END LOOP;
END $$
"""
_OWN_TABLES = text("""
SELECT string_agg(oid::regclass::text, ', ') FROM pg_class
WHERE pg_get_userbyid(relowner) = current_user AND relkind IN ('r', 'p', 'v', 'm', 'f') AND relpersistence <> 't'
""")
_CAN_READ_OURS = text("""
SELECT bool_or(has_any_column_privilege(:role, oid, 'SELECT')) FROM pg_class
WHERE relnamespace = CAST(:schema AS regnamespace) AND relkind IN ('r', 'p', 'v', 'm')
""")


@dataclass(frozen=True)
class Found:
    columns: list[str]
    rows: list[list[Any]]
    """JSON values, with exact decimals."""
    more: bool
    """The cap cut it short."""


def run_confined(unit: UnitOfWork, query: str, cap: int) -> Found:
    """Does not rely on the query having been checked."""
    with _confined(unit) as connection:
        try:
            lines = connection.scalars(select(func.pg_temp.confined(query, cap + 1))).all()
        except exc.DBAPIError as error:
            if error.connection_invalidated:
                raise
            if isinstance(error.orig, QueryCanceled):
                raise Refusal("sql.too_slow", seconds=SECONDS) from error
            raise Refusal("sql.failed", reason=str(error.orig).partition("\n")[0][:300]) from error
    # As pairs, because two columns may share a name.
    rows = [json.loads(line, parse_float=Decimal, object_pairs_hook=list) for line in lines[:cap]]
    columns = [name for name, _ in rows[0]] if rows else []
    return Found(columns, [[value for _, value in row] for row in rows], more=len(lines) > cap)


@contextmanager
def _confined(unit: UnitOfWork) -> Iterator[Connection]:
    connection = unit.connection
    savepoint = connection.begin_nested()
    try:
        if not connection.scalar(text("SELECT has_database_privilege(current_database(), 'TEMPORARY')")):
            raise Refusal("sql.cannot_confine")
        _COPY.create(connection)
        connection.execute(_COPY.insert().from_select(_COPY.c.keys(), _ROWS.where(mine(unit))))
        connection.exec_driver_sql(_FUNCTION)
        if connection.scalar(_CAN_READ_OURS, {"role": _drop_rights(connection), "schema": SCHEMA}):
            raise Refusal("sql.cannot_confine")
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {int(SECONDS * 1000)}")
        connection.exec_driver_sql("SET LOCAL transaction_read_only = on")
        yield connection
    finally:
        if not connection.invalidated:
            savepoint.rollback()
            # The one thing that a rollback keeps. Daykeeper's own session locks are on a connection of their own.
            connection.execute(select(func.pg_advisory_unlock_all()))


def _drop_rights(connection: Connection) -> str:
    """Returns the role that the query will run as."""
    if connection.scalar(text("SELECT pg_has_role('pg_database_owner', 'MEMBER')")):
        connection.exec_driver_sql(f"GRANT SELECT ON pg_temp.{RELATION} TO pg_database_owner")
        connection.exec_driver_sql("ALTER FUNCTION pg_temp.confined OWNER TO pg_database_owner")
        return "pg_database_owner"
    # Two transactions cannot change one table's rights at once.
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("daykeeper/confinement", 0))))
    if tables := connection.scalar(_OWN_TABLES):
        connection.exec_driver_sql(f"REVOKE ALL ON {tables} FROM CURRENT_USER".replace("%", "%%"))
    return connection.execute(select(func.current_user())).scalar_one()
