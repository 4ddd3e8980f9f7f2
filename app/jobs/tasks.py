"""Running a background task's call, through the executor like any other."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from ...domain.conversation.background_tasks import JOB, BackgroundTasks
from ...domain.core.refusals import Refusal
from ...storage.job_runner import JobRunner
from ...storage.jobs import Job, Status
from ...tool_call import ToolCall
from ...tools.runtime.call import Caller, Context
from ...tools.runtime.declaration import Risk
from ...tools.runtime.outcome import as_json
from ...tools.runtime.transaction import ToolTransaction
from .context import JobContext, context_of

AT_ONCE = 16
"""Tasks in one process. They hold no connection while they wait."""
LEASE = timedelta(seconds=15)
MOST_ATTEMPTS = 10


def runner(job_context: JobContext) -> JobRunner:
    """A job runner for tasks alone, so that none keeps another kind of job waiting. A task counts its own attempts."""
    return job_context.runner({JOB: _run}, workers=AT_ONCE, lease=LEASE, max_attempts=1000, backoff=LEASE)


def _run(job_context: JobContext, job: Job) -> None:
    services = job_context.services
    with services.unit(context_of(job)) as unit:
        BackgroundTasks(unit).check_kept(job)
        if not BackgroundTasks(unit).hold(job):
            return
        task, voice = BackgroundTasks(unit).numbered(job.payload), unit.voice
    # "Today" means what it meant when the task was asked for.
    caller = Caller(Context.of_existing(**task.context), task.created_at, f"task-{task.uid.hex}", task=job)
    tool = services.executor.registry.assemble(caller.context).get(task.tool)
    only_once = tool is not None and tool.risk == Risk.CONFIRM

    if only_once and job.attempt > 1:
        reason = voice.say("call.uncertain", title=task.title)
    elif job.attempt > MOST_ATTEMPTS:
        reason = voice.say("task.interrupted", count=MOST_ATTEMPTS)
    else:
        finish = partial(_finish, job_context, job)
        outcome = services.executor.carry_out(caller, ToolCall(tool=task.tool, arguments=task.arguments), finish)
        if outcome.ok:
            return
        reason = voice.say("task.needs_yes") if outcome.status == "question" else outcome.text
        if only_once and outcome.code in ("call.timed_out", "call.crashed"):
            reason = voice.say("call.uncertain", title=task.title)
    with services.executor.unit(replace(caller, now=services.clock())) as unit:
        BackgroundTasks(unit).finish(job, Status.FAILED, reason)


def _finish(job_context: JobContext, job: Job, transaction: ToolTransaction) -> None:
    """The commit rule that marks a task done along with its writes, so that a cancelled task has changed nothing."""
    if transaction.existing_rows > 1 or transaction.reasons_to_ask:
        raise Refusal("task.needs_yes")
    [done], now = transaction.outcomes, replace(transaction.unit, moment=job_context.services.clock())
    words = done.text or ("" if done.data is None else done.data if isinstance(done.data, str) else as_json(done.data))
    if not BackgroundTasks(now).finish(job, Status.DONE, words, done.data):
        raise Refusal("call.stopped")
