"""Add split payments, instalments, warnings and due days, budgets for one month or with rollover, and savings goals"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    # All are nullable, since an undo may bring back a row as it was before this revision.
    for table, name, kind in (
        ("entries", "splits", postgresql.JSONB()),
        ("recurring_entries", "warn_days", sa.Integer()),
        ("recurring_entries", "total", sa.Numeric()),
        ("money_accounts", "due_day", sa.Integer()),
        ("budgets", "month", sa.Date()),
        ("budgets", "rolls_from", sa.Date()),
        ("budgets", "carried", sa.Numeric()),
    ):
        op.add_column(table, sa.Column(name, kind), schema="daykeeper")
    op.create_index(
        "entries_split", "entries", ["user_id", "date"], schema="daykeeper", postgresql_where="splits IS NOT NULL"
    )
    op.create_table(
        "savings_goals",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("amount", sa.Numeric(), nullable=False),
        sa.Column("currency", sa.Text(), nullable=False),
        sa.Column("deadline", sa.Date()),
        sa.Column("saved", sa.Numeric(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name="fk_savings_goals_user_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name="pk_savings_goals"),
        sa.UniqueConstraint("user_id", "uid", name="uq_savings_goals_user_id_uid"),
        schema="daykeeper",
    )
