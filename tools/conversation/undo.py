"""Undo and redo. In chat they take the latest change; the Undo of a card or a toast names its own."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from ...domain.core.calls.audit import last_write_tried
from ...domain.core.journal import NotedBatch
from ...domain.core.undoing import redo_batch, to_redo, to_restore, to_undo, undo_batch
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.outcome import MAX_CHANGED

RowName = Annotated[str, Field(pattern=r"^[a-z_]{1,63}/[0-9]{1,9}$")]

UNDO_WITHOUT_ASKING = timedelta(days=1)


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Undo", tags=("undo",), timeout=120)
def undo(call: Call, restore: bool = False) -> dict[str, int]:
    """Revert the last change to the ledger, reminders, memories or profile. restore: put back what was deleted."""
    batches = call.unit.journal.batches()
    found = to_restore(batches) if restore else to_undo(batches)
    if found.is_undo:
        return _redo(call, found)
    undo_batch(call.unit, found.name, keep_added=restore and found.deleted)
    since = [each for each in batches[: batches.index(found)] if not each.is_undo]
    # "Put it back" after an edit may mean that edit, and not the deletion before it.
    if _is_old(call, found) or _may_mean_another(call, to_undo(batches)) or any(each.edited for each in since):
        _ask_first(call, "undo.earlier_deletion" if since else "undo.earlier", found)
    return {"reverted": len(call.unit.journal.changes)}


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Redo", tags=("undo",), timeout=120, rare=True)
def redo(call: Call) -> dict[str, int]:
    """Take back the last undo."""
    return _redo(call, to_redo(call.unit.journal.batches()))


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Undo a change", tags=("undo",), timeout=120)
def undo_change(
    call: Call,
    change_id: Annotated[str, Field(min_length=1, max_length=1000)],
    rows: Annotated[tuple[RowName, ...], Field(max_length=MAX_CHANGED)] = (),
) -> dict[str, int]:
    """Revert the change that an outcome's `change_id` names. With its `changed` rows, only that call's part of it."""
    undo_batch(call.unit, change_id, rows)
    return {"reverted": len(call.unit.journal.changes)}


def _redo(call: Call, found: NotedBatch) -> dict[str, int]:
    redo_batch(call.unit, found)
    if _is_old(call, found):
        _ask_first(call, "redo.earlier", found)
    return {"reverted": len(call.unit.journal.changes)}


def _is_old(call: Call, batch: NotedBatch) -> bool:
    return call.unit.moment - batch.made_at > UNDO_WITHOUT_ASKING


def _may_mean_another(call: Call, latest: NotedBatch) -> bool:
    """After a request that changed nothing, "undo" may well mean that request, and not the change before it."""
    unit = call.unit
    trace, tool_name = last_write_tried(unit.connection, unit.user.id, unit.batch) or (latest.name, "")
    return latest.name not in (trace, unit.batch) and tool_name not in ("undo", "redo")


def _ask_first(call: Call, reason: str, batch: NotedBatch) -> None:
    call.ask_first(call.voice.say(reason, moment=call.voice.moment(batch.made_at.replace(second=0))))
