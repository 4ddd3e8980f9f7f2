"""The one place where everything is put together, opened and closed."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any, Self

from langchain_core.language_models import BaseChatModel

from ..adapters.channels import configured_channels
from ..adapters.channels.channel import Channel
from ..adapters.channels.mini_program import MiniProgram
from ..adapters.chat import ChatModel
from ..adapters.embedders import choose_embedder
from ..adapters.langchain_model import LangChainModel
from ..adapters.rates import Frankfurter
from ..adapters.senders import Senders
from ..adapters.transcriber import Transcriber
from ..domain.memory.search.meaning import Meaning
from ..domain.people.users import Users
from ..graph import DOMAINS, build_graph, tools_of
from ..graph.guarded import GuardedGraph
from ..nodes.domain import Domain
from ..nodes.models.gateway import ROUTE, ModelGateway
from ..nodes.models.subagent import SubAgent
from ..nodes.routing.threads import Threads
from ..nodes.services import Services
from ..nodes.state import STORED_TYPES
from ..settings import Settings
from ..storage.checkpoints import Checkpointer
from ..storage.database import Database
from ..tools import follow_ups
from ..tools.runtime.call import Dependencies
from ..tools.runtime.executor import Executor
from ..tools.runtime.registry import Registry, ToolSource
from .files.loader import FileLoader
from .jobs.context import JobContext
from .jobs.workers import Workers
from .people.defaults import defaults_from


class Assembly:
    """The parts of a `Daykeeper`."""

    domains: Sequence[Domain] = DOMAINS

    def __init__(
        self,
        *,
        clock: Callable[[], datetime] | None = None,
        chat_model: BaseChatModel | None = None,
        tools: Iterable[ToolSource] = (),
        **settings: Any,
    ) -> None:
        if unknown := settings.keys() - Settings.model_fields.keys():
            raise TypeError(f"Daykeeper has no setting named {min(unknown)}.")
        self.settings = Settings(**settings)
        self.clock = clock or partial(datetime.now, UTC)
        self.database = Database(self.settings)
        self.registry = Registry([*tools_of(self.domains), *tools])
        self.users = Users(defaults_from(self.settings))
        given = None if chat_model is None else LangChainModel(self.settings, chat_model)
        self.models = ModelGateway(self.database, self.users, self.settings, self.clock, given)
        self._loader = FileLoader(self.models, self.registry, lambda caller: self._executor.unit(caller))
        self.dependencies = self._dependencies()
        self._executor = Executor(self.database, self.users, self.registry, self.dependencies)
        transcriber = Transcriber(self.settings) if self.settings.transcription_model else None
        self._services = Services(self._executor, self.clock, self.models, self.settings.local_reader, transcriber)
        self.threads = Threads(self._services, Checkpointer(self.database, STORED_TYPES), self.database.locks)
        self.channels = configured_channels(self.settings)
        self.mini_program = MiniProgram(self.settings) if self.settings.mini_program_app_id else None
        self._workers = Workers(
            JobContext(self.database, self.threads.checkpointer, self._services, self.channels, self.mini_program)
        )

    def __enter__(self) -> Self:
        self.database.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._workers.stop()
        self.models.close()
        for app in self.chat_apps:
            app.close()
        self.dependencies.mcp.close()
        self.database.close()

    @property
    def chat_apps(self) -> list[Channel | MiniProgram]:
        """All that a user can bind."""
        return [*self.channels.values(), *filter(None, [self.mini_program])]

    @property
    def model(self) -> ChatModel | None:
        """The client of the model that is set now. `models` is the way to ask it on a user's account."""
        return self.models.current()

    @property
    def router_model(self) -> ChatModel | None:
        return self.models.current(ROUTE)

    @cached_property
    def graph(self) -> GuardedGraph:
        return build_graph(self.domains, self._services, self.threads)

    def _dependencies(self) -> Dependencies:
        settings, embedder = self.settings, choose_embedder(self.settings)
        return Dependencies(
            settings,
            Senders(settings.private_destinations),
            Frankfurter(settings.rates_url),
            self._loader,
            self.models,
            follow_ups,
            meaning=embedder and Meaning(embedder, settings.embedding_threshold),
            run_sub_agent=SubAgent(lambda: self._executor).run,
        )
