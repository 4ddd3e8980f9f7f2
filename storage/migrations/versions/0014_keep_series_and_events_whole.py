"""Add an event's length, place and alerts, what a series remembers, and a briefing's switch"""

import json

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0014"
down_revision = "0013"

FILLED = {
    "reminders": {
        "length": (sa.Interval(), "00:00:00"),
        "all_day": (sa.Boolean(), False),
        "place": (sa.Text(), ""),
        "alerts": (postgresql.JSONB(), []),
        "breaks": (postgresql.JSONB(), []),
    },
    "briefings": {"enabled": (sa.Boolean(), True)},
}


def upgrade() -> None:
    op.add_column("reminders", sa.Column("series_uid", sa.Uuid()), schema="daykeeper")
    for name in ("moved_from", "fired_for", "snoozed_to", "last_done_at"):
        op.add_column("reminders", sa.Column(name, sa.DateTime(timezone=True)), schema="daykeeper")
    # Undo restores whole rows, so their before-images need the new columns too.
    filling = "UPDATE daykeeper.changes SET before = CAST(:new AS jsonb) || before WHERE table_name = :name"
    for table, columns in FILLED.items():
        for name, (kind, value) in columns.items():
            default = value if isinstance(value, str) else json.dumps(value)
            op.add_column(table, sa.Column(name, kind, server_default=default, nullable=False), schema="daykeeper")
        new = json.dumps({name: value for name, (_, value) in columns.items()})
        op.execute(sa.text(filling).bindparams(new=new, name=table))
    op.execute(
        "UPDATE daykeeper.reminders SET snoozed_to = again_at "
        "WHERE again_at IS NOT NULL AND nag IS NULL AND calendar IS NULL AND start IS NOT NULL"
    )
