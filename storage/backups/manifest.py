"""What a backup says of itself, and what a database's catalogue says of its tables."""

from datetime import datetime
from graphlib import TopologicalSorter

from psycopg import Connection, sql
from pydantic import BaseModel

from ..schema import SCHEMA

FORMAT = 1
MANIFEST = "manifest.json"
VERSION_TABLES = ("alembic_version", "checkpoint_migrations")


class Contents(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    made_at: datetime
    revisions: list[str]
    checkpoint_migrations: int
    """How many of LangGraph's had been applied."""
    tables: dict[str, Contents]
    sequences: dict[str, int]

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.tables.values())


def member_of(table: str) -> str:
    return f"tables/{table}.copy"


def target_of(table: str, columns: list[str]) -> sql.Composed:
    return sql.SQL("{} ({})").format(sql.Identifier(SCHEMA, table), sql.SQL(", ").join(map(sql.Identifier, columns)))


def tables_in(connection: Connection) -> dict[str, list[str]]:
    """The tables that hold data, each with its stored columns and after those that it refers to."""
    found = connection.execute(
        """
        SELECT relname,
               array(SELECT attname::text FROM pg_attribute
                     WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum),
               array(SELECT other.relname::text FROM pg_constraint JOIN pg_class other ON other.oid = confrelid
                     WHERE conrelid = c.oid AND confrelid <> c.oid)
        FROM pg_class c WHERE relnamespace = %s::regnamespace AND relkind = 'r' AND relname <> ALL(%s) ORDER BY relname
        """,
        [SCHEMA, list(VERSION_TABLES)],
    ).fetchall()
    columns = {name: names for name, names, _ in found}
    order = TopologicalSorter({name: referred for name, _, referred in found}).static_order()
    return {name: columns[name] for name in order if name in columns}


def use_portable_text(connection: Connection) -> None:
    """For this transaction: values are spelt alike on every server, and a large table may take as long as it needs."""
    connection.execute(
        "SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;"
        "SET LOCAL statement_timeout = 0"
    )
