"""What the executor must know before it runs a call, in one statement."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, exists, select

from ...conversation.turns import turns
from .outcomes import KEPT
from .switches import Switch, switches

_SWITCH = switches.c.tool == bindparam("tool")
_ADMISSION = select(
    KEPT.scalar_subquery(),
    select(switches.c.percent).where(_SWITCH).scalar_subquery(),
    select(switches.c.successor).where(_SWITCH).scalar_subquery(),
    exists().where(turns.c.id == bindparam("turn"), turns.c.reply.is_(None)),
)


@dataclass(frozen=True)
class Admission:
    kept: dict[str, Any] | None
    """The outcome of an earlier call with the same key."""
    switch: Switch
    too_late: bool
    """The call's turn has been answered or stopped."""


def admission(connection: Connection, user_id: str, tool: str, key: str | None, turn_id: int | None) -> Admission:
    asked = {"user": user_id, "tool": tool, "wanted": key, "turn": turn_id}
    [(kept, percent, successor, is_open)] = connection.execute(_ADMISSION, asked)
    switch = Switch(tool) if percent is None else Switch(tool, percent, successor)
    return Admission(kept, switch, too_late=turn_id is not None and not is_open)
