"""Add to-dos, imported events, destinations, deliveries and briefings."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "schedule"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "workers",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_workers")),
        schema="daykeeper",
    )
    op.create_table(
        "briefings",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("repeat", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("next_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_briefings_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_briefings")),
        sa.UniqueConstraint("user_id", "kind", name=op.f("uq_briefings_user_id_kind")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_briefings_user_id_uid")),
        schema="daykeeper",
    )
    op.create_index("briefings_due", "briefings", ["next_at"], unique=False, schema="daykeeper")
    op.create_table(
        "deliveries",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("destination_uid", sa.Uuid(), nullable=False),
        sa.Column("notification_id", sa.Integer(), nullable=True),
        sa.Column("reminder_uid", sa.Uuid(), nullable=True),
        sa.Column("status", sa.Text(), server_default="waiting", nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_deliveries_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_deliveries")),
        schema="daykeeper",
    )
    op.create_index("deliveries_latest", "deliveries", ["user_id", "id"], unique=False, schema="daykeeper")
    op.create_index(
        "deliveries_waiting",
        "deliveries",
        ["destination_uid", "at"],
        unique=False,
        schema="daykeeper",
        postgresql_where="status = 'waiting'",
    )
    op.create_table(
        "destinations",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_destinations_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_destinations")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_destinations_user_id_uid")),
        schema="daykeeper",
    )
    op.create_table(
        "quiet_hours",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("start", sa.Time(), nullable=False),
        sa.Column("end", sa.Time(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_quiet_hours_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_quiet_hours")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_quiet_hours_user_id_uid")),
        schema="daykeeper",
    )
    op.add_column(
        "occurrences", sa.Column("kind", sa.Text(), server_default="reminder", nullable=False), schema="daykeeper"
    )
    op.add_column("occurrences", sa.Column("event_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("calendar", sa.Text(), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("last", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("hour", sa.Time(), server_default="09:00", nullable=False), schema="daykeeper")
    op.add_column(
        "reminders",
        sa.Column("skipped", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False),
        schema="daykeeper",
    )
    op.add_column(
        "reminders", sa.Column("paused", sa.Boolean(), server_default="false", nullable=False), schema="daykeeper"
    )
    op.add_column("reminders", sa.Column("nag", sa.Interval(), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("again_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("fired_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("reminders", sa.Column("done_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.alter_column(
        "reminders", "start", existing_type=postgresql.TIMESTAMP(timezone=True), nullable=True, schema="daykeeper"
    )
