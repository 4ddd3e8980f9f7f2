"""Calls made inside one transaction, which the executor then commits or rolls back."""

import reprlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from ..domain.accounts import User
from ..domain.calls.admission import admission
from ..domain.calls.switches import Switch
from ..domain.channels.origins import newly_scheduled, note_origin
from ..domain.journal import Change
from ..domain.models.choice import model_settings
from ..domain.records import Record
from ..domain.refusals import Refusal
from ..domain.text import is_storable, made_storable
from ..domain.unit import Unit
from ..language.wording import replies
from .background import start_task
from .call import Call, Caller, Outside
from .deadline import within
from .declaration import Risk, Tool
from .outcome import MAX_CHANGED, Order, Outcome
from .receipts import changed_rows, preview, receipt
from .schedule.reminders import question_after
from .views import View, rows_of

_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxdict, _SHORT.maxlevel = 80, 12, 2


@dataclass
class MustWait(Exception):
    """A call was admitted whose tool waits. The executor runs it outside the transaction, and then starts again."""

    position: int
    tool: Tool
    arguments: dict[str, Any]
    user: User


@dataclass
class Trial:
    unit: Unit
    caller: Caller
    outside: Outside
    tools: Mapping[str, Tool]
    confirmed: bool = False
    waited: Mapping[int, Any] = field(default_factory=dict)
    """The results of the calls that have waited, by position."""
    outcomes: list[Outcome] = field(default_factory=list)
    replayed: list[Order] = field(default_factory=list)
    previews: list[str] = field(default_factory=list)
    reasons_to_ask: list[str] = field(default_factory=list)

    def perform(self, order: Order) -> None:
        """Raises Refusal, or whatever the tool does."""
        connection, user = self.unit.connection, self.unit.user
        known = admission(connection, user.id, made_storable(order.tool), order.key, self.caller.turn_id)
        if kept := known.kept:
            # First of all, because what was done stays done even if its tool has been switched off since.
            if order.digest and order.digest != kept["order"].get("digest"):
                raise Refusal("call.key_reused")
            self.outcomes.append(Outcome(**kept))
            self.replayed.append(order)
            return
        if (position := len(self.outcomes)) in self.waited:
            if not self.tools[order.tool].then:  # It has happened, so it is too late to refuse it.
                self._note(self.tools[order.tool], order, self.waited[position], [])
                return
            order = order.model_copy(update={"brought": [to_jsonable_python(self.waited[position])]})
        tool = self._admitted(order, known.switch)
        if tool.help and order.arguments.get("help"):
            self.outcomes.append(Outcome(order=order, status="done", data=tool.help))
            return
        arguments = _validated(tool, order)
        if known.too_late and _has_effect(tool, self.caller):
            raise Refusal("call.stopped")
        for row, revision in order.expects.items():
            self._expect(row, revision)
        if (tool.risk == Risk.CONFIRM or order.doubt == "address") and not self.confirmed:
            self._announce(tool, order)
        elif tool.background and not self.caller.task:
            self._note(tool, order, start_task(self.unit, self.caller, tool, order), [])
        elif tool.waits and not order.brought:
            raise MustWait(position, tool, arguments, user)
        else:
            self._run(tool, order, arguments)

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

    def _admitted(self, order: Order, switch: Switch) -> Tool:
        tool, user = self.tools.get(order.tool), self.unit.user
        if tool is None:
            raise Refusal("call.unknown", tool=summary(order.tool))
        if order.toolset and not tool.is_in(order.toolset):
            raise Refusal("call.other_toolset", tool=tool.name, toolset=order.toolset)
        if not tool.allows(user.role):
            raise Refusal("call.not_permitted", tool=tool.name)
        if tool.needs and not tool.is_set_up(model_settings(self.unit.connection, self.outside.settings)):
            raise Refusal("call.not_set_up", tool=tool.name, what=tool.needs.what)
        if not switch.is_on_for(user.id):
            raise Refusal(
                "call.retired" if switch.successor else "call.off", tool=tool.name, successor=switch.successor
            )
        return tool

    def _expect(self, row: str, revision: int) -> None:
        table, _, number = row.partition("/")
        kind = Record.kinds[table]
        # A row that is gone is left for the tool to name.
        if any(each.revision != revision for each in self.unit.newest(kind, kind.table.c.id == int(number), limit=1)):
            raise Refusal("call.stale")

    def _announce(self, tool: Tool, order: Order) -> None:
        """The preview of a call that cannot be tried out is the call itself, in full."""
        self.previews.append(self._in_full(tool, order))
        reason = "doubt.address" if order.doubt == "address" else "proposal.cannot_be_undone"
        self.reasons_to_ask.append(self.unit.voice.say(reason))
        self.outcomes.append(Outcome(order=order, status="held"))

    def _in_full(self, tool: Tool, order: Order) -> str:
        if tool.name in replies(self.unit.voice.language)["previews"]:
            return self.unit.voice.say(f"previews.{tool.name}", **order.arguments)
        given = self.unit.voice.listing([f"{name}: {value}" for name, value in order.arguments.items()])
        return f"{self.unit.voice.title(tool.name, tool.title)}  {given}".strip()

    def _run(self, tool: Tool, order: Order, arguments: dict[str, Any]) -> None:
        call, earlier = Call(self.unit, self.caller, self.outside), len(self.unit.journal.changes)
        work = partial(tool.then, call, *order.brought) if tool.then else partial(tool.function, call, **arguments)
        result = within(tool.timeout, self.unit.connection, work)
        changes = self.unit.journal.changes[earlier:]
        note_origin(self.unit, self.caller.context.options, newly_scheduled(changes))
        self._note(tool, order, result, changes, call.reason_to_ask)

    def _note(self, tool: Tool, order: Order, result: Any, changes: list[Change], reason_to_ask: str = "") -> None:
        voice = self.unit.voice
        view = result if isinstance(result, View) else View(result)
        wrote = _has_effect(tool, self.caller)
        title = voice.title(tool.name, tool.title)
        if wrote:
            self.previews.append(preview(changes, voice) or (self._in_full(tool, order) if tool.background else title))
            self.previews += filter(None, [view.preview])
            self.reasons_to_ask += filter(None, (order.doubt and voice.say(f"doubt.{order.doubt}"), reason_to_ask))
        self.outcomes.append(
            Outcome(
                order=order,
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


def summary(value: Any) -> str:
    """A value cut short enough for a log or an error message."""
    return made_storable(value[:80] if isinstance(value, str) else _SHORT.repr(value))


def _has_effect(tool: Tool, caller: Caller) -> bool:
    """Starting a task is one, even if the task only reads."""
    return tool.risk != Risk.READ or (tool.background and not caller.task)


def _validated(tool: Tool, order: Order) -> dict[str, Any]:
    if not all(map(is_storable, _texts(order.arguments))):
        raise Refusal("input.unstorable")
    try:
        return tool.validated(
            {name: value for name, value in order.arguments.items() if name != "help" or not tool.help}
        )
    except ValidationError as error:
        faults = (f"{'.'.join(map(summary, each['loc']))}: {each['msg']}" for each in error.errors()[:3])
        raise Refusal("call.bad_arguments", tool=tool.name, faults="; ".join(faults)) from None


def _texts(arguments: Mapping[str, Any]) -> Iterator[str]:
    for value in arguments.values():
        yield from (each for each in (value if isinstance(value, list | tuple) else [value]) if isinstance(each, str))


def _left_standing(changes: list[Change]) -> list[Record]:
    """The rows that "it" can point at next. A profile and a conversation are never meant by that."""
    return [each.after for each in changes if each.after and each.after.noun in ("entry", "reminder", "memory")]


def _name(record: Record) -> str:
    return f"{record.table.name}/{record.id}"
