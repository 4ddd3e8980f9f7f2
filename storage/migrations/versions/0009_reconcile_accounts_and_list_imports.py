"""Let accounts reconcile, and list imports"""

import json

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0009"
down_revision = "0008"

_NAMES = postgresql.ARRAY(sa.Text())
_DEFAULTS = {
    "money_accounts": {"aliases": [], "is_default": False, "closed": False},
    "import_matches": {"tags": [], "account": "", "to_account": "", "person": "", "likeness": "same", "replaced": {}},
}


def upgrade() -> None:
    for table in ("entries", "import_matches"):
        _add(table, sa.Column("billed_amount", sa.Numeric()), sa.Column("billed_currency", sa.Text()))
    _add(
        "money_accounts",
        sa.Column("aliases", _NAMES, server_default="{}", nullable=False),
        sa.Column("is_default", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("closed", sa.Boolean(), server_default="false", nullable=False),
    )
    op.alter_column("money_accounts", "stated", nullable=True, schema="daykeeper")
    _add(
        "import_matches",
        sa.Column("tags", _NAMES, server_default="{}", nullable=False),
        *(
            sa.Column(name, sa.Text(), server_default="", nullable=False)
            for name in ("account", "to_account", "person")
        ),
        sa.Column("loan", sa.Text()),
        sa.Column("likeness", sa.Text(), server_default="same", nullable=False),
        sa.Column("replaced", postgresql.JSONB(), server_default="{}", nullable=False),
    )
    op.create_index("import_matches_by_entry", "import_matches", ["user_id", "entry_uid"], schema="daykeeper")
    op.create_table(
        "imports",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("layout", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("row_uids", postgresql.ARRAY(sa.Uuid()), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["daykeeper.users.id"], name="fk_imports_user_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", "id", name="pk_imports"),
        sa.UniqueConstraint("user_id", "uid", name="uq_imports_user_id_uid"),
        schema="daykeeper",
    )
    # Undo puts a before-image back whole, so those made earlier need the new columns too.
    filling = "UPDATE daykeeper.changes SET before = CAST(:new AS jsonb) || before WHERE table_name = :name"
    for table, values in _DEFAULTS.items():
        op.execute(sa.text(f"{filling} AND before IS NOT NULL").bindparams(new=json.dumps(values), name=table))


def _add(table: str, *columns: sa.Column) -> None:
    for column in columns:
        op.add_column(table, column, schema="daykeeper")
