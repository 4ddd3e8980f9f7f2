"""Backups as files, and the rolling daily one of the private cluster."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from sqlalchemy import func, select, text

from ...domain.core.records import revisions
from ...domain.core.shared_settings import settle_shared
from ...domain.people.users import users
from ...settings import Settings
from ...storage.backups import Backup, back_up
from ...storage.backups.folder import daily_backups
from ...storage.backups.manifest import Manifest
from ...storage.backups.reading import BadBackup
from ...storage.database import Database
from ...tools.ledger.attachments import replacing


def folder_of(settings: Settings) -> Path:
    folder = settings.home / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def save(database: Database, path: Path, now: datetime) -> Manifest:
    with replacing(path) as file:
        return back_up(database, file, now)


def save_daily(database: Database, settings: Settings, now: datetime) -> None:
    """A server that someone else runs is theirs to back up. Old ones go only once the new one is safe."""
    if settings.database_url or not settings.backups_kept:
        return
    history = _History.of(database, now)
    if not history.revision:  # Nobody has used it, and its backup would pass for the one to restore.
        return
    path = folder_of(settings) / f"daily-{now:%Y-%m-%d}.zip"
    if path.exists() and not history.includes(path):
        path = path.with_stem(f"{path.stem}_{now:%H%M%S}")
    save(database, path, now)
    for old in [each for each in daily_backups(settings.home) if history.includes(each)][: -settings.backups_kept]:
        old.unlink(missing_ok=True)


def unrestored_backups(database: Database, settings: Settings, now: datetime) -> list[Path]:
    """The daily backups that hold data which the private cluster never had. Oldest first."""
    found = [] if settings.database_url else daily_backups(settings.home)
    history = _History.of(database, now)
    return [each for each in found if not history.includes(each)]


@dataclass(frozen=True)
class _History:
    """When a database's data began and how far it has come. A restore carries both over, and a deletion lowers neither.

    Counts of rows would not do: what a user erases must leave the backups in the end.
    """

    began: datetime
    revision: int

    @classmethod
    def of(cls, database: Database, now: datetime) -> Self:
        with database.transaction() as connection:
            first = connection.scalar(select(func.min(users.c.created_at)))
            began = settle_shared(connection, "data_began", (first or now).isoformat())
            revision = connection.scalar(text(f"SELECT last_value FROM {revisions.name} WHERE is_called"))
        return cls(datetime.fromisoformat(began), revision or 0)

    def includes(self, path: Path) -> bool:
        """Whether the backup is an earlier state of this data, or is too damaged to be worth keeping."""
        try:
            with path.open("rb") as file:
                manifest = Backup(file).manifest
        except BadBackup as error:
            return error.reason != "newer"
        except OSError:
            return False
        return self.began <= manifest.made_at and manifest.sequences.get(revisions.name, 0) <= self.revision
