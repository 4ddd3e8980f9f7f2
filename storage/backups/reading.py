"""Restoring a backup, in one transaction: the database ends up whole, or as it was."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast
from zipfile import BadZipFile, ZipFile

import psycopg
from psycopg import sql

from ..checkpoints import Checkpointer, apply_migrations
from ..database import Database
from ..errors import StorageError
from ..migrations import SET_UP_LOCK, VERSIONS, known_revisions, migrate
from ..schema import SCHEMA
from .manifest import FORMAT, MANIFEST, Manifest, member_of, tables_in, target_of, use_portable_text

_MOST_MANIFEST = 2**22
_CHUNK = 2**16

_OTHERS = """
SELECT FROM pg_stat_activity
WHERE datname = current_database() AND application_name = current_setting('application_name')
  AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
_SET_SEQUENCE = "SELECT setval(to_regclass(format('%%I.%%I', %s::text, %s::text)), %s)"
# The schema itself stays, since its owner may have no right to make another. So does what an extension put in it.
_DROPS = """
SELECT format('DROP %%s IF EXISTS %%s CASCADE', type, identity)
FROM pg_depend d, pg_identify_object(classid, objid, 0)
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = %s::regnamespace
  AND type IN ('table', 'sequence', 'function')
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = d.classid AND objid = d.objid AND deptype = 'e')
ORDER BY type DESC
"""


class BadBackup(StorageError):
    """`reason` is "foreign", "damaged" or "newer"."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"The backup cannot be restored: it is {reason}.")
        self.reason = reason


class InUse(StorageError):
    def __init__(self) -> None:
        super().__init__("Another Daykeeper is using the database. Stop it before restoring.")


class Backup:
    """A file whose manifest this release can read."""

    def __init__(self, file: BinaryIO) -> None:
        starts_well = file.read(2) == b"PK"
        try:
            self._zip = ZipFile(file)
            with self._zip.open(MANIFEST) as member:
                described = json.loads(member.read(_MOST_MANIFEST))
            if described["format"] > FORMAT:
                raise BadBackup("newer")
            self.manifest = Manifest(**described)
        except (BadZipFile, zlib.error) as error:
            raise BadBackup("damaged" if starts_well else "foreign") from error
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise BadBackup("foreign") from error
        too_many = self.manifest.checkpoint_migrations > len(Checkpointer.MIGRATIONS)
        if too_many or set(self.manifest.revisions) - known_revisions():
            raise BadBackup("newer")

    def rows_of(self, table: str) -> Iterator[bytes]:
        with self._zip.open(member_of(table)) as member:
            yield from iter(lambda: member.read(_CHUNK), b"")


def restore(database: Database, backup: Backup) -> list[str]:
    """Replace everything with the backup, and bring that up to this release. Nothing else may be using the database.

    Returns the backup's tables that are not Daykeeper's own, which are left out.
    """
    from ..migrations.scripts import upgrade

    manifest = backup.manifest
    with database.transaction() as transaction:
        transaction.exec_driver_sql(SET_UP_LOCK)
        connection = cast(psycopg.Connection, transaction.connection.driver_connection)
        if connection.execute(_OTHERS).rowcount:
            raise InUse
        use_portable_text(connection)
        for (drop,) in connection.execute(_DROPS, [SCHEMA]).fetchall():
            connection.execute(drop)
        for revision in manifest.revisions:
            upgrade(transaction, VERSIONS, revision)
        apply_migrations(connection, manifest.checkpoint_migrations)
        tables = tables_in(connection)
        with _blaming_the_file():
            for table in tables:
                _load(connection, backup, table)
            for name, value in manifest.sequences.items():
                connection.execute(_SET_SEQUENCE, [SCHEMA, name, value])
        migrate(transaction)
        left_out = manifest.tables.keys() - tables.keys()
        if left_out & tables_in(connection).keys():  # Ours after all, so the manifest names the wrong revision.
            raise BadBackup("damaged")
    return sorted(left_out)


def _load(connection: psycopg.Connection, backup: Backup, table: str) -> None:
    """The table's own triggers only announce changes, so they are kept quiet. Foreign keys are checked."""
    contents, name = backup.manifest.tables[table], sql.Identifier(SCHEMA, table)
    connection.execute(sql.SQL("ALTER TABLE {0} DISABLE TRIGGER USER; DELETE FROM {0}").format(name))
    with connection.cursor() as cursor:
        with cursor.copy(sql.SQL("COPY {} FROM STDIN").format(target_of(table, contents.columns))) as copy:
            for chunk in backup.rows_of(table):
                copy.write(chunk)
        if cursor.rowcount != contents.rows:
            raise BadBackup("damaged")
    connection.execute(sql.SQL("ALTER TABLE {0} ENABLE TRIGGER USER; ANALYZE {0}").format(name))


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    faults = (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.UndefinedColumn)
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, *faults) as error:
        raise BadBackup("damaged") from error
    except psycopg.OperationalError as error:
        reason = error.diag.message_primary or "the connection was lost"
        raise StorageError(f"The database could not take the backup, and is as it was: {reason}.") from error
