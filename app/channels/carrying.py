"""Answering in the webhook's own response, for WeChat, which waits five seconds and asks three times."""

import asyncio
import time
from dataclasses import dataclass
from datetime import timedelta

from ...adapters.channels.channel import Channel, Incoming
from ...domain.conversation.channels.messages import Queues
from ...tools.runtime.call import Context
from .reception import Stored
from .running import ChatApps

PATIENCE = 4.0
"""Seconds that a response waits for its reply. The rest of the five is for the network."""
DEADLINE = 5.0
ARRIVALS = 3
_LOOK_EVERY = 0.05


async def reply_within_deadline(apps: ChatApps, channel: Channel, message: Incoming) -> str:
    """What the response should say, which may be nothing."""
    began = time.monotonic()
    stored = await asyncio.to_thread(apps.take, channel, message, timedelta(seconds=PATIENCE + DEADLINE))
    if isinstance(stored, str):
        return stored
    carrier = _Carrier(apps, channel, stored)
    while time.monotonic() - began < PATIENCE:
        if (text := await asyncio.to_thread(carrier.collect)) is not None:
            return text
        await asyncio.sleep(_LOOK_EVERY)
    if not channel.can_push and stored.message.arrivals < ARRIVALS:
        # The reply has no other way out. A missed deadline makes WeChat ask again, which buys five seconds more.
        await asyncio.sleep(began + DEADLINE + 1 - time.monotonic())
        return ""
    return await asyncio.to_thread(carrier.give_up)


@dataclass(frozen=True)
class _Carrier:
    apps: ChatApps
    channel: Channel
    stored: Stored

    def collect(self) -> str | None:
        """As much of what the chat is owed as fits, oldest first. None while the message is unanswered."""
        binding = self.stored.binding
        with self.apps.keeper.unit(Context.of_existing(binding.user_id), lock=True) as unit:
            queues = Queues(unit.connection, binding.id)
            if not (message := queues.message(self.stored.message.id)):
                return unit.voice.say("channel.unbound")
            if message.content is not None:
                return None
            if (text := message.carried) is None:
                owed = queues.unsent()
                count = min(1, len(owed))
                while count < len(owed) and self.channel.fits("\n\n".join(each.text for each in owed[: count + 1])):
                    count += 1
                more = [unit.voice.say("channel.more")] if owed[count:] else []
                text = "\n\n".join([*(each.text for each in owed[:count]), *more])
                queues.remove_replies([each.id for each in owed[:count]])
                queues.release_replies()  # The person has written, so pushing may work again.
            queues.change_message(message.id, carried=text, awaited_until=None)
        return text

    def give_up(self) -> str:
        with self.apps.keeper.unit(Context.of_existing(self.stored.binding.user_id)) as unit:
            queues = Queues(unit.connection, self.stored.binding.id)
            queues.change_message(self.stored.message.id, awaited_until=None)
            queues.release_replies()
            return unit.voice.say("channel.soon" if self.channel.can_push else "channel.later")
