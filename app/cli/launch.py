"""Starting up for one command: the settings, the log and the assistant."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import SettingsError

from ...domain.access.logins import member
from ...domain.accounts import OWNER
from ...domain.refusals import Refusal
from ...domain.text import checked_id
from ...language.wording import Voice
from ...settings import Settings, faults_in
from ..keeper import Daykeeper
from ..system import defaults_from
from .boundary import Complaint
from .visit import Visit


class Launch:
    """`loaded` takes the start-up spinner off the screen, and `resources` are closed when the command ends."""

    def __init__(self, home: Path | None, resources: ExitStack, loaded: Callable[[], None]) -> None:
        self.resources, self.loaded = resources, loaded
        self._given: dict[str, Any] = {"home": home} if home else {}
        try:
            self.settings = Settings(**self._given)
            self.defaults = defaults_from(self.settings)
        except (ValidationError, SettingsError) as error:
            raise Complaint(faults_in(error)) from None
        except ValueError as error:
            raise Complaint(str(error)) from None
        self.voice = Voice(self.defaults.language, datetime.now(UTC))
        self.log = self.settings.home / "daykeeper.log"

    def keeper(self) -> Daykeeper:
        """An assistant that has not connected yet."""
        keeper = Daykeeper(**self._given)
        self.resources.callback(keeper.close)
        return keeper

    def visit(self, user: str | None = None, *, existing: bool = False) -> Visit:
        """With `existing`, a slip in the name is refused, where it would make a user and show their empty data."""
        user, keeper = checked_user(user), self.keeper()
        if existing and user != OWNER:
            try:
                with keeper.database.transaction() as connection:
                    member(connection, user)
            except Refusal as refusal:
                raise Complaint(refusal.worded(self.voice)) from None
        visit = Visit(keeper, user, self.log)
        self.voice = visit.voice
        self.loaded()
        return visit

    def apology(self) -> str:
        return self.voice.say("terminal.failed", log=self.log)


def checked_user(user: str | None) -> str:
    return OWNER if user is None else checked_option(user, "--user")


def checked_option(value: str, option: str) -> str:
    try:
        return checked_id(value, option)
    except ValueError as error:
        raise Complaint(str(error)) from None
