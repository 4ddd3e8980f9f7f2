"""Keep pending messages, and the wordings that users teach"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "pending_messages",
        sa.Column("turn_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("message", postgresql.JSON(), nullable=False),
        sa.Column("settled_by", sa.BigInteger()),
        _key("pending_messages", "turn_id", "turns"),
        _key("pending_messages", "user_id", "users"),
        sa.PrimaryKeyConstraint("turn_id", name="pk_pending_messages"),
        sa.Index("pending_messages_by_user", "user_id", "turn_id"),
        schema="daykeeper",
    )
    op.create_table(
        "wordings",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("wording", sa.Text(), nullable=False),
        sa.Column("act", sa.Text(), nullable=False),
        sa.Column("example", sa.Text(), nullable=False),
        _key("wordings", "user_id", "users"),
        sa.PrimaryKeyConstraint("user_id", "id", name="pk_wordings"),
        sa.UniqueConstraint("user_id", "uid", name="uq_wordings_user_id_uid"),
        sa.Index("wordings_by_wording", "user_id", "wording"),
        schema="daykeeper",
    )


def _key(table: str, column: str, other: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"daykeeper.{other}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE")
