"""Give entries their details, and add what the ledger keeps beside them."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "ledger"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "category_lessons",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("instead_of", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_category_lessons_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_category_lessons")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_category_lessons_user_id_uid")),
        schema="daykeeper",
    )
    op.create_table(
        "own_categories",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_own_categories_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_own_categories")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_own_categories_user_id_uid")),
        schema="daykeeper",
    )
    op.add_column("entries", sa.Column("merchant", sa.Text(), server_default="", nullable=False), schema="daykeeper")
    op.add_column(
        "entries",
        sa.Column("tags", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        schema="daykeeper",
    )
    op.add_column("entries", sa.Column("account", sa.Text(), server_default="", nullable=False), schema="daykeeper")
    op.add_column("entries", sa.Column("to_account", sa.Text(), server_default="", nullable=False), schema="daykeeper")
    op.add_column("entries", sa.Column("person", sa.Text(), server_default="", nullable=False), schema="daykeeper")
    op.add_column("entries", sa.Column("loan", sa.Text(), nullable=True), schema="daykeeper")
    op.create_index(
        "entries_by_person",
        "entries",
        ["user_id", "person"],
        unique=False,
        schema="daykeeper",
        postgresql_where="loan IS NOT NULL",
    )
