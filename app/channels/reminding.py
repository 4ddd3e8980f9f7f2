"""Sending one of the outbox's deliveries to a chat."""

from collections.abc import Mapping
from contextlib import suppress

from ...adapters.channels.channel import CannotPush, Channel, ChannelError
from ...adapters.channels.mini_program import MiniProgram
from ...domain.conversation.channels.bindings import Binding, change_binding
from ...domain.conversation.channels.grants import add_grants
from ...domain.conversation.channels.messages import Queues
from ...domain.core.text import made_storable
from ...domain.schedule.delivery import outbox
from ...nodes.services import Services
from ...storage.errors import StorageError
from ...tools.runtime.call import Context
from . import buttons


def remind(
    services: Services, channels: Mapping[str, Channel], chat: Binding, delivery: outbox.OutgoingDelivery
) -> tuple[str | None, bool]:
    """Why it failed, if it did, and whether that is final."""
    assert delivery.notification
    context = Context.of_existing(chat.user_id)
    if not (channel := channels.get(chat.channel)):
        return "no_channel", False
    with services.unit(context) as unit:
        voice = unit.voice
    text, offered = delivery.text, buttons.for_notification(voice, delivery.notification)
    if offered and not channel.has_buttons:
        text, offered = f"{text}\n{voice.say('channel.answer_in_words')}", []
    parts = channel.split(text)
    for number, part in enumerate(parts):
        try:
            key = f"{chat.id.hex}-r{delivery.id}-{number}"
            channel.send(chat.identity, part, offered if number == len(parts) - 1 else [], key)
        except CannotPush:
            with services.unit(context) as unit:
                Queues(unit.connection, chat.id).keep_notification(
                    parts[number:], delivery.notification.reminder_uid, unit.moment
                )
            return "held", True
        except ChannelError as error:
            return made_storable(str(error)), False
    return None, False


def remind_in_mini_program(
    services: Services, program: MiniProgram | None, chat: Binding, delivery: outbox.OutgoingDelivery
) -> tuple[str | None, bool]:
    """The same, as a subscription message. One with no grant is not tried again: it would take a later reminder's."""
    about = delivery.notification
    assert about
    if not (program and program.template):
        return "no_channel", bool(program)
    context = Context.of_existing(chat.user_id)
    with services.unit(context) as unit:
        voice, at = unit.voice, (about.event_at or about.due).astimezone(unit.user.zone)
    try:
        program.notify(chat.identity, about.text or voice.say("reminder.untitled"), at, voice.language)
    except CannotPush:
        with services.unit(context) as unit:
            change_binding(unit.connection, chat.id, grants=0)
        return "no_grant", True
    except ChannelError as error:
        return made_storable(str(error)), False
    # An outage here must not have the message sent twice. WeChat's next refusal mends the count.
    with suppress(StorageError), services.unit(context) as unit:
        add_grants(unit.connection, chat.id, -1)
    return None, False
