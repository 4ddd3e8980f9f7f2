"""Where Aegra differs from LangGraph's own server: its checkpointer, and what it tells the `auth` handlers.

It keeps each user to their own threads by itself, takes any text as a thread's id, and creates a thread for any run.
"""

import asyncio
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from langgraph_sdk import Auth
from starlette.datastructures import Headers

from ...domain.conversation.conversations import NotYourThread, owner_of
from ...domain.core.text import checked_id
from ...nodes.routing.threads import Threads
from ...storage.checkpoints import Checkpointer
from ...storage.errors import StorageError
from ...tools.runtime.call import Context
from .access import GRAPH_ID, NO_DATABASE, Event, Refused, authenticated, with_rules
from .callers import Callers


def install(checkpointer: Checkpointer) -> None:
    """Aegra ignores langgraph.json's checkpointer. Its own would not be trimmed, backed up or erased with a user.

    Runs, reads of state and deletions of threads all get theirs from this one method.
    """
    import_module("aegra_api.core.database").db_manager.get_checkpointer = lambda: checkpointer


def build_auth(callers: Callers, threads: Threads) -> Auth:
    auth = Auth()

    @auth.authenticate
    async def authenticate(headers: dict[str, str]) -> Auth.types.MinimalUserDict:
        """With nothing but headers to go by, nobody is taken for the person at this machine."""
        token = Headers({"authorization": headers.get("authorization", "").encode("ascii", "replace").decode()})
        return {"identity": await authenticated(callers, {"headers": token.raw})}

    return with_rules(auth, _OwnThreads(threads).authorize)


@dataclass(frozen=True)
class _OwnThreads:
    """Keeps a user off another's thread that Aegra does not know, such as one of the web app."""

    threads: Threads

    async def authorize(self, ctx: Event, value: Any) -> None:
        if ctx.action == "create":  # Or Aegra would not look for the checkpoints that the thread has.
            value["metadata"] = {"graph_id": GRAPH_ID} | (value.get("metadata") or {})
        if not value.get("thread_id"):
            return
        try:
            thread_id = checked_id(str(value["thread_id"]), "thread_id")
        except ValueError as error:
            raise Refused(422, str(error)) from None
        try:
            await asyncio.to_thread(self._check, ctx.user.identity, thread_id, ctx.action in ("create", "create_run"))
        except NotYourThread:
            if ctx.action == "create":
                raise Refused(409, "A thread with this ID already exists.") from None
            raise Refused(404, "Thread not found.") from None
        except StorageError:
            raise Refused(503, NO_DATABASE) from None

    def _check(self, user: str, thread_id: str, creates: bool) -> None:
        if creates:
            self.threads.claim(Context(user_id=user), thread_id)
            return
        with self.threads.services.executor.database.transaction() as connection:
            if owner_of(connection, thread_id) not in (None, user):
                raise NotYourThread
