"""Types for a tool's parameters. Those marked with a `Source` are checked against what the user said."""

from enum import Enum, auto
from typing import Annotated, Any

from pydantic import BeforeValidator, Field


class Source(Enum):
    """How a value that a model chose must show in the user's words or in a tool's result."""

    AMOUNT = auto()
    PAST_TIME = auto()
    FUTURE_TIME = auto()
    DURATION = auto()
    WORDS = auto()
    ZONE = auto()
    CURRENCY = auto()
    SECRET = auto()
    """Not checked, but kept out of the audit log and the transcript."""
    ADDRESS = auto()
    """Checked once the model has read outside text, in reads too."""
    LINKS = auto()
    """A text whose web addresses are checked likewise. The tool acts on its errand's `doubted`."""


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


ONE_OR_MORE = BeforeValidator(_as_list)
"""Lets a lone value stand for a list of one, as models often send it."""

Phrase = Annotated[str, Field(max_length=200)]

Amount = Annotated[Phrase, Source.AMOUNT]
"""A number or a sum, with its currency if the user named one: "12.50", "412/4", "1280日元"."""
PastTime = Annotated[Phrase, Source.PAST_TIME]
"""The user's words for a day, read backwards: "Friday" is the latest one."""
FutureTime = Annotated[Phrase, Source.FUTURE_TIME]
"""The user's words for a time or a repetition, read forwards."""
Duration = Annotated[Phrase, Source.DURATION]
Zone = Annotated[Phrase, Source.ZONE]
Currency = Annotated[Phrase, Source.CURRENCY]
Words = Annotated[str, Source.WORDS]
"""Text to store, which should be the user's own."""
Secret = Annotated[str, Field(max_length=2000), Source.SECRET]
"""A URL with a token or a password in it."""
Address = Annotated[str, Field(min_length=1, max_length=2000), Source.ADDRESS]
"""A URL that the tool will open."""

Id = Annotated[int, Field(ge=0, lt=2**31)]
Ids = Annotated[tuple[Id, ...], ONE_OR_MORE, Field(max_length=1000)]
Limit = Annotated[int, Field(ge=1, le=100_000)]
Lines = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=500)], ...], ONE_OR_MORE]
