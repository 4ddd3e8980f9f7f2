"""Add chat apps and voice messages."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "transcripts",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_transcripts_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "digest", name=op.f("pk_transcripts")),
        schema="daykeeper",
    )
    op.create_table(
        "strangers",
        sa.Column("bucket", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("bucket", name=op.f("pk_strangers")),
        schema="daykeeper",
    )
    op.create_table(
        "binding_codes",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_binding_codes_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", name=op.f("pk_binding_codes")),
        sa.UniqueConstraint("digest", name=op.f("uq_binding_codes_digest")),
        schema="daykeeper",
    )
    op.create_table(
        "bindings",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("identity", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("all_reminders", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("trouble", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_bindings_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bindings")),
        sa.UniqueConstraint("channel", "identity", name=op.f("uq_bindings_channel_identity")),
        schema="daykeeper",
    )
    op.create_table(
        "channel_messages",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("binding_id", sa.Uuid(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("content", postgresql.JSON(none_as_null=True, astext_type=sa.Text()), nullable=True),
        sa.Column("arrivals", sa.Integer(), server_default="1", nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("awaited_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("carried", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["binding_id"], ["daykeeper.bindings.id"], name=op.f("fk_channel_messages_binding_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_channel_messages")),
        sa.UniqueConstraint("binding_id", "key", name=op.f("uq_channel_messages_binding_id_key")),
        schema="daykeeper",
    )
    op.create_index(
        "channel_messages_waiting",
        "channel_messages",
        ["binding_id", "id"],
        unique=False,
        schema="daykeeper",
        postgresql_where="content IS NOT NULL",
    )
    op.create_table(
        "channel_replies",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("binding_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("buttons", postgresql.JSON(astext_type=sa.Text()), nullable=False),
        sa.Column("proposes", sa.Boolean(), nullable=False),
        sa.Column("reminder_uid", sa.Uuid(), nullable=True),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["binding_id"], ["daykeeper.bindings.id"], name=op.f("fk_channel_replies_binding_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_channel_replies")),
        schema="daykeeper",
    )
    op.create_index(
        "channel_replies_waiting", "channel_replies", ["binding_id", "id"], unique=False, schema="daykeeper"
    )
    op.create_table(
        "origins",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("uid", sa.Uuid(), nullable=False),
        sa.Column("binding_id", sa.Uuid(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["binding_id"], ["daykeeper.bindings.id"], name=op.f("fk_origins_binding_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "uid", name=op.f("pk_origins")),
        schema="daykeeper",
    )
