"""Sending one of the outbox's letters to a chat."""

from collections.abc import Mapping

from ...adapters.channels.channel import CannotPush, Channel, ChannelError
from ...domain.channels.bindings import Binding
from ...domain.channels.messages import Queues
from ...domain.delivery import outbox
from ...domain.text import made_storable
from ...nodes.services import Services
from ...tools.call import Context
from . import buttons


def remind(
    services: Services, channels: Mapping[str, Channel], chat: Binding, letter: outbox.Letter
) -> tuple[str | None, bool]:
    """Why it failed, if it did, and whether that is final."""
    assert letter.notification
    context = Context.of_existing(chat.user_id)
    if not (channel := channels.get(chat.channel)):
        return "no_channel", False
    with services.unit(context) as unit:
        voice = unit.voice
    text, offered = letter.text, buttons.for_notification(voice, letter.notification)
    if offered and not channel.has_buttons:
        text, offered = f"{text}\n{voice.say('channel.answer_in_words')}", []
    parts = channel.split(text)
    for number, part in enumerate(parts):
        try:
            key = f"{chat.id.hex}-r{letter.id}-{number}"
            channel.send(chat.identity, part, offered if number == len(parts) - 1 else [], key)
        except CannotPush:
            with services.unit(context) as unit:
                Queues(unit.connection, chat.id).keep_notification(
                    parts[number:], letter.notification.reminder_uid, unit.moment
                )
            return "held", True
        except ChannelError as error:
            return made_storable(str(error)), False
    return None, False
