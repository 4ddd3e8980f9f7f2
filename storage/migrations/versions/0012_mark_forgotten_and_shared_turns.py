"""Mark the turns that were forgotten with a memory, and those that their user shares with administrators"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("turns", sa.Column("forgotten_with", postgresql.ARRAY(sa.Uuid())), schema="daykeeper")
    for name in ("forgets", "shared"):
        op.add_column(
            "turns", sa.Column(name, sa.Boolean(), server_default="false", nullable=False), schema="daykeeper"
        )
