"""Every call to a chat model goes through here, whether a node, a tool or a job makes it."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from sqlalchemy import Connection

from ...adapters.chat import ChatModel, ModelError, OnText
from ...adapters.model_tokens import tokens_in
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.models.choice import ModelChoice, model_settings
from ...domain.people.users import Users
from ...settings import Settings
from ...storage.database import Database
from ...storage.errors import StorageError
from ...tools.runtime.call import Caller
from ...tools.runtime.failures import model_errors_as_refusals
from .metering import MeteredCall

ROUTE, VISION = "route", "vision"
"""The purposes that can have a model of their own. Any other goes to the main one."""
TOKENS_A_SECOND = 40
"""How fast a slow hosted model writes."""

Tools = Sequence[dict[str, Any]]


class ModelGateway:
    """Picks the model for a purpose, and asks it on a user's account.

    Each call reads the settings afresh, so every process follows the console, and a turn with no call reads none.
    """

    def __init__(
        self,
        database: Database,
        users: Users,
        environment: Settings,
        clock: Callable[[], datetime],
        given: ChatModel | None = None,
    ) -> None:
        """A `given` model takes the place of the main one, whatever the settings or the console say."""
        self._database, self._users, self._environment, self._clock = database, users, environment, clock
        self._given = given
        self._lock = threading.Lock()
        # Those of earlier settings stay until `close`, since a call may be under way on one.
        self._models: dict[tuple[ModelChoice, str | None], ChatModel] = {}

    def is_set(self, unit: UnitOfWork) -> bool:
        return bool(self._given) or self.settings(unit.connection).has_model

    def settings(self, connection: Connection) -> Settings:
        return model_settings(connection, self._environment)

    def current(self, purpose: str = "") -> ChatModel | None:
        """The client of the model that is set now; while the database is down, of the environment's."""
        settings = self._environment
        with suppress(StorageError), self._database.transaction() as connection:
            settings = self.settings(connection)
        return self.model_for(settings, purpose)

    def model_for(self, settings: Settings, purpose: str = "") -> ChatModel | None:
        """The bare client. What is asked of it directly is neither counted nor logged."""
        name = {ROUTE: settings.router_model, VISION: settings.vision_model}.get(purpose)
        if self._given and not name and purpose != VISION:
            return self._given
        if not (name if purpose == VISION or self._given else settings.has_model):
            return None
        with self._lock:
            key = (ModelChoice.of(settings), name)
            return self._models.get(key) or self._models.setdefault(key, ChatModel(settings, name))

    def ask(
        self,
        caller: Caller,
        purpose: str,
        messages: Sequence[BaseMessage],
        tools: Tools = (),
        on_text: OnText | None = None,
    ) -> AIMessage:
        return self._admitted(caller, purpose, messages, tools).ask(on_text)

    async def aask(
        self,
        caller: Caller,
        purpose: str,
        messages: Sequence[BaseMessage],
        tools: Tools = (),
        on_text: OnText | None = None,
    ) -> AIMessage:
        call = await asyncio.to_thread(self._admitted, caller, purpose, messages, tools)
        return await call.aask(on_text)

    def write(self, caller: Caller, purpose: str, instructions: str, text: str) -> str:
        """The answer may be as long as the text, so the model is given the time to write that much."""
        with model_errors_as_refusals():
            call = self._admitted(caller, purpose, [SystemMessage(instructions), HumanMessage(text)], ())
            return call.ask(extra_seconds=tokens_in(text) // TOKENS_A_SECOND).text.strip()

    def try_out(
        self,
        caller: Caller,
        model: ChatModel,
        messages: Sequence[BaseMessage],
        tools: Tools,
        on_text: OnText | None = None,
    ) -> AIMessage:
        """An administrator's test of settings that need not be saved. It is counted, but no quota stops it."""
        call = MeteredCall(self._database, caller, model, messages, tools)
        with self._database.transaction() as connection:
            call.admit(self._unit(connection, caller), "test", within_quota=False)
        return call.ask(on_text)

    def close(self) -> None:
        with self._lock:
            models, self._models = self._models, {}
        for model in filter(None, [*models.values(), self._given]):
            model.close()

    def _admitted(self, caller: Caller, purpose: str, messages: Sequence[BaseMessage], tools: Tools) -> MeteredCall:
        with self._database.transaction() as connection:
            if not (model := self.model_for(self.settings(connection), purpose)):
                raise ModelError("needed")
            call = MeteredCall(self._database, caller, model, messages, tools)
            call.admit(self._unit(connection, caller), purpose)
        return call

    def _unit(self, connection: Connection, caller: Caller) -> UnitOfWork:
        """The caller's unit of work at the present time: a retried turn and a job both spend from today's quota."""
        now, context = self._clock(), caller.context
        user = self._users.user(connection, context.user_id, now, existing=context.existing)
        return UnitOfWork(connection, user, now, caller.trace_id)


@dataclass(frozen=True)
class BoundModel:
    """The gateway, with the caller and the purpose filled in."""

    gateway: ModelGateway
    caller: Caller
    purpose: str

    def ask(self, messages: Sequence[BaseMessage], tools: Tools = (), on_text: OnText | None = None) -> AIMessage:
        return self.gateway.ask(self.caller, self.purpose, messages, tools, on_text)

    async def aask(
        self, messages: Sequence[BaseMessage], tools: Tools = (), on_text: OnText | None = None
    ) -> AIMessage:
        return await self.gateway.aask(self.caller, self.purpose, messages, tools, on_text)
