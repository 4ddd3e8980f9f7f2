"""Running a background task's call, through the executor like any other."""

from dataclasses import replace
from datetime import timedelta

from ..domain.refusals import Refusal
from ..domain.tasks.task import JOB
from ..domain.tasks.tasks import Tasks
from ..storage.job_runner import JobRunner
from ..storage.jobs import Job, Status
from ..tools.call import Caller, Context
from ..tools.declaration import Risk
from ..tools.outcome import Order, as_json
from ..tools.trial import Trial
from .workshop import Workshop, context_of

AT_ONCE = 16
"""Tasks in one process. They hold no connection while they wait."""
LEASE = timedelta(seconds=15)
MOST_ATTEMPTS = 10


def runner(shop: Workshop) -> JobRunner:
    """One of their own, so that no task keeps another kind of job waiting. A task counts its attempts itself."""
    return shop.runner({JOB: _run}, workers=AT_ONCE, lease=LEASE, max_attempts=1000, backoff=LEASE)


def _run(shop: Workshop, job: Job) -> None:
    services = shop.services
    with services.unit(context_of(job)) as unit:
        Tasks(unit).check_kept(job)
        if not Tasks(unit).hold(job):
            return
        task, voice = Tasks(unit).numbered(job.payload), unit.voice
    # "Today" means what it meant when the task was asked for.
    caller = Caller(Context.of_existing(**task.context), task.created_at, f"task-{task.uid.hex}", task=job)
    tool = services.executor.registry.assemble(caller.context).get(task.tool)
    only_once = tool is not None and tool.risk == Risk.CONFIRM

    def finish(trial: Trial) -> None:
        """In the transaction of the task's own writes, so that a cancelled task has changed nothing."""
        if trial.existing_rows > 1 or trial.reasons_to_ask:
            raise Refusal("task.needs_yes")
        [done], now = trial.outcomes, replace(trial.unit, moment=services.clock())
        words = done.text or (done.data if isinstance(done.data, str) else as_json(done.data))
        if not Tasks(now).finish(job, Status.DONE, "" if done.data is None and not done.text else words, done.data):
            raise Refusal("call.stopped")

    if only_once and job.attempt > 1:
        reason = voice.say("call.uncertain", tool=task.tool)
    elif job.attempt > MOST_ATTEMPTS:
        reason = voice.say("task.interrupted", count=MOST_ATTEMPTS)
    else:
        outcome = services.executor.carry_out(caller, Order(tool=task.tool, arguments=task.arguments), finish)
        if outcome.ok:
            return
        reason = voice.say("task.needs_yes") if outcome.status == "question" else outcome.text
        if only_once and outcome.code in ("call.timed_out", "call.crashed"):
            reason = voice.say("call.uncertain", tool=task.tool)
    with services.executor.unit(replace(caller, now=services.clock())) as unit:
        Tasks(unit).finish(job, Status.FAILED, reason)
