"""The Undo of a card or a toast, which names its change. In chat, `undo` takes the latest."""

from typing import Annotated

from pydantic import Field

from ...domain.core.undoing import undo_batch
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.outcome import MAX_CHANGED

RowName = Annotated[str, Field(pattern=r"^[a-z_]{1,63}/[0-9]{1,9}$")]


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Undo a change", tags=("undo",), timeout=120)
def undo_change(
    call: Call,
    change_id: Annotated[str, Field(min_length=1, max_length=1000)],
    rows: Annotated[tuple[RowName, ...], Field(max_length=MAX_CHANGED)] = (),
) -> dict[str, int]:
    """Revert the change that an outcome's `change_id` names. With its `changed` rows, only that call's part of it."""
    undo_batch(call.unit, change_id, rows)
    return {"reverted": len(call.unit.journal.changes)}
