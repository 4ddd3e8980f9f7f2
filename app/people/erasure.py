"""Deleting a user: their rows, and the checkpoints that no key ties to them."""

from collections.abc import Iterable

from ...domain.people.access.erasure import erase, threads_of
from ...nodes.routing.threads import Threads
from ...tools.runtime.call import Context


def delete_user(threads: Threads, context: Context) -> None:
    """Checkpoints go first: if this is cut off, the user is still there to name them for a second try."""
    with threads.services.unit(context) as unit:
        owned = threads_of(unit.connection, unit.user.id)
    _delete_checkpoints(threads, owned)
    with threads.services.unit(context, lock=True) as unit:
        owned = threads_of(unit.connection, unit.user.id)
        erase(unit.connection, unit.user.id)
    _delete_checkpoints(threads, owned)  # Those of turns that ran meanwhile. A later turn deletes its own.


def _delete_checkpoints(threads: Threads, thread_ids: Iterable[str]) -> None:
    for thread_id in thread_ids:
        with threads.locks.hold(thread_id):  # A turn that is running would save its own afterwards.
            threads.checkpointer.delete_thread(thread_id)
