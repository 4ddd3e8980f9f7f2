"""Alembic, configured in code: applies migration scripts, writes new ones, and compares a database with the tables."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, MetaData, text

from ..schema import SCHEMA

# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def _is_ours(name: str | None, kind: str, _parents: object) -> bool:
    if kind == "schema":
        return name == SCHEMA
    # The checkpointer migrates its own tables.
    return not (kind == "table" and name and name.startswith("checkpoint"))


_OPTIONS: dict[str, Any] = {
    "version_table_schema": SCHEMA,
    "include_schemas": True,
    "include_name": _is_ours,
    "compare_server_default": True,
}


def upgrade(connection: Connection, versions: Path, revision: str = "heads") -> None:
    with _one_at_a_time:
        command.upgrade(_config(connection, versions), revision)


def write_revision(connection: Connection, versions: Path, metadata: MetaData, message: str) -> None:
    """Write the script that takes this database to `metadata`, numbered after the last."""
    number = len(list(versions.glob("[0-9]*.py"))) + 1
    with _one_at_a_time, _qualified_names(connection):
        command.revision(_config(connection, versions, metadata), message, autogenerate=True, rev_id=f"{number:04}")


def differences(connection: Connection, metadata: MetaData) -> list[Any]:
    """What a new migration would have to change; empty when the database matches `metadata`."""
    with _qualified_names(connection):
        return compare_metadata(MigrationContext.configure(connection, opts=_OPTIONS), metadata)


def _config(connection: Connection, versions: Path, metadata: MetaData | None = None) -> Config:
    config = Config(attributes={"connection": connection, "target_metadata": metadata, **_OPTIONS})
    config.set_main_option("path_separator", "newline")
    for option, folder in (("script_location", Path(__file__).parent), ("version_locations", versions)):
        config.set_main_option(option, str(folder).replace("%", "%%"))
    return config


@contextmanager
def _qualified_names(connection: Connection) -> Iterator[None]:
    """Reflection leaves the schema off names on the search path, and Alembic then takes them for other tables."""
    default, connection.dialect.default_schema_name = connection.dialect.default_schema_name, "public"
    try:
        with connection.begin_nested() as savepoint:
            connection.execute(text("SET LOCAL search_path = public"))
            yield
            savepoint.rollback()
    finally:
        connection.dialect.default_schema_name = default
