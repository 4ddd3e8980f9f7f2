"""What a button holds, and what pressing one does. Each names the turn or the notification that it stands under."""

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

ANSWER = "answer"
_TOOLS = {"done": "schedule_done", "snooze": "schedule_snooze"}
_LONGEST_LABEL = 60


def options_of(voice: Localizer, answer: Answer) -> list[Option]:
    if answer.awaiting == "confirmation":
        return [
            Option(label=word, say=word) for word in (voice.say(f"channel.buttons.{each}") for each in ("yes", "no"))
        ]
    return next((card.choices for card in reversed(answer.cards) if card.choices), [])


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
