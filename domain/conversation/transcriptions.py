"""What was heard in a recording, kept so that a retry does not transcribe it again. The recording is not kept."""

from datetime import datetime

from sqlalchemy import Column, Connection, DateTime, Table, Text, select
from sqlalchemy.dialects.postgresql import insert

from ...storage.schema import metadata
from ..core.records import owner
from ..core.unit_of_work import UnitOfWork

transcripts = Table(
    "transcripts",
    metadata,
    owner(),
    Column("digest", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("made_at", DateTime(timezone=True), nullable=False),
)


def kept_transcript(unit: UnitOfWork, digest: str) -> str | None:
    this = (transcripts.c.user_id == unit.user.id) & (transcripts.c.digest == digest)
    return unit.connection.scalar(select(transcripts.c.text).where(this))


def keep_transcript(unit: UnitOfWork, digest: str, text: str) -> None:
    row = insert(transcripts).values(user_id=unit.user.id, digest=digest, text=text, made_at=unit.moment)
    unit.connection.execute(row.on_conflict_do_nothing())


def forget_transcripts(connection: Connection, before: datetime) -> None:
    connection.execute(transcripts.delete().where(transcripts.c.made_at < before))
