"""What a button holds, and what pressing one does. Each names its turn, pending message or notification."""

from uuid import UUID

from ...adapters.channels.channel import Button
from ...domain.core.calls.outcomes import kept_outcome
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.schedule.inbox import Notification, occurrences
from ...domain.schedule.reminders import Reminder, reminders
from ...language.wording import Localizer
from ...nodes.replies.cards import Option
from ...nodes.state import Answer
from ...tool_call import ToolCall
from .offers import numbered_settlings, settling_message, settlings_of

ANSWER, PENDING = "answer", "pending"
_TOOLS = {"done": "schedule_done", "snooze": "schedule_snooze"}
_LONGEST_LABEL = 60


def options_of(voice: Localizer, answer: Answer) -> list[Option]:
    if answer.awaiting == "confirmation":
        return [
            Option(label=word, say=word) for word in (voice.say(f"channel.buttons.{each}") for each in ("yes", "no"))
        ]
    return next((card.choices for card in reversed(answer.cards) if card.choices), [])


def numbered_options(voice: Localizer, answer: Answer) -> list[Option]:
    """What a typed number picks in an app with no buttons. The reader takes the number of a question's choice."""
    if settlings_of(voice, answer):
        return numbered_settlings(voice, answer)
    return options_of(voice, answer) if answer.awaiting == "confirmation" else []


def for_answer(voice: Localizer, turn_id: int, answer: Answer) -> list[Button]:
    settlings = settlings_of(voice, answer)
    lasting = [Button(label=each.label, data=f"{PENDING}:{each.pending_id}:{each.choice}") for each in settlings]
    return lasting or for_turn(turn_id, options_of(voice, answer))


def settlement_for(voice: Localizer, data: str) -> tuple[int, str]:
    """The pending message that a button stands under, and the words that settle it."""
    try:
        _, number, choice = data.split(":")
        if not (number.isdecimal() and len(number) < 18 and choice.isalpha()):
            raise Refusal("channel.stale_button")
        return int(number), settling_message(voice, int(number), choice)
    except (KeyError, ValueError):
        raise Refusal("channel.stale_button") from None


def for_turn(turn_id: int, options: list[Option]) -> list[Button]:
    numbered = enumerate(options, 1)
    return [Button(label=each.label[:_LONGEST_LABEL], data=f"{ANSWER}:{turn_id}:{n}") for n, each in numbered]


def for_notification(voice: Localizer, notification: Notification) -> list[Button]:
    actions = _TOOLS if notification.kind in ("reminder", "nag") else ()
    return [Button(label=voice.say(f"channel.buttons.{each}"), data=f"{each}:{notification.uid}") for each in actions]


def tool_call_for(unit: UnitOfWork, data: str, key: str) -> ToolCall:
    """The call behind Done or Snooze. Under an earlier firing of a series, they must not answer the latest."""
    action, _, uid = data.partition(":")
    try:
        tool, fired = _TOOLS[action], unit.newest(Notification, occurrences.c.uid == UUID(uid), limit=1)
    except (KeyError, ValueError):
        raise Refusal("channel.stale_button") from None
    found = unit.newest(Reminder, reminders.c.uid == fired[0].reminder_uid, limit=1) if fired else []
    if not found:
        raise Refusal("channel.answered_already")
    reminder = found[0]
    is_open = reminder.fired_at and (reminder.fired_at == fired[0].due or reminder.nag or not reminder.repeats)
    if not (is_open or kept_outcome(unit.connection, unit.user.id, key)):
        raise Refusal("channel.answered_already")
    return ToolCall(tool=tool, arguments={"ids": [reminder.id]}, key=key)
