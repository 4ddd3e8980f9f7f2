"""Add lists, deadlines and priorities to to-dos, and keep which calendar each imported item came from"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    # All are nullable, since an undo may bring back a row as it was before this revision.
    for name, kind in (
        ("list_name", sa.Text()),
        ("deadline", sa.DateTime(timezone=True)),
        ("priority", sa.Text()),
        ("source_uid", sa.Uuid()),
    ):
        op.add_column("reminders", sa.Column(name, kind), schema="daykeeper")
    op.create_table(
        "calendar_sources",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("digests", postgresql.JSONB(), server_default="{}", nullable=False),
        sa.Column("checked_at", sa.DateTime(timezone=True)),
        sa.Column("problem", sa.Text()),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name="fk_calendar_sources_user_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name="pk_calendar_sources"),
        sa.UniqueConstraint("user_id", "uid", name="uq_calendar_sources_user_id_uid"),
        schema="daykeeper",
    )
