"""Backups as files, and the rolling daily one of the private cluster."""

from datetime import datetime
from pathlib import Path

from ...settings import Settings
from ...storage.backups import back_up
from ...storage.backups.manifest import Manifest
from ...storage.database import Database
from ...tools.ledger.attachments import replacing


def folder_of(settings: Settings) -> Path:
    folder = settings.home / "backups"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def save(database: Database, path: Path, now: datetime) -> Manifest:
    with replacing(path) as file:
        return back_up(database, file, now)


def daily_backups(settings: Settings) -> list[Path]:
    """Oldest first."""
    return sorted((settings.home / "backups").glob("daily-????-??-??.zip"))


def save_daily(database: Database, settings: Settings, now: datetime) -> None:
    """A server that someone else runs is theirs to back up. Old ones go only once the new one is safe."""
    if settings.database_url or not settings.backups_kept:
        return
    save(database, folder_of(settings) / f"daily-{now:%Y-%m-%d}.zip", now)
    for path in daily_backups(settings)[: -settings.backups_kept]:
        path.unlink(missing_ok=True)
