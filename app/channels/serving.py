"""Working through one chat's queues. Its lock keeps that to one thread of one process, and dies with the process."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import Any
from uuid import UUID

from sqlalchemy import Row

from ...adapters.channels.channel import Button, CannotPush, Channel, ChannelError, Incoming, Refused
from ...domain.conversation.channels.bindings import Binding, Bindings, change_binding, find_binding
from ...domain.conversation.channels.messages import Queues
from ...domain.core.text import made_storable
from ...domain.people.users import Erased
from ...storage.errors import LockTimeout, StorageError
from ...storage.outages import in_the_end
from ...tools.runtime.call import Context
from ..keeper import Daykeeper
from .answering import Answering, Reply

logger = logging.getLogger(__name__)

MOST_REFUSALS = 3
MOST_CRASHES = 3
MOST_ATTEMPTS = 10
"""At one message. Their waits give a platform five minutes to hand over a file."""


def serve_chat(keeper: Daykeeper, binding_id: UUID, stopping: Event) -> None:
    lost = Event()
    with suppress(LockTimeout, Erased), keeper.database.locks.hold(f"chat/{binding_id}", timeout=0.2, lost=lost):
        while not (stopping.is_set() or lost.is_set()):
            with keeper.database.transaction() as connection:
                if not (binding := find_binding(connection, binding_id)):
                    return
                queues = Queues(connection, binding_id)
                reply = queues.next_reply()
                message = None if reply else queues.begin_next()
            chat = Chat(keeper, keeper.channels[binding.channel], binding)
            if reply:
                chat.send(reply, stopping)
            elif message:
                chat.answer(message)
            else:
                return


@dataclass(frozen=True)
class Chat:
    """No transaction is open while a platform or a model is waited for."""

    keeper: Daykeeper
    channel: Channel
    binding: Binding

    def answer(self, message: Row[Any]) -> None:
        answering = Answering(self.keeper, self.channel, self.binding, Incoming(**message.content))
        try:
            reply = answering.reply() if message.attempts <= MOST_ATTEMPTS else answering.given_up("channel.failed")
        except StorageError:
            raise
        except ChannelError as error:
            if message.attempts < MOST_ATTEMPTS:
                return self._put_off(message, error.retry_after)
            reply = answering.given_up("channel.no_file", detail=str(error))
        except Exception:  # The boundary: one message must not block its chat for ever.
            logger.exception("A message from %s could not be answered", self.channel.name)
            if message.attempts < MOST_CRASHES:
                return self._put_off(message)
            reply = answering.given_up("channel.failed")
        return self._unbind(reply) if reply.unbinds else self._keep(message, reply)

    def send(self, reply: Row[Any], stopping: Event) -> None:
        """The record of the send outwaits an outage. If the process dies first, the reply is sent again."""
        buttons, failure = [Button(**each) for each in reply.buttons], None
        try:
            self.channel.send(self.binding.identity, reply.text, buttons, f"{self.binding.id.hex}-{reply.id}")
        except ChannelError as error:
            failure = error
        in_the_end(partial(self._record, reply, failure), unless=stopping.is_set)

    def _record(self, reply: Row[Any], failure: ChannelError | None) -> None:
        with self.keeper.database.transaction() as connection:
            queues, trouble = Queues(connection, self.binding.id), None
            if isinstance(failure, CannotPush):
                queues.hold_replies()
            elif failure:
                trouble = made_storable(str(failure))
                logger.warning("A reply was not sent to %s: %s", self.channel.name, trouble)
                queues.put_off_reply(reply, failure.retry_after)
            if not failure or (isinstance(failure, Refused) and reply.attempts + 1 >= MOST_REFUSALS):
                queues.remove_replies([reply.id])
            if trouble != self.binding.trouble:
                change_binding(connection, self.binding.id, trouble=trouble)

    def _put_off(self, message: Row[Any], at_least: float = 0) -> None:
        with self.keeper.database.transaction() as connection:
            Queues(connection, self.binding.id).put_off_message(message, at_least)

    def _keep(self, message: Row[Any], reply: Reply) -> None:
        parts, buttons = self.channel.split(reply.text), [each.model_dump() for each in reply.buttons]
        with self.keeper.database.transaction() as connection:
            queues = Queues(connection, self.binding.id)
            if queues.finish(message.id):
                queues.add_reply(parts, buttons, self.keeper.clock(), proposes=reply.proposes)
                if reply.next_thread:
                    change_binding(connection, self.binding.id, thread_id=reply.next_thread)

    def _unbind(self, reply: Reply) -> None:
        """The queues go with the binding, so the farewell is tried only once. A waiting webhook words its own."""
        with self.keeper.unit(Context.of_existing(self.binding.user_id)) as unit:
            Bindings(unit).unbind(self.binding.id)
        if not self.channel.replies_in_response:
            with suppress(ChannelError):
                self.channel.send(self.binding.identity, reply.text)
