"""Taking a message in. It is stored if its sender is bound; a stranger can only bind, or be told how."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Row

from ...adapters.channels.channel import Channel, Incoming
from ...domain.conversation.channels import codes
from ...domain.conversation.channels.bindings import Binding, binding_of
from ...domain.conversation.channels.messages import Queues
from ...domain.core.text import made_storable
from ...domain.people.access.logins import is_disabled
from ...language.lexicon import LANGUAGES
from ...language.wording import Localizer
from ...nodes.state import MAX_MESSAGE
from ..keeper import Daykeeper

UNBIND, WELCOME = "/unbind", "/start"


@dataclass(frozen=True)
class Stored:
    binding: Binding
    message: Row[Any]


def receive(keeper: Daykeeper, channel: Channel, message: Incoming, awaited: timedelta | None = None) -> Stored | str:
    """The stored message, or else words for its sender, which may be none. Those are not stored."""
    now = keeper.clock()

    def in_every_language(key: str) -> str:
        minutes = codes.WINDOW // timedelta(minutes=1)
        return "\n".join(Localizer(each, now).say(key, minutes=minutes) for each in LANGUAGES)

    with keeper.database.transaction() as connection:

        def hint(key: str) -> str:
            tries = codes.count_try(connection, channel.name, message.sender, now, guess=False)
            return in_every_language(key) if tries <= codes.MOST_HINTS else ""

        binding, code = binding_of(connection, channel.name, message.sender), codes.code_in(message.text)
        if binding is None:
            if code is None:
                return hint("channel.stranger")
            if not codes.try_code(connection, code, channel.name, message.sender, message.name, now):
                return hint("channel.too_many_guesses")
            # Read again, since a redelivery may have used the code a moment ago.
            if not (binding := binding_of(connection, channel.name, message.sender)):
                return in_every_language("channel.wrong_code")
            message = message.model_copy(update={"text": WELCOME})
        elif code and message.text.lstrip().startswith(("/", "绑定")):  # Without its command it may be an expense.
            message = message.model_copy(update={"text": "/bind"})

        queues = Queues(connection, binding.id)
        if is_disabled(connection, binding.user_id):
            return hint("user.disabled")
        if queues.is_full():
            return hint("channel.flooded")
        # Cut just past the limit, so that the graph can still tell that it was too long.
        content = message.model_copy(update={"text": made_storable(message.text[: MAX_MESSAGE + 1])}).model_dump()
        return Stored(binding, queues.store(message.id, content, now, awaited))
