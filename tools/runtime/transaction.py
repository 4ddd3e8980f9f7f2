"""Running a batch of tool calls inside one transaction, which the executor then commits or rolls back."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from ...domain.core.calls.admission import admission
from ...domain.core.journal import Change
from ...domain.core.records import Record
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.users import User
from ...language.reader.reading import Question
from ...language.wording import replies
from ...tool_call import ToolCall
from .background import start_task
from .call import Call, Caller, Dependencies
from .checks import admitted, check_revision, validated
from .deadline import within
from .declaration import HandOver, Risk, Tool
from .outcome import MAX_CHANGED, Outcome
from .receipts import changed_rows, preview, receipt
from .views import View, rows_of


@dataclass
class Batch:
    """Calls that commit together or not at all, and what is known of them from one transaction to the next."""

    caller: Caller
    tools: Mapping[str, Tool]
    calls: list[ToolCall]
    confirmed: bool = False
    """The user has said yes to them."""
    waited: dict[int, Any] = field(default_factory=dict)
    """The results of the calls that have waited, by position."""
    position: int = 0
    """Of the call that was run last, which a failure is put down to."""
    started: float = field(default_factory=time.perf_counter)

    @property
    def current(self) -> ToolCall:
        return self.calls[self.position]

    @property
    def writes(self) -> bool:
        return any(each.tool in self.tools and self.tools[each.tool].risk != Risk.READ for each in self.calls)

    @property
    def locks(self) -> bool:
        """Whether it needs the user's lock."""
        return self.writes and not all(each.tool in self.tools and self.tools[each.tool].fetches for each in self.calls)

    def hand_over(self, to: HandOver) -> None:
        """Put another tool's call in the current one's place. No earlier yes covers it."""
        self.calls[self.position] = self.current.model_copy(update={"tool": to.tool, "arguments": to.arguments})
        self.confirmed, self.waited = False, {}


@dataclass(frozen=True)
class Wait:
    """A call that passed its checks, and whose tool must now run outside the transaction."""

    tool_call: ToolCall
    tool: Tool
    arguments: dict[str, Any]
    user: User


