"""Routing by the local reader, which costs no model call."""

from collections.abc import Mapping
from functools import partial

from ...domain.conversation.notes import Notes
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Ledger
from ...domain.ledger.names import Names
from ...domain.memory import Memories
from ...domain.schedule.progress import last_fired
from ...domain.schedule.schedule import Schedule
from ...language.reader import read_message, read_verdict
from ...language.reader.reading import Domain, IsWrite, Part, Reading, Situation
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import Risk, Tool
from ..services import Services
from ..state import Goal, Notice, Routing, Task
from .documents import with_documents
from .extensions import with_extensions
from .intake import Intake


def read_locally(
    unit: UnitOfWork, text: str, intake: Intake, services: Services, context: Context
) -> tuple[Routing, bool]:
    """The routing, and whether it is more than a guess."""
    if not text.strip():
        return Routing(), True
    is_write = partial(_is_write, services.executor.registry.assemble(context))
    reading, proposal = _reading(unit, text, intake, is_write, services.local_reader), intake.dialogue.proposal
    reading = with_documents(reading, unit, services, context)
    reading = with_extensions(reading, text, unit, context, services.executor.dependencies.settings)
    tasks = _tasks(reading.parts, is_write)
    if reading.verdict is None:
        return Routing(tasks=tasks, answers=any(part.answers for part in reading.parts)), reading.sure
    if proposal is None:
        return Routing(tasks=tasks, answers=True, notices=[Notice(key="question.dropped")]), True
    if reading.verdict == "yes":
        return Routing(verdict="yes"), True
    if reading.reason and not tasks and services.models.is_set(unit):
        tasks = [Task(number=0, domain=proposal.domains[0], text=text)]
    return Routing(tasks=tasks, verdict="no"), True


def _reading(unit: UnitOfWork, text: str, intake: Intake, is_write: IsWrite, local_reader: bool) -> Reading:
    proposal_open = intake.dialogue.proposal is not None
    if not local_reader:
        # A yes is read here whatever the setting: no model, and so no text that a model has read, can confirm.
        verdict = read_verdict(text) if proposal_open else None
        if verdict:
            return Reading(verdict=verdict.verdict, reason=verdict.reason)
        return Reading(parts=(Part("conversation", text),), sure=False)

    def holds(domain: Domain, words: str) -> bool:
        keepers = {"ledger": Ledger, "schedule": Schedule, "memory": Memories, "conversation": Notes}
        return keepers[domain](unit).has(words)

    return read_message(
        text,
        Situation(
            unit.now,
            unit.voice.region,
            intake.dialogue.focus,
            proposal_open,
            holds,
            last_fired=lambda: last_fired(unit),
            names=Names(unit, intake.found.names),
            is_write=is_write,
        ),
    )


def _is_write(tools: Mapping[str, Tool], name: str) -> bool:
    return name not in tools or tools[name].risk != Risk.READ


def _tasks(parts: tuple[Part, ...], is_write: IsWrite) -> list[Task]:
    """One for each part, but a run of like calls, such as a list of expenses, is one task."""
    tasks: list[Task] = []
    for part in parts:
        goal, last = _goal(part, is_write), tasks[-1] if tasks else None
        if last and last.calls and part.intents and (last.domain, last.goal) == (part.domain, goal):
            joined = {"calls": [*last.calls, *part.intents], "waits": last.waits or part.waits}
            tasks[-1] = last.model_copy(update=joined)
        else:
            known = {"calls": list(part.intents), "reply": part.reply, "waits": part.waits, "only_if": part.only_if}
            tasks.append(Task(number=len(tasks), domain=part.domain, text=part.text, goal=goal, **known))
    return tasks


def _goal(part: Part, is_write: IsWrite) -> Goal | None:
    if part.intents:
        return "change" if any(is_write(each.tool) for each in part.intents) else "show"
    return "talk" if part.domain == "conversation" and not (part.answers or part.open_ended) else None
