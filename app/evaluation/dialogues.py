"""A dialogue: what is there before it, what the user says, and what must be there after."""

import tomllib
from datetime import date as Date  # noqa: N812 - a field is named `date`
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, NaiveDatetime, ValidationError

from ...domain.ledger import Category, Kind
from ...domain.people.users import ProfileField

OWN_FILES = sorted(Path(__file__).parent.glob("*.toml"))

_PLACES = {"en": ("America/Chicago", "USD"), "zh": ("Asia/Shanghai", "CNY")}


class BadDialogues(Exception):
    """The message names the file or the dialogue, and what is wrong there."""


class _Strict(BaseModel, frozen=True, extra="forbid"):
    """A misspelt key must not pass for a check that succeeded."""


class Entry(_Strict, frozen=True):
    amount: Decimal
    kind: Kind = "expense"
    date: Date | None = None
    """By default, the dialogue's day."""
    currency: str | None = None
    """By default, the user's."""
    category: Category | None = None


class Reminder(_Strict, frozen=True):
    text: str = ""
    """Words that its text holds."""
    at: Annotated[list[NaiveDatetime], Field(min_length=1)]
    """Its next local times. A one-off has one, so two or more mean that it repeats."""


class Line(_Strict, frozen=True):
    say: Annotated[str, Field(min_length=1)]
    shows: list[str] = []
    """Words that the reply holds."""
    awaiting: Literal["answer", "confirmation"] | None = None
    """Where this is set, the turn must ask and change nothing."""


def _names_a_tool(call: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(call.get("tool"), str):
        raise ValueError('a call needs its tool, as in tool = "ledger_insert"')
    return call


class Dialogue(_Strict, frozen=True):
    """Each of `entries`, `reminders` and `memories` is the whole list at the end. One left out must not change."""

    name: Annotated[str, Field(min_length=1)]
    language: Literal["en", "zh"] = "en"
    timezone: str | None = None
    currency: str | None = None
    now: NaiveDatetime = Field(default="2027-04-14T10:00", validate_default=True)  # pyright: ignore[reportAssignmentType]
    given: list[Annotated[dict[str, Any], AfterValidator(_names_a_tool)]] = []
    turns: Annotated[
        list[Annotated[Line, BeforeValidator(lambda line: {"say": line} if isinstance(line, str) else line)]],
        Field(min_length=1),
    ]
    entries: list[Entry] | None = None
    reminders: list[Reminder] | None = None
    memories: list[str] | None = None
    profile: dict[ProfileField, str] = {}

    @property
    def first_profile(self) -> dict[str, str]:
        zone, currency = _PLACES[self.language]
        return {"language": self.language, "timezone": self.timezone or zone, "currency": self.currency or currency}

    def is_called(self, words: str) -> bool:
        """Whether these are whole parts of its name: "en" is in "en-ledger-tip", and not in "zh-rent"."""
        return f"-{words}-" in f"-{self.name}-"


class _File(_Strict, frozen=True):
    dialogue: Annotated[list[Dialogue], Field(min_length=1)]


def read_dialogues(path: Path) -> list[Dialogue]:
    try:
        return _File.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig"))).dialogue
    except OSError as error:
        raise BadDialogues(f"Cannot open {path}: {error.strerror}.") from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise BadDialogues(f"{path} is not TOML in UTF-8: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f" {step + 1}" if isinstance(step, int) else f" → {step}" for step in fault["loc"])
        raise BadDialogues(f"In {path}, {place.removeprefix(' → ')} is wrong: {fault['msg']}.") from None


def own_dialogues() -> list[Dialogue]:
    return [dialogue for path in OWN_FILES for dialogue in read_dialogues(path)]
