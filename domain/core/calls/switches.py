"""Whether a tool is on, off, rolled out to a share of users, or retired in favour of another."""

from dataclasses import asdict, dataclass
from hashlib import sha256

from sqlalchemy import CheckConstraint, Column, Connection, Integer, Table, Text, select
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata

switches = Table(
    "switches",
    metadata,
    Column("tool", Text, primary_key=True),
    Column("percent", Integer, CheckConstraint("percent BETWEEN 0 AND 100", name="share"), nullable=False),
    Column("successor", Text),
)
_ALL = select(switches)


@dataclass(frozen=True)
class Switch:
    tool: str
    percent: int = 100
    """The share of users who have the tool: 100 is on and 0 is off."""
    successor: str | None = None
    """The tool that it was retired in favour of."""

    def is_on_for(self, user_id: str) -> bool:
        """A user keeps their place in a tool's rollout, so raising the share takes the tool from nobody."""
        place = int.from_bytes(sha256(f"{self.tool}\n{user_id}".encode()).digest()[:4]) % 100
        return not self.successor and place < self.percent


def read_switches(connection: Connection) -> dict[str, Switch]:
    """The switches that were ever set. A tool without one is on."""
    return {row.tool: Switch(**row) for row in connection.execute(_ALL).mappings()}


def set_switch(connection: Connection, switch: Switch) -> None:
    values = asdict(switch)
    connection.execute(insert(switches).values(values).on_conflict_do_update(index_elements=["tool"], set_=values))
