"""The choices under an offer or an unread message, for chat apps and the terminal.

Each is sent as a message that names the pending one, such as "pending 41 yes", so it holds whatever was said since.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...language.wording import Localizer
from ...nodes.replies.cards import Option
from ...nodes.state import Answer


class Settling(NamedTuple):
    pending_id: int
    choice: str
    """"yes", "no", "edit" or an act."""
    label: str


def settlings_of(voice: Localizer, answer: Answer) -> list[Settling]:
    """Empty where the reply leaves nothing pending, or first needs a yes to another proposal or a pick from a list."""
    pending = answer.dialogue.focus.pending
    if not pending or all(card.pending_id != pending.id for card in answer.cards):
        return []
    if pending.proposal_id:
        choices = ["yes", "no", "edit", *pending.choices]
    elif pending.choices and answer.awaiting != "confirmation" and not _lists_choices(answer):
        choices = [*pending.choices, "no"]
    else:
        return []
    labels = {each: voice.say(f"pending.choices.{each}").capitalize() for each in choices}
    if pending.proposal_id:
        labels |= {each: voice.say(f"channel.buttons.{each}") for each in ("yes", "no")}
    return [Settling(pending.id, choice, label) for choice, label in labels.items()]


def settling_message(voice: Localizer, pending_id: int, choice: str) -> str:
    """Raises KeyError for an unknown choice."""
    return voice.say("pending.numbered", id=pending_id, choice=voice.say(f"pending.choices.{choice}"))


def numbered_settlings(voice: Localizer, answer: Answer) -> list[Option]:
    """For a screen with no buttons. Empty if a question in the same reply has taken the numbers."""
    settlings = [] if _lists_choices(answer) else settlings_of(voice, answer)
    return [Option(label=each.label, say=settling_message(voice, each.pending_id, each.choice)) for each in settlings]


def numbered(options: Sequence[Option]) -> list[str]:
    return [f"{number}. {each.label}" for number, each in enumerate(options, 1)]


def picked(options: Sequence[Option], text: str) -> Option | None:
    """The option whose number is all that the text says."""
    number = text.strip()
    return options[int(number) - 1] if is_number(number) and 0 < int(number) <= len(options) else None


def is_number(text: str) -> bool:
    return len(text) <= 2 and text.isdecimal()


def _lists_choices(answer: Answer) -> bool:
    return any(card.choices and card.pending_id is None for card in answer.cards)
