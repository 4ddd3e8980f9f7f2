"""Starting up for one command: the settings, the log and the assistant."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import SettingsError

from ...domain.core.text import checked_id
from ...domain.people.access.logins import member
from ...domain.people.users import OWNER
from ...language.wording import Localizer
from ...settings import Settings, faults_in
from ...storage.backups.folder import backup_without_cluster
from ..keeper import Daykeeper
from ..people.defaults import defaults_from
from .context import CommandContext
from .demo import isolating_settings
from .errors import CommandError
from .screen import Screen


class Launch:
    """`loaded` takes the start-up spinner off the screen, and `resources` are closed when the command ends."""

    def __init__(
        self, home: Path | None, resources: ExitStack, loaded: Callable[[], None], *, demo: bool = False
    ) -> None:
        self.resources, self.loaded, self.demo = resources, loaded, demo
        self._given: dict[str, Any] = {"home": home} if home else {}
        self._given |= isolating_settings() if demo else {}
        try:
            self.settings = Settings(**self._given)
            self.defaults = defaults_from(self.settings)
        except (ValidationError, SettingsError) as error:
            raise CommandError(faults_in(error)) from None
        except ValueError as error:
            raise CommandError(str(error)) from None
        self.voice = Localizer(self.defaults.language, datetime.now(UTC))
        self.log = self.settings.home / "daykeeper.log"

    def keeper(self, *, restoring: bool = False) -> Daykeeper:
        """An assistant that has not connected yet."""
        if not (restoring or self.settings.database_url) and (backup := backup_without_cluster(self.settings.home)):
            self.loaded()
            Screen(errors=True).write(self.voice.say("backup.no_cluster", path=backup), "asking")
        keeper = Daykeeper(**self._given)
        self.resources.callback(keeper.close)
        return keeper

    def command(self, user: str | None = None, *, existing: bool = False) -> CommandContext:
        """With `existing`, a slip in the name is refused, where it would make a user and show their empty data."""
        user, keeper = checked_user(user), self.keeper()
        if existing and user != OWNER:
            with keeper.database.transaction() as connection:
                member(connection, user)
        command = CommandContext(keeper, user, self.log)
        self.voice = command.voice
        self.loaded()
        return command

    def apology(self) -> str:
        return self.voice.say("terminal.failed", log=self.log)


def checked_user(user: str | None) -> str:
    return OWNER if user is None else checked_option(user, "--user")


def checked_option(value: str, option: str) -> str:
    try:
        return checked_id(value, option)
    except ValueError as error:
        raise CommandError(str(error)) from None
