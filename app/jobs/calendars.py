"""The job that refreshes a subscribed calendar."""

from dataclasses import replace
from uuid import uuid4

from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.schedule.calendars.following import follow, note_check, subscriptions
from ...domain.schedule.calendars.sources import CalendarSource
from ...storage.jobs import Job
from ...tools.runtime.call import Caller
from ...tools.schedule.subscriptions import fetch, read_fetched
from .context import JobContext, context_of


def refresh(job_context: JobContext, job: Job) -> None:
    """It holds no transaction while it fetches. If that fails, the events stay and the calendar says why."""
    services, context = job_context.services, context_of(job)
    dependencies = services.executor.dependencies
    with services.unit(context) as unit:
        source, voice = _source(unit, job), unit.voice
    if not (source and source.url):
        return
    try:
        content = fetch(source.url, dependencies.settings, voice)
        file, problem = read_fetched(dependencies.files, Caller(context, unit.moment, ""), source.url, content), None
    except Refusal as refusal:
        file, problem = None, refusal.worded(voice)
    with services.unit(context, lock=True) as unit:
        current = _source(unit, job)
        if not current or current.checked_at != source.checked_at:  # It was removed or refreshed meanwhile.
            return
        if file is None:
            note_check(unit, current, problem)
            return
        unit = replace(unit, batch=f"refresh/{uuid4()}")
        follow(unit, current, file)
        unit.journal.forget()


def _source(unit: UnitOfWork, job: Job) -> CalendarSource | None:
    return next((each for each in subscriptions(unit) if each.id == job.payload["id"]), None)
