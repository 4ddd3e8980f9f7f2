"""The job that sends what one destination is owed."""

from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial
from threading import Event
from uuid import UUID

from ...adapters.channels.mini_program import MiniProgram
from ...domain.schedule.delivery import outbox
from ...domain.schedule.delivery.subscriptions import Subscription, drop
from ...storage.errors import LockTimeout
from ...storage.jobs import Job
from ...storage.outages import in_the_end
from ...tools.runtime.call import Context
from ..channels.reminding import remind, remind_in_mini_program
from .context import JobContext, context_of

_LOOK_AGAIN = timedelta(seconds=3)


def send_owed(job_context: JobContext, job: Job, *, stopping: Event) -> None:
    """One process at a time serves a destination, so a slow one ties up one thread and messages keep their order.

    No transaction is open during a send. Its record outwaits an outage; if the process dies first, it is sent again.
    """
    database, services = job_context.database, job_context.services
    context, place, lost = context_of(job), UUID(job.payload), Event()

    def record(delivery: outbox.OutgoingDelivery, error: str | None, final: bool) -> None:
        with services.unit(context) as unit:
            outbox.record(unit, place, delivery, error, final=final)
            if final and not delivery.chat:
                drop(unit, place)

    with suppress(LockTimeout), database.locks.hold(f"destination/{context.user_id}/{place}", timeout=0.2, lost=lost):
        while not (job.stopped.is_set() or lost.is_set() or stopping.is_set()):
            with services.unit(context) as unit:
                delivery = outbox.next_letter(unit, place)
            if delivery is None:
                return
            error, final = _send(job_context, context, delivery)
            in_the_end(partial(record, delivery, error, final), unless=stopping.is_set)
    # Something may be left: this process is stopping, or the lock's holder may have looked for the last time.
    later = services.clock().astimezone(UTC).replace(microsecond=0) + _LOOK_AGAIN
    with database.transaction() as connection:
        outbox.wake(connection, context.user_id, place, later, once=True)


def _send(job_context: JobContext, context: Context, delivery: outbox.OutgoingDelivery) -> tuple[str | None, bool]:
    """Why it failed, if it did, and whether that is final. A destination that fails for good is dead."""
    services, chat = job_context.services, delivery.chat
    if chat and chat.channel == MiniProgram.name:
        return remind_in_mini_program(services, job_context.mini_program, chat, delivery)
    if chat:
        return remind(services, job_context.channels, chat, delivery)
    if subscription := Subscription.in_url(delivery.url):
        from .pushing import DEAD, push  # Its cryptography is slow to import.

        error = push(services, context, subscription, delivery)
        return error, error in DEAD
    return services.executor.dependencies.sender.send(delivery.url, delivery.text, trusted=delivery.trusted), False
