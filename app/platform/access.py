"""What a user may do on the server: anything with their own threads, read the assistants, and nothing else.

The server filters by the `owner` in a thread's metadata. It does not know the threads that were made another way, or
that it has forgotten, so a thread is also claimed in our own tables before the server may create it.
"""

import asyncio
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from langgraph_sdk import Auth
from starlette.types import Scope

from ...domain.conversation.conversations import NotYourThread
from ...domain.people.users import OWNER, STUDIO
from ...nodes.routing.threads import Threads
from ...storage.errors import StorageError
from ...tools.runtime.call import Context
from .callers import Callers, Stranger

GRAPH_ID = "daykeeper"
NO_DATABASE = "Daykeeper cannot reach its database just now."

Refused = Auth.exceptions.HTTPException
Event = Auth.types.AuthContext


def build_auth(callers: Callers, threads: Threads) -> Auth:
    auth = Auth()

    @auth.authenticate
    async def authenticate(scope: Scope) -> str:
        return await authenticated(callers, scope)

    editors = {OWNER, STUDIO} if callers.admits_studio else {OWNER}
    return with_rules(auth, _OwnThreads(threads).authorize, editors)


async def authenticated(callers: Callers, request: Scope) -> str:
    try:
        return await asyncio.to_thread(callers.identify, request)
    except Stranger as stranger:
        raise Refused(401, str(stranger)) from None
    except StorageError:
        raise Refused(503, NO_DATABASE) from None


def with_rules(auth: Auth, for_threads: Callable[..., Any], editors: Container[str] = (OWNER,)) -> Auth:
    async def for_assistants(ctx: Event, value: Any) -> None:
        if ctx.action not in ("read", "search") and ctx.user.identity not in editors:
            raise Refused(403, f"Assistants are shared, so only the user {OWNER!r} may change them.")

    auth.on(_nothing_else)
    auth.on.assistants(for_assistants)
    auth.on.threads(for_threads)
    return auth


async def _nothing_else(ctx: Event, value: Any) -> None:
    raise Refused(403, f"Daykeeper does not use the server's {ctx.resource}. Ask it for a reminder or a memory.")


@dataclass(frozen=True)
class _OwnThreads:
    threads: Threads

    async def authorize(self, ctx: Event, value: Any) -> dict[str, Any]:
        user, metadata = ctx.user.identity, value.get("metadata")
        if ctx.action in ("create", "create_run", "update") and metadata is not None:
            metadata["owner"] = user

        # A copy is a "create" with no metadata. The checkpointer claims it, since only there is its id known.
        if ctx.action == "create" and metadata is not None:
            metadata.setdefault("graph_id", GRAPH_ID)  # Or the server would not look for the checkpoints it has.
            await self._claim(user, value["thread_id"], Refused(409, "A thread with this ID already exists."))
        elif ctx.action == "create_run" and value.get("thread_id") and value.get("if_not_exists") == "create":
            await self._claim(user, value["thread_id"], Refused(404, "Thread or assistant not found."))
        elif ctx.action == "delete" and value.get("run_id"):
            await self._check_run(value["run_id"], value["thread_id"])
        return {"owner": user}

    async def _claim(self, user: str, thread_id: UUID | str, otherwise: Refused) -> None:
        try:
            await asyncio.to_thread(self.threads.claim, Context(user_id=user), str(UUID(str(thread_id))))
        except NotYourThread:
            raise otherwise from None

    async def _check_run(self, run_id: UUID | str, thread_id: UUID | str) -> None:
        """The server deletes a run's checkpoints before it looks whether the run is of the thread named."""
        saved = self.threads.checkpointer.alist(None, filter={"run_id": str(UUID(str(run_id)))})
        found = {each.config.get("configurable", {})["thread_id"] async for each in saved}
        if found and str(UUID(str(thread_id))) not in found:
            raise Refused(404, "Run not found.")
