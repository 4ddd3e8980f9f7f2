"""`daykeeper backup` and `daykeeper restore`."""

from pathlib import Path

from ...domain.people.users import is_anything_stored
from ...storage.backups import Backup, restore
from ...storage.backups.reading import BadBackup, InUse
from ..jobs.backups import folder_of, save
from ..keeper import Daykeeper
from ..people.ways_in import keeping_ways_in
from .errors import CommandError
from .launch import Launch
from .screen import Screen


def back_up_to(launch: Launch, path: Path) -> None:
    keeper, voice, path = launch.keeper(), launch.voice, path.expanduser()
    if path.exists() and not path.is_file():
        raise CommandError(voice.say("backup.not_a_file", path=path))
    try:
        manifest = save(keeper.database, path.resolve(), keeper.clock())
    except OSError as error:
        raise CommandError(voice.say("terminal.export.unwritable", path=path, reason=error.strerror)) from None
    launch.loaded()
    Screen().write(voice.say("backup.saved", path=path, rows=f"{manifest.rows:,}"), "done")


def restore_from(launch: Launch, path: Path, *, replace: bool) -> None:
    keeper, voice, screen = launch.keeper(restoring=True), launch.voice, Screen()
    try:
        with path.expanduser().open("rb") as file:
            backup = Backup(file)
            earlier = _saved_first(launch, keeper, replace=replace)
            try:
                with keeping_ways_in(keeper.database):
                    left_out = restore(keeper.database, backup)
            except (BadBackup, InUse):
                if earlier:  # Nothing was replaced, and nothing would ever prune the copy.
                    earlier.unlink()
                raise
    except OSError as error:
        raise CommandError(voice.say("backup.unreadable", path=error.filename or path, reason=error.strerror)) from None
    except BadBackup as error:
        raise CommandError(voice.say(f"backup.{error.reason}", path=path)) from None
    except InUse:
        raise CommandError(voice.say("backup.in_use")) from None
    launch.loaded()
    made = f"{backup.manifest.made_at:%Y-%m-%d %H:%M %Z}"
    screen.write(voice.say("backup.restored", made=made, rows=f"{backup.manifest.rows:,}"), "done")
    if left_out:
        screen.write(voice.say("backup.left_out", tables=voice.listing(left_out)), "asking")
    if earlier:
        screen.write(voice.say("backup.earlier", path=earlier), "quiet")


def _saved_first(launch: Launch, keeper: Daykeeper, *, replace: bool) -> Path | None:
    """Where what is about to be replaced has been saved, so that a restore can be undone too."""
    with keeper.database.transaction() as connection:
        if not is_anything_stored(connection):
            return None
    if not replace:
        raise CommandError(launch.voice.say("backup.not_empty"))
    now = keeper.clock()
    path = folder_of(keeper.settings) / f"before-restore-{now:%Y-%m-%d-%H%M%S}.zip"
    save(keeper.database, path, now)
    return path
