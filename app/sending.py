"""The job that sends what one destination is owed."""

from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial
from threading import Event
from uuid import UUID

from ..domain.delivery import outbox
from ..domain.delivery.subscriptions import Subscription, drop
from ..nodes.services import Services
from ..storage.errors import LockTimeout
from ..storage.jobs import Job
from ..storage.outages import in_the_end
from ..tools.call import Context
from .channels.reminding import remind
from .workshop import Workshop, context_of

_LOOK_AGAIN = timedelta(seconds=3)


def send_owed(shop: Workshop, job: Job, *, stopping: Event) -> None:
    """One process at a time serves a destination, so a slow one ties up one thread and messages keep their order.

    No transaction is open during a send. Its record outwaits an outage; if the process dies first, it is sent again.
    """
    database, services, channels = shop.database, shop.services, shop.channels
    context, place, lost = context_of(job), UUID(job.payload), Event()

    def record(letter: outbox.Letter, error: str | None, final: bool) -> None:
        with services.unit(context) as unit:
            outbox.record(unit, place, letter, error, final=final)
            if final and not letter.chat:
                drop(unit, place)

    with suppress(LockTimeout), database.locks.hold(f"destination/{context.user_id}/{place}", timeout=0.2, lost=lost):
        while not (job.stopped.is_set() or lost.is_set() or stopping.is_set()):
            with services.unit(context) as unit:
                letter = outbox.next_letter(unit, place)
            if letter is None:
                return
            error, final = (
                remind(services, channels, letter.chat, letter) if letter.chat else _send(services, context, letter)
            )
            in_the_end(partial(record, letter, error, final), unless=stopping.is_set)
    # Something may be left: this process is stopping, or the lock's holder may have looked for the last time.
    later = services.clock().astimezone(UTC).replace(microsecond=0) + _LOOK_AGAIN
    with database.transaction() as connection:
        outbox.wake(connection, context.user_id, place, later, once=True)


def _send(services: Services, context: Context, letter: outbox.Letter) -> tuple[str | None, bool]:
    """Why it failed, if it did, and whether the destination will never take another."""
    if subscription := Subscription.in_url(letter.url):
        from .pushing import DEAD, push  # Its cryptography is slow to import.

        error = push(services, context, subscription, letter)
        return error, error in DEAD
    return services.executor.outside.sender.send(letter.url, letter.text, trusted=letter.trusted), False
