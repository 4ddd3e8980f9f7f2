"""Add the tokens that end with a binding, and a binding's count of granted messages"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("bindings", sa.Column("grants", sa.Integer(), server_default="0", nullable=False), schema="daykeeper")
    op.add_column("credentials", sa.Column("binding_id", sa.Uuid()), schema="daykeeper")
    op.create_foreign_key(
        "fk_credentials_binding_id",
        "credentials",
        "bindings",
        ["binding_id"],
        ["id"],
        source_schema="daykeeper",
        referent_schema="daykeeper",
        ondelete="CASCADE",
    )
