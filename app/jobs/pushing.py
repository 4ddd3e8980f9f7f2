"""Sending a delivery to a browser: the message that the service worker shows, and the key that signs for it."""

import json

from sqlalchemy import Connection

from ...adapters.web_push import EXPIRED, MAX_MESSAGE, Browser, ServerKey
from ...domain.core.shared_settings import read_shared, settle_shared
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.schedule.delivery.outbox import OutgoingDelivery
from ...domain.schedule.delivery.subscriptions import Subscription
from ...nodes.services import Services
from ...tools.runtime.call import Context

SIGNED_OUT = "signed_out"
DEAD = (EXPIRED, SIGNED_OUT)
_KEY = "push_key"


def server_key(connection: Connection) -> ServerKey:
    """Made on first use, and the same in every process."""
    return ServerKey(read_shared(connection, _KEY) or settle_shared(connection, _KEY, ServerKey.new().secret))


def push(services: Services, context: Context, to: Subscription, delivery: OutgoingDelivery) -> str | None:
    """None on success, or else why it failed."""
    with services.unit(context) as unit:
        if not to.is_signed_in(unit):
            return SIGNED_OUT
        key, message = server_key(unit.connection), _message(unit, delivery)
    networks = services.executor.dependencies.settings.private_destinations
    return Browser(to.endpoint, to.p256dh, to.auth, networks).push(message, key, to.site)


def _message(unit: UnitOfWork, delivery: OutgoingDelivery) -> bytes:
    """It is whole in itself, since a phone may get it where it cannot reach the server."""
    about, say = delivery.notification, unit.voice.say
    answers = ("done", "snooze") if about and about.kind in ("reminder", "nag") else ()
    message = {
        "user": unit.user.id,
        "alert": about and about.id,
        "tag": str(about.reminder_uid) if about else "test",  # A nag replaces the one before it.
        "title": unit.user.profile.assistant_name,
        "language": unit.voice.language,
        "actions": [{"action": name, "title": say(f"alert.{name}")} for name in answers],
        "failed": say("alert.unsent"),
    }
    text = delivery.text[:MAX_MESSAGE]
    while len(encoded := json.dumps(message | {"body": text}, ensure_ascii=False).encode()) > MAX_MESSAGE:
        text = text[: len(text) * 9 // 10 - 1] + "…"
    return encoded
