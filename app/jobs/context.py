"""What a job's handler works with."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ...adapters.channels.channel import Channel
from ...adapters.channels.mini_program import MiniProgram
from ...domain.people.users import Erased
from ...nodes.services import Services
from ...storage.checkpoints import Checkpointer
from ...storage.database import Database
from ...storage.job_runner import JobRunner
from ...storage.jobs import Job
from ...tools.runtime.call import Context

Handler = Callable[["JobContext", Job], None]
"""It must bear being run twice for one job."""


@dataclass(frozen=True)
class JobContext:
    """`services` has the clock, the models, the executor and `unit`."""

    database: Database
    checkpointer: Checkpointer
    services: Services
    channels: Mapping[str, Channel]
    mini_program: MiniProgram | None

    def runner(self, handlers: Mapping[str, Handler], **limits: Any) -> JobRunner:
        """For these kinds of job. `limits` are a JobRunner's."""

        def handle(job: Job) -> None:
            with suppress(Erased):
                handlers[job.kind](self, job)

        return JobRunner(self.database, self.services.clock, dict.fromkeys(handlers, handle), **limits)


def context_of(job: Job) -> Context:
    assert job.user_id
    return Context.of_existing(job.user_id)
