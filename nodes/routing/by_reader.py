"""Routing by the local reader, which costs no model call."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ...domain.conversation.notes import Notes
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Entry, Ledger
from ...domain.ledger.names import Names
from ...domain.memory import Memories
from ...domain.memory.wordings import act_taught
from ...domain.schedule.progress import last_fired
from ...domain.schedule.schedule import Schedule
from ...language.reader import read_message, read_verdict
from ...language.reader.reading import Domain, IsWrite, Part, Pending, Reading, Situation
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import Risk, Tool
from ..services import Services
from ..state import DialogueState, Goal, Notice, Routing, Task
from .documents import with_documents
from .extensions import with_extensions
from .intake import Intake
from .pending import route_settlement


def read_locally(
    unit: UnitOfWork, text: str, intake: Intake, services: Services, context: Context
) -> tuple[Routing, bool]:
    """The routing, and whether the split and the domains are more than a guess."""
    if not text.strip():
        return Routing(), True

    def read_again(pending: Pending) -> tuple[Routing, bool]:
        then = replace(unit, moment=pending.said_at)
        return _route(then, pending.text, replace(intake, dialogue=DialogueState()), services, context)

    settling = route_settlement(unit, text, intake.dialogue, read_again)
    return settling or _route(unit, text, intake, services, context)


def _route(unit: UnitOfWork, text: str, intake: Intake, services: Services, context: Context) -> tuple[Routing, bool]:
    is_write = partial(_is_write, services.executor.registry.assemble(context))
    reading, proposal = _reading(unit, text, intake, is_write, services.local_reader), intake.dialogue.proposal
    pending = intake.dialogue.focus.pending
    if reading.amends:
        # The user has seen this offer and corrected it, so no model need read either message.
        tasks = [each.offered() if each.guess else each for each in _tasks(reading.parts, is_write)]
        return Routing(tasks=tasks, verdict="no", settles=pending), True
    reading = with_documents(reading, unit, services, context)
    reading = with_extensions(reading, text, unit, context, services.executor.dependencies.settings)
    tasks = _tasks(reading.parts, is_write)
    if reading.verdict is None:
        return Routing(tasks=tasks, answers=any(part.answers for part in reading.parts)), reading.sure
    if proposal is None:
        return Routing(tasks=tasks, answers=True, notices=[Notice(key="question.dropped")]), True
    if reading.verdict == "yes":
        return Routing(verdict="yes", settles=pending), True
    if reading.reason and not tasks and services.models.is_set(unit):
        tasks = [Task(number=0, domain=proposal.domains[0], text=text)]
    return Routing(tasks=tasks, verdict="no", settles=pending), True


def _reading(unit: UnitOfWork, text: str, intake: Intake, is_write: IsWrite, local_reader: bool) -> Reading:
    proposal_open = intake.dialogue.proposal is not None
    if not local_reader:
        # A yes is read here whatever the setting: no model, and so no text that a model has read, can confirm.
        verdict = read_verdict(text) if proposal_open else None
        if verdict:
            return Reading(verdict=verdict.verdict, reason=verdict.reason)
        return Reading(parts=(Part("conversation", text),), sure=False)

    def amount_of(entry: int) -> str:
        return "".join(str(each.amount) for each in unit.newest(Entry, Entry.table.c.id == entry, limit=1))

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
            amount_of=amount_of,
            taught=partial(act_taught, unit),
        ),
    )


def _is_write(tools: Mapping[str, Tool], name: str) -> bool:
    return name not in tools or tools[name].risk != Risk.READ


def _tasks(parts: tuple[Part, ...], is_write: IsWrite) -> list[Task]:
    """One for each part, but a run of like calls, such as a list of expenses, is one task.

    A guessed change comes after the sure ones, which would otherwise wait for its yes.
    """
    tasks: list[Task] = []
    for part in (
        sorted(parts, key=lambda part: 0 if part.intents and _goal(part, is_write) == "change" else 1)
        if any(each.guess for each in parts)
        else parts
    ):
        goal, last = _goal(part, is_write), tasks[-1] if tasks else None
        if last and last.calls and part.intents and (last.domain, last.goal) == (part.domain, goal):
            joined = {"calls": [*last.calls, *part.intents], "waits": last.waits or part.waits}
            tasks[-1] = last.model_copy(update=joined)
        else:
            known = {"calls": list(part.intents), "reply": part.reply, "waits": part.waits, "only_if": part.only_if}
            known |= {
                "guess": list(part.guess),
                "readings": part.readings,
                "wording": part.wording,
                "is_talk": part.is_talk,
            }
            tasks.append(Task(number=len(tasks), domain=part.domain, text=part.text, goal=goal, **known))
    return tasks


def _goal(part: Part, is_write: IsWrite) -> Goal | None:
    if part.intents:
        return "change" if any(is_write(each.tool) for each in part.intents) else "show"
    if part.guess:
        return None
    return "talk" if part.domain == "conversation" and not (part.answers or part.open_ended) else None
