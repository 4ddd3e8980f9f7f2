"""Routing by the local reader, which costs no model call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger.names import Names
from ...language.reader import read_message, read_verdict
from ...language.reader.reading import IsWrite, Part, Pending, Reading, Situation
from ...tools.runtime.call import Context
from ...tools.runtime.declaration import Risk, Tool
from ..domain import Domain
from ..services import Services
from ..state import DialogueState, Goal, Likely, Notice, Routing, Task
from .documents import with_documents
from .extensions import with_extensions
from .intake import Intake
from .likeliest import as_one
from .pending import route_settlement


@dataclass(frozen=True)
class LocalRouter:
    services: Services
    domains: Sequence[Domain]
    context: Context

    def read(self, unit: UnitOfWork, text: str, intake: Intake) -> tuple[Routing, bool]:
        """The routing, and whether the split and the domains are more than a guess."""
        if not text.strip():
            return Routing(), True

        def read_again(pending: Pending) -> tuple[Routing, bool]:
            then = replace(unit, moment=pending.said_at)
            return self._route(then, pending.text, replace(intake, dialogue=DialogueState()))

        return route_settlement(unit, text, intake.dialogue, read_again) or self._route(unit, text, intake)

    def _route(self, unit: UnitOfWork, text: str, intake: Intake) -> tuple[Routing, bool]:
        services, context = self.services, self.context
        is_write = partial(_is_write, services.executor.registry.assemble(context))
        situation = self._situation(unit, intake, is_write)
        reading = read_message(text, situation) if services.local_reader else _glance(text, situation)
        proposal, pending = intake.dialogue.proposal, intake.dialogue.focus.pending
        if reading.amends:
            # The user has seen this offer and corrected it, so no model need read either message.
            tasks = [each.offered() if each.guess else each for each in _tasks(reading.parts, is_write, self._chatting)]
            return Routing(tasks=tasks, verdict="no", settles=pending), True
        reading = with_documents(reading, unit, services, context)
        reading = with_extensions(reading, text, unit, context, services.executor.dependencies.settings)
        tasks = _tasks(reading.parts, is_write, self._chatting)
        if reading.verdict is None:
            if not services.local_reader:
                whole = as_one(tasks, text) if tasks else Task(number=0, domain=self._chatting, text=text)
                tasks = [Task(number=0, domain=whole.domain, text=text, likely=whole.likely)]
            return Routing(tasks=tasks, answers=any(part.answers for part in reading.parts)), reading.sure
        if proposal is None:
            return Routing(tasks=tasks, answers=True, notices=[Notice(key="question.dropped")]), True
        if reading.verdict == "yes":
            return Routing(verdict="yes", settles=pending), True
        if reading.reason and not tasks and services.models.is_set(unit):
            tasks = [Task(number=0, domain=proposal.domains[0], text=text)]
        return Routing(tasks=tasks, verdict="no", settles=pending), True

    @property
    def _chatting(self) -> str:
        return next(each.name for each in self.domains if each.chats)

    def _situation(self, unit: UnitOfWork, intake: Intake, is_write: IsWrite) -> Situation:
        told = {name: partial(tell, unit) for each in self.domains for name, tell in each.tells_reader.items()}
        return Situation(
            unit.now,
            unit.voice.region,
            intake.dialogue.focus,
            intake.dialogue.proposal is not None,
            lambda domain, words: any(each.holds(unit, words) for each in self.domains if each.name == domain),
            names=Names(unit, intake.found.names),
            is_write=is_write,
            has_model=lambda: self.services.models.is_set(unit),
            **told,
        )


def _glance(text: str, situation: Situation) -> Reading:
    """With the reader off, it only tells which subgraph to ask first, and which tools to show."""
    # A yes is read here whatever the setting: no model, and so no text that a model has read, can confirm.
    if situation.proposal_open and (verdict := read_verdict(text)):
        return Reading(verdict=verdict.verdict, reason=verdict.reason)
    focus = situation.focus.model_copy(update={"pending": None})
    parts = read_message(text, replace(situation, focus=focus, proposal_open=False)).parts
    return Reading(tuple(each for each in parts if each.answers) or parts, sure=False)


def _is_write(tools: Mapping[str, Tool], name: str) -> bool:
    return name not in tools or tools[name].risk != Risk.READ


def _tasks(parts: tuple[Part, ...], is_write: IsWrite, chatting: str) -> list[Task]:
    """One for each part, but a run of like calls, such as a list of expenses, is one task.

    A guessed change comes after the sure ones, which would otherwise wait for its yes.
    """
    tasks: list[Task] = []
    for part in (
        sorted(parts, key=lambda part: 0 if part.intents and _goal(part, is_write, chatting) == "change" else 1)
        if any(each.guess for each in parts)
        else parts
    ):
        likely = Likely(goal=_goal(part, is_write, chatting), tools=[each.tool for each in part.calls])
        goal, last = None if part.guess else likely.goal, tasks[-1] if tasks else None
        if last and last.calls and part.intents and (last.domain, last.goal) == (part.domain, goal):
            joined = {"calls": [*last.calls, *part.intents], "waits": last.waits or part.waits}
            joined |= {"text": f"{last.text}\n{part.text}"}
            tasks[-1] = last.model_copy(update=joined)
        else:
            known = {"calls": list(part.intents), "reply": part.reply, "waits": part.waits, "only_if": part.only_if}
            known |= {
                "guess": list(part.guess),
                "readings": part.readings,
                "wording": part.wording,
                "is_talk": part.is_talk,
                "likely": likely,
            }
            tasks.append(Task(number=len(tasks), domain=part.domain, text=part.text, goal=goal, **known))
    return tasks


def _goal(part: Part, is_write: IsWrite, chatting: str) -> Goal | None:
    if part.calls:
        return "change" if any(is_write(each.tool) for each in part.calls) else "show"
    return "talk" if part.domain == chatting and not (part.answers or part.open_ended) else None
