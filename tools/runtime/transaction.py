"""Calls made inside one transaction, which the executor then commits or rolls back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from ...domain.conversation.channels.origins import newly_scheduled, note_origin
from ...domain.core.calls.admission import admission
from ...domain.core.journal import Change
from ...domain.core.records import Record
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.users import User
from ...language.wording import replies
from ...tool_call import ToolCall
from ..schedule.reminders import question_after
from .background import start_task
from .call import Call, Caller, Dependencies
from .checks import admitted, check_revision, validated
from .deadline import within
from .declaration import Risk, Tool
from .outcome import MAX_CHANGED, Outcome
from .receipts import changed_rows, preview, receipt
from .views import View, rows_of


@dataclass
class MustWait(Exception):
    """A call was admitted whose tool waits. The executor runs it outside the transaction, and then starts again."""

    position: int
    tool_call: ToolCall
    tool: Tool
    arguments: dict[str, Any]
    user: User


@dataclass
class ToolTransaction:
    unit: UnitOfWork
    caller: Caller
    dependencies: Dependencies
    tools: Mapping[str, Tool]
    confirmed: bool = False
    waited: Mapping[int, Any] = field(default_factory=dict)
    """The results of the calls that have waited, by position."""
    outcomes: list[Outcome] = field(default_factory=list)
    replayed: list[ToolCall] = field(default_factory=list)
    previews: list[str] = field(default_factory=list)
    reasons_to_ask: list[str] = field(default_factory=list)

    def perform(self, tool_call: ToolCall) -> None:
        """Raises Refusal, or whatever the tool does."""
        connection, user = self.unit.connection, self.unit.user
        known = admission(connection, user.id, made_storable(tool_call.tool), tool_call.key, self.caller.turn_id)
        if kept := known.kept:
            # First of all, because what was done stays done even if its tool has been switched off since.
            outcome = Outcome(**kept)
            if tool_call.digest and tool_call.digest != outcome.tool_call.digest:
                raise Refusal("call.key_reused")
            self.outcomes.append(outcome)
            self.replayed.append(tool_call)
            return
        if (position := len(self.outcomes)) in self.waited:
            if not self.tools[tool_call.tool].then:  # It has happened, so it is too late to refuse it.
                self._note(self.tools[tool_call.tool], tool_call, self.waited[position], [])
                return
            tool_call = tool_call.model_copy(update={"brought": [to_jsonable_python(self.waited[position])]})
        tool = admitted(self.unit, self.dependencies, self.tools.get(tool_call.tool), tool_call, known.switch)
        if tool.help and tool_call.arguments.get("help"):
            self.outcomes.append(Outcome(tool_call=tool_call, status="done", data=tool.help))
            return
        arguments = validated(tool, tool_call)
        if known.too_late and _has_effect(tool, self.caller):
            raise Refusal("call.stopped")
        for row, revision in tool_call.expects.items():
            check_revision(self.unit, row, revision)
        self._start(tool, tool_call, arguments)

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

    def _start(self, tool: Tool, tool_call: ToolCall, arguments: dict[str, Any]) -> None:
        """An admitted call runs now, unless it needs a yes, a worker or a wait first."""
        if (tool.risk == Risk.CONFIRM or tool_call.doubt == "address") and not self.confirmed:
            self._announce(tool, tool_call)
        elif tool.background and not self.caller.task:
            self._note(tool, tool_call, start_task(self.unit, self.caller, tool, tool_call), [])
        elif tool.waits and not tool_call.brought:
            raise MustWait(len(self.outcomes), tool_call, tool, arguments, self.unit.user)
        else:
            self._run(tool, tool_call, arguments)

    def _announce(self, tool: Tool, tool_call: ToolCall) -> None:
        """The preview of a call that cannot be tried out is the call itself, in full."""
        self.previews.append(self._in_full(tool, tool_call))
        reason = "doubt.address" if tool_call.doubt == "address" else "proposal.cannot_be_undone"
        self.reasons_to_ask.append(self.unit.voice.say(reason))
        self.outcomes.append(Outcome(tool_call=tool_call, status="held"))

    def _in_full(self, tool: Tool, tool_call: ToolCall) -> str:
        if tool.name in replies(self.unit.voice.language)["previews"]:
            return self.unit.voice.say(f"previews.{tool.name}", **tool_call.arguments)
        given = self.unit.voice.listing([f"{name}: {value}" for name, value in tool_call.arguments.items()])
        return f"{self.unit.voice.title(tool.name, tool.title)}  {given}".strip()

    def _run(self, tool: Tool, tool_call: ToolCall, arguments: dict[str, Any]) -> None:
        call, earlier = Call(self.unit, self.caller, self.dependencies), len(self.unit.journal.changes)
        work = partial(tool.then, call, *tool_call.brought) if tool.then else partial(tool.function, call, **arguments)
        result = within(tool.timeout, self.unit.connection, work)
        changes = self.unit.journal.changes[earlier:]
        note_origin(self.unit, self.caller.context.options, newly_scheduled(changes))
        self._note(tool, tool_call, result, changes, call.reason_to_ask)

    def _note(
        self, tool: Tool, tool_call: ToolCall, result: Any, changes: list[Change], reason_to_ask: str = ""
    ) -> None:
        voice = self.unit.voice
        view = result if isinstance(result, View) else View(result)
        wrote = _has_effect(tool, self.caller)
        title = voice.title(tool.name, tool.title)
        if wrote:
            otherwise = self._in_full(tool, tool_call) if tool.background else title
            self.previews.append("\n".join(filter(None, [preview(changes, voice) or otherwise, view.preview])))
            self.reasons_to_ask += filter(
                None, (tool_call.doubt and voice.say(f"doubt.{tool_call.doubt}"), reason_to_ask)
            )
        self.outcomes.append(
            Outcome(
                tool_call=tool_call,
                status="done",
                data=to_jsonable_python(view.data),
                text=view.text or receipt(changes, voice) or (voice.say("call.done", title=title) if wrote else ""),
                wrote=wrote,
                change_id=self.unit.batch if changes and not changes[0].undone else None,
                changed=[_name(each.record) for each in changes] if len(changes) <= MAX_CHANGED else [],
                rows=changed_rows(changes, voice) if len(changes) <= MAX_CHANGED else [],
                table=view.table,
                footnote=view.footnote,
                card=view.card and to_jsonable_python(view.card),
                touched=rows_of(_left_standing(changes)),
                shown=view.shown,
                next_thread=view.next_thread,
                question=question_after(self.unit, changes),
                room=tool.room,
                untrusted=tool.untrusted and not tool.background,  # A token is no stranger's text.
                links=list(view.links),
            )
        )


def _has_effect(tool: Tool, caller: Caller) -> bool:
    """Starting a task is one, even if the task only reads."""
    return tool.risk != Risk.READ or (tool.background and not caller.task)


def _left_standing(changes: list[Change]) -> list[Record]:
    """The rows that "it" can point at next. A profile and a conversation are never meant by that."""
    return [each.after for each in changes if each.after and each.after.noun in ("entry", "reminder", "memory")]


def _name(record: Record) -> str:
    return f"{record.table.name}/{record.id}"
