"""The folder of backups under a home."""

from pathlib import Path


def daily_backups(home: Path) -> list[Path]:
    """Oldest first."""
    return sorted((home / "backups").glob("daily-????-??-??*.zip"))


def backup_without_cluster(home: Path) -> Path | None:
    """The latest daily backup of a home whose private cluster is gone."""
    found = [] if (home / "postgres" / "data").is_dir() else daily_backups(home)
    return found[-1] if found else None
