"""The limit on guessing passwords, which all processes share. An attempt is counted before it is judged."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Column, Connection, DateTime, Integer, LargeBinary, Row, Table, case, delete, update
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata
from .secrets import digest

WINDOW = timedelta(minutes=15)
FOR_A_NAME_FROM_AN_ADDRESS = 5
FROM_AN_ADDRESS = 30
FOR_A_NAME = 50

attempts = Table(
    "sign_in_attempts",
    metadata,
    # A digest, because people type their password where the name goes.
    Column("key", LargeBinary, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("ends_at", DateTime(timezone=True), nullable=False),
)


@dataclass(frozen=True)
class Attempt:
    name: str
    address: str

    def count(self, connection: Connection, now: datetime) -> timedelta | None:
        """How long to wait, if this attempt is one too many.

        One that a narrow limit stops does not count towards the wider ones, so one address cannot shut a user out.
        """
        for key, limit in self._limits.items():
            row = count_in_window(connection, attempts.c.key, key, now, WINDOW)
            if row.tries > limit:
                return row.ends_at - now
        return None

    def succeeded(self, connection: Connection) -> None:
        """Only this attempt is taken off the wider counts, or one's own account would buy guesses at another's."""
        narrow, *wider = self._limits
        connection.execute(delete(attempts).where(attempts.c.key == narrow))
        for key in wider:
            connection.execute(update(attempts).where(attempts.c.key == key).values(tries=attempts.c.tries - 1))

    @property
    def _limits(self) -> dict[bytes, int]:
        name = self.name.casefold()
        return {
            digest(f"both {self.address} {name}"): FOR_A_NAME_FROM_AN_ADDRESS,
            digest(f"address {self.address}"): FROM_AN_ADDRESS,
            digest(f"name {name}"): FOR_A_NAME,
        }


def count_in_window(
    connection: Connection, column: Column[Any], key: object, now: datetime, window: timedelta
) -> Row[Any]:
    """Add one to a row's `tries`, which begin again once its `ends_at` has passed, and return the row."""
    table = column.table
    is_over = table.c.ends_at <= now
    again = {
        "tries": case((is_over, 1), else_=table.c.tries + 1),
        "ends_at": case((is_over, now + window), else_=table.c.ends_at),
    }
    first = insert(table).values({column.name: key, "tries": 1, "ends_at": now + window})
    return connection.execute(first.on_conflict_do_update(index_elements=[column], set_=again).returning(table)).one()


def forget_attempts(connection: Connection, now: datetime) -> None:
    connection.execute(delete(attempts).where(attempts.c.ends_at <= now))
