"""Making a backup, from one snapshot, while Daykeeper goes on running."""

from datetime import datetime
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from psycopg import Connection, sql

from ..checkpoints import applied_migrations
from ..database import Database
from ..schema import SCHEMA
from .manifest import FORMAT, MANIFEST, Contents, Manifest, member_of, tables_in, target_of, use_portable_text

_SEQUENCES = "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = %s AND last_value IS NOT NULL"


def back_up(database: Database, file: BinaryIO, now: datetime) -> Manifest:
    with database.driver_connection() as connection, connection.transaction(), ZipFile(file, "w", ZIP_DEFLATED) as zip:
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        use_portable_text(connection)
        manifest = Manifest(
            format=FORMAT,
            made_at=now,
            revisions=[each for (each,) in connection.execute(f"SELECT version_num FROM {SCHEMA}.alembic_version")],
            checkpoint_migrations=applied_migrations(connection),
            tables={name: _copy(connection, zip, name, columns) for name, columns in tables_in(connection).items()},
            # Sequences are outside the snapshot. Read last, they are past every number in it.
            sequences=dict(connection.execute(_SEQUENCES, [SCHEMA]).fetchall()),
        )
        zip.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _copy(connection: Connection, zip: ZipFile, table: str, columns: list[str]) -> Contents:
    with connection.cursor() as cursor, zip.open(member_of(table), "w", force_zip64=True) as member:
        with cursor.copy(sql.SQL("COPY {} TO STDOUT").format(target_of(table, columns))) as rows:
            for row in rows:
                member.write(row)
        return Contents(columns=columns, rows=cursor.rowcount)
