"""Writes a new migration, for developers."""

import tempfile
from pathlib import Path

from sqlalchemy import MetaData

from ..settings import Settings
from . import jobs  # noqa: F401 - declares the jobs table
from .database import Database
from .migrations import VERSIONS
from .migrations.scripts import write_revision


def autogenerate(metadata: MetaData, message: str) -> None:
    """Compare `metadata` with a scratch cluster that has every migration so far, and write the difference."""
    VERSIONS.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as home,
        Database(Settings(home=Path(home), database_url=None)) as database,
        database.transaction() as connection,
    ):
        write_revision(connection, VERSIONS, metadata, message)
