"""What a user's skills and MCP servers are called.

The names are kept on the user's row, which every turn reads anyway, so a message that holds none of them costs no
query. They are only a hint: a name stays when its skill is deleted, because an undo may bring that back.
"""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import update

from ..core.unit_of_work import UnitOfWork
from ..people.users import users

MAX_NAMES = 1500


def note_names(unit: UnitOfWork, names: Iterable[str]) -> None:
    new = list(dict.fromkeys(names))
    kept = [*(each for each in unit.user.extension_names if each not in new), *new][-MAX_NAMES:]
    unit.connection.execute(update(users).where(users.c.id == unit.user.id).values(extension_names=kept))
    unit.user = replace(unit.user, extension_names=tuple(kept))
