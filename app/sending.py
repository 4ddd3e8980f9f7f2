"""The job that sends what one destination is owed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from uuid import UUID

from ..adapters.channels.channel import Channel
from ..domain.delivery import outbox
from ..domain.delivery.subscriptions import Subscription, drop
from ..nodes.services import Services
from ..storage.database import Database
from ..storage.errors import LockTimeout
from ..storage.jobs import Job
from ..tools.call import Context
from .channels.reminding import remind

_LOOK_AGAIN = timedelta(seconds=3)


def send_owed(
    database: Database, services: Services, channels: Mapping[str, Channel], is_stopping: Callable[[], bool], job: Job
) -> None:
    """One process at a time serves a destination, so a slow one ties up one thread and messages keep their order.

    No transaction is open during a send. If the process dies between a send and its record, it is sent again.
    """
    assert job.user_id
    context, place = Context(user_id=job.user_id), UUID(job.payload)
    with suppress(LockTimeout), database.locks.hold(f"destination/{job.user_id}/{place}", timeout=0.2):
        while not (job.stopped.is_set() or is_stopping()):
            with services.unit(context) as unit:
                letter = outbox.next_letter(unit, place)
            if letter is None:
                return
            error, final = (
                remind(services, channels, letter.chat, letter) if letter.chat else _send(services, context, letter)
            )
            with services.unit(context) as unit:
                outbox.record(unit, place, letter, error, final=final)
                if final and not letter.chat:
                    drop(unit, place)
    # Something may be left: this process is stopping, or the lock's holder may have looked for the last time.
    later = services.clock().astimezone(UTC).replace(microsecond=0) + _LOOK_AGAIN
    with database.transaction() as connection:
        outbox.wake(connection, job.user_id, place, later, once=True)


def _send(services: Services, context: Context, letter: outbox.Letter) -> tuple[str | None, bool]:
    """Why it failed, if it did, and whether the destination will never take another."""
    if subscription := Subscription.in_url(letter.url):
        from .pushing import DEAD, push  # Its cryptography is slow to import.

        error = push(services, context, subscription, letter)
        return error, error in DEAD
    return services.executor.outside.sender.send(letter.url, letter.text, trusted=letter.trusted), False
