"""The two ways in which the rules decline: a refusal and a question."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...language.reader.reading import Choice
from ...language.wording import Invalid, Localizer
from .text import made_storable


class Refusal(Exception):
    """Something that cannot be done as asked. `key` names its wording in the replies."""

    def __init__(self, key: str, /, **values: Any) -> None:
        super().__init__(key, values)
        self.key = key
        self.values = values

    def worded(self, voice: Localizer) -> str:
        return voice.say(self.key, **self.values)


class Unfit(Refusal):
    """Values that failed validation. Its wording is given the first few `faults`, and the first one's `reason`."""

    def __init__(self, key: str, errors: Sequence[Mapping[str, Any]], /, **values: Any) -> None:
        super().__init__(key, **values)
        self.faults = [Invalid(each) for each in errors[:3]]

    def worded(self, voice: Localizer) -> str:
        faults = voice.say("format.space").join(dict.fromkeys(each.worded(voice) for each in self.faults))
        return made_storable(voice.say(self.key, faults=faults, reason=self.faults[0].reason(voice), **self.values))


class Unclear(Refusal):
    """Something to ask the user. The answer goes into the argument named by `slot`."""

    def __init__(self, key: str, /, *, slot: str | None, choices: Sequence[Choice] = (), **values: Any) -> None:
        super().__init__(key, **values)
        self.slot = slot
        self.choices = list(choices)

    def worded(self, voice: Localizer) -> str:
        options = (f"{number}. {choice.label}" for number, choice in enumerate(self.choices, 1))
        return "\n".join([super().worded(voice), *options])