@dataclass
class ToolTransaction:
    """One try at a batch. It gathers what a commit rule needs: outcomes, previews and reasons to ask first."""

    unit: UnitOfWork
    batch: Batch
    dependencies: Dependencies
    outcomes: list[Outcome] = field(default_factory=list)
    replayed: set[str | None] = field(default_factory=set)
    """The keys of the calls that had been made before."""
    previews: list[str] = field(default_factory=list)
    reasons_to_ask: list[str] = field(default_factory=list)

    def run(self) -> Wait | None:
        """Run the calls in order, up to the first that must wait. Raises Refusal, or whatever a tool does."""
        for position in range(len(self.batch.calls)):
            self.batch.position = position
            if wait := self._perform(self.batch.current):
                return wait
        return None

    @property
    def revisions(self) -> dict[str, int]:
        """The revision that each row had before these calls changed it, or 0 for one that an undo brings back."""
        seen = (each for each in reversed(self.unit.journal.changes) if each.before or each.undone)
        return {_name(each.record): each.before.revision if each.before else 0 for each in seen}

    @property
    def existing_rows(self) -> int:
        """How many rows that were there before these calls change or delete. Undos and side effects do not count."""
        asked = (each for each in self.unit.journal.changes if not (each.undone or each.side_effect))
        return len({_name(each.record) for each in asked if each.before})

    def _perform(self, tool_call: ToolCall) -> Wait | None:
        """Replay a call that was made before; check and start any other."""
        unit, batch = self.unit, self.batch
        name, tool = made_storable(tool_call.tool), batch.tools.get(tool_call.tool)
        known = admission(unit.connection, unit.user.id, name, tool_call.key, batch.caller.turn_id)
        if known.kept:  # First of all, because what was done stays done even if its tool has been switched off since.
            return self._replay(tool_call, Outcome(**known.kept))
        if tool and batch.position in batch.waited:
            result = batch.waited[batch.position]
            if not tool.then:  # It has happened, so it is too late to refuse it.
                return self._add_outcome(tool, tool_call, result)
            tool_call = tool_call.model_copy(update={"brought": [to_jsonable_python(result)]})

        tool = admitted(unit, self.dependencies, tool, tool_call, known.switch)
        if tool.help and tool_call.arguments.get("help"):
            return self.outcomes.append(Outcome(tool_call=tool_call, status="done", data=tool.help))
        arguments = validated(tool, tool_call)
        if known.too_late and _has_effect(tool, batch.caller):
            raise Refusal("call.stopped")
        for row, revision in tool_call.expects.items():
            check_revision(unit, row, revision)
        return self._start(tool, tool_call, arguments)

    def _replay(self, tool_call: ToolCall, kept: Outcome) -> None:
        if tool_call.digest and tool_call.digest != kept.tool_call.digest:
            raise Refusal("call.key_reused")
        self.outcomes.append(kept)
        self.replayed.add(tool_call.key)

    def _start(self, tool: Tool, tool_call: ToolCall, arguments: dict[str, Any]) -> Wait | None:
        """Run a checked call now, unless it needs a yes, a worker or a wait first."""
        caller = self.batch.caller
        if (tool.risk == Risk.CONFIRM or tool_call.doubt == "address") and not self.batch.confirmed:
            self._announce(tool, tool_call)
        elif tool.background and not caller.task:
            self._add_outcome(tool, tool_call, start_task(self._call(), tool, tool_call))
        elif tool.waits and not tool_call.brought:
            return Wait(tool_call, tool, arguments, self.unit.user)
        else:
            self._run_function(tool, tool_call, arguments)
        return None

    def _call(self) -> Call:
        return Call(self.unit, self.batch.caller, self.dependencies)

    def _announce(self, tool: Tool, tool_call: ToolCall) -> None:
        """Hold a call that cannot be tried out. Its preview is the call itself, in full."""
        self.previews.append(self._in_full(tool, tool_call))
        reason = "doubt.address" if tool_call.doubt == "address" else "proposal.cannot_be_undone"
        self.reasons_to_ask.append(self.unit.voice.say(reason))
        self.outcomes.append(Outcome(tool_call=tool_call, status="held"))

    def _in_full(self, tool: Tool, tool_call: ToolCall) -> str:
        if tool.name in replies(self.unit.voice.language)["previews"]:
            return self.unit.voice.say(f"previews.{tool.name}", **tool_call.arguments)
        given = self.unit.voice.listing([f"{name}: {value}" for name, value in tool_call.arguments.items()])
        return f"{self.unit.voice.title(tool.name, tool.title)}  {given}".strip()

    def _run_function(self, tool: Tool, tool_call: ToolCall, arguments: dict[str, Any]) -> None:
        """Call the tool's function, or the `then` of one that has waited, within its time."""
        call, earlier = self._call(), len(self.unit.journal.changes)
        work = partial(tool.then, call, *tool_call.brought) if tool.then else partial(tool.function, call, **arguments)
        result = within(tool.timeout, self.unit.connection, work)
        changes = self.unit.journal.changes[earlier:]
        question = self.dependencies.follow_ups.after_changes(self.unit, call.caller, changes)
        self._add_outcome(tool, tool_call, result, changes, call.reason_to_ask, question)

    def _add_outcome(
        self,
        tool: Tool,
        tool_call: ToolCall,
        result: Any,
        changes: Sequence[Change] = (),
        reason_to_ask: str = "",
        question: Question | None = None,
    ) -> None:
        """Word a result: as a receipt for if the transaction commits, and as a preview for if it is proposed."""
        voice = self.unit.voice
        view = result if isinstance(result, View) else View(result)
        wrote = _has_effect(tool, self.batch.caller)
        title = voice.title(tool.name, tool.title)
        if wrote:
            otherwise = self._in_full(tool, tool_call) if tool.background else title
            self.previews.append(
                "\n".join(filter(None, [preview(changes, voice) or otherwise, view.preview, tool_call.working]))
            )
            # A tool that asks anyway says what it would do, so a guess at whether it was wanted adds nothing.
            doubt = None if reason_to_ask and tool_call.doubt == "unasked" else tool_call.doubt
            self.reasons_to_ask += filter(None, (doubt and voice.say(f"doubt.{doubt}"), reason_to_ask))
        text = view.text or receipt(changes, voice) or (voice.say("call.done", title=title) if wrote else "")
        self.outcomes.append(
            Outcome(
                tool_call=tool_call,
                status="done",
                data=to_jsonable_python(view.data),
                text="\n".join(filter(None, [text, tool_call.working])),
                wrote=wrote,
                change_id=self.unit.batch if changes and not changes[0].undone else None,
                changed=[_name(each.record) for each in changes] if len(changes) <= MAX_CHANGED else [],
                rows=changed_rows(changes, voice) if len(changes) <= MAX_CHANGED else [],
                table=view.table,
                footnote=view.footnote,
                card=view.card and to_jsonable_python(view.card),
                touched=rows_of([each.after for each in changes if each.after and each.after.referable]),
                shown=view.shown,
                next_thread=view.next_thread,
                question=question or view.question,
                room=tool.room,
                # A token is no stranger's text.
                untrusted=view.untrusted or (tool.untrusted and not tool.background),
                missed=view.missed,
                links=list(view.links),
            )
        )


def _has_effect(tool: Tool, caller: Caller) -> bool:
    """Whether a call changes anything. Starting a task does, even if the task only reads."""
    return tool.risk != Risk.READ or (tool.background and not caller.task)


def _name(record: Record) -> str:
    return f"{record.table.name}/{record.id}"
