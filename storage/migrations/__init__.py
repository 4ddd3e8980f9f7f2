"""Brings a database up to this release's schema. Alembic is slow to import, so it is loaded only when there is work."""

import re
from pathlib import Path

from psycopg.errors import InsufficientPrivilege, ReadOnlySqlTransaction
from sqlalchemy import Connection, exc, text

from ..errors import StorageError
from ..schema import SCHEMA

VERSIONS = Path(__file__).with_name("versions")

# The two-number form shares no keys with `Locks`, which uses the one-number form.
SET_UP_LOCK = "SELECT pg_advisory_xact_lock(1684109675, 1)"


def migrate(connection: Connection, versions: Path = VERSIONS) -> None:
    """Apply what is missing, in the caller's transaction, one process at a time."""
    try:
        if _is_current(connection, versions):
            return
        connection.execute(text(SET_UP_LOCK))
        if _is_current(connection, versions):
            return
        # IF NOT EXISTS would demand the right to create schemas even of a user who was given this one.
        if not _has_schema(connection):
            connection.execute(text(f"CREATE SCHEMA {SCHEMA}"))
        from .scripts import upgrade

        upgrade(connection, versions)
    except exc.DBAPIError as error:
        if isinstance(error.orig, InsufficientPrivilege):
            raise StorageError(
                f"The database user may not set up Daykeeper's tables: {error.orig.diag.message_primary}. "
                f"Ask the database's owner to run `CREATE SCHEMA {SCHEMA} AUTHORIZATION <user>`, "
                "or connect as the user who owns that schema."
            ) from error
        if isinstance(error.orig, ReadOnlySqlTransaction):
            raise StorageError(
                "The database is read-only. Name one that takes writes in DAYKEEPER_DATABASE_URL."
            ) from error
        raise


def known_revisions(versions: Path = VERSIONS) -> set[str]:
    return _revisions(versions, "revision")


def _is_current(connection: Connection, versions: Path) -> bool:
    if not _has_schema(connection):
        return False
    known, replaced = known_revisions(versions), _revisions(versions, "down_revision")
    applied = _applied(connection)
    if applied - known:
        raise StorageError(
            "This database was last used by a newer release of Daykeeper, and has been left as it is. "
            "Upgrade Daykeeper to open it."
        )
    return applied == known - replaced


# These two query the catalogue: to_regclass answers from a cache that waiting on an advisory lock does not refresh.
def _has_schema(connection: Connection) -> bool:
    return bool(connection.scalar(text(f"SELECT 1 FROM pg_namespace WHERE nspname = '{SCHEMA}'")))


def _applied(connection: Connection) -> set[str]:
    table = text(f"SELECT 1 FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename = 'alembic_version'")
    if not connection.scalar(table):
        return set()
    return set(connection.scalars(text(f"SELECT version_num FROM {SCHEMA}.alembic_version")))


def _revisions(versions: Path, variable: str) -> set[str]:
    """The ids that migration files assign to `variable`, read without running them."""
    assignment = re.compile(rf"^{variable}\b[^=\n]*=(.*)", re.MULTILINE)
    values = (value for file in versions.glob("*.py") for value in assignment.findall(file.read_text("utf-8")))
    return {revision for value in values for revision in re.findall(r"""["']([^"']+)["']""", value)}
