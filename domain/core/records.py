"""What every row that a user can change and undo has in common."""

from datetime import datetime
from typing import Any, ClassVar
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import BigInteger, Column, DateTime, ForeignKey, Integer, Sequence, Table, Text, Uuid, func
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.schema import SchemaItem

from ...language.wording import Localizer
from ...storage.schema import metadata

# One sequence for all rows, so that a revision never stands for two different contents, even after an undo.
revisions = Sequence("revisions", metadata=metadata)


def owner(*, primary_key: bool = True) -> Column[str]:
    return Column("user_id", Text, ForeignKey("users.id", ondelete="CASCADE"), primary_key=primary_key, nullable=False)


def record_table(name: str, *items: SchemaItem) -> Table:
    """`id` is the user's own short number for a row (#41); `uid` follows the row through export and import."""
    return Table(
        name,
        metadata,
        owner(),
        Column("id", Integer, primary_key=True, autoincrement=False),
        Column("uid", Uuid, nullable=False, server_default=func.gen_random_uuid()),
        Column("revision", BigInteger, nullable=False),
        Column("created_at", DateTime(timezone=True), nullable=False),
        Unique("user_id", "uid"),
        *items,
    )


class Record(BaseModel, frozen=True):
    table: ClassVar[Table]
    noun: ClassVar[str]
    """The section of the replies that words changes to this kind of row."""
    domain: ClassVar[str]
    referable: ClassVar[bool] = False
    """Whether "it", in the message after a change, can mean such a row."""
    kinds: ClassVar[dict[str, type["Record"]]] = {}
    """Every kind of record, by table name."""

    id: int
    uid: UUID = Field(exclude=True)
    revision: int = Field(exclude=True)
    created_at: datetime = Field(exclude=True)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        Record.kinds[cls.table.name] = cls

    @property
    def label(self) -> str:
        """The user's own words for it."""
        raise NotImplementedError

    @property
    def is_deleted(self) -> bool:
        """For a kind of row that stays behind when it is deleted."""
        return False

    def details(self, voice: Localizer) -> list[str]:
        """The facts that a receipt shows, always the same ones in the same order."""
        return [self.label]

    def differences(self, before: "Record", voice: Localizer) -> list[tuple[str, str]]:
        """Each fact that an edit changed, as it was and as it is. Either may be empty."""
        return [(old, new) for old, new in zip(before.details(voice), self.details(voice), strict=True) if old != new]

    def cells(self, voice: Localizer) -> dict[str, str]:
        """The same facts as a table's row, by column name."""
        return {"text": self.details(voice)[0]}

    def line(self, voice: Localizer) -> str:
        return f"#{self.id}  " + " · ".join(filter(None, self.details(voice)))
