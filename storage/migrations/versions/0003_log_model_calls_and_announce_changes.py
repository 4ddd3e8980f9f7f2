"""Log model calls, keep quotas and shared settings, time turns, and announce changes."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"

# Postgres delivers equal payloads of one transaction once, so an import of any size is one event for each table.
_ANNOUNCING = """
CREATE FUNCTION daykeeper.announce(user_id text, kind text, id text DEFAULT NULL) RETURNS void LANGUAGE sql AS $$
    SELECT pg_notify('daykeeper', json_build_object('user', user_id, 'kind', kind, 'id', id)::text)
$$;

CREATE FUNCTION daykeeper.announce_journal() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF TG_LEVEL = 'ROW' THEN
        PERFORM daykeeper.announce(NEW.user_id, NEW.table_name);
    ELSE
        PERFORM daykeeper.announce(user_id, table_name) FROM (SELECT DISTINCT user_id, table_name FROM touched) AS t;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER announce_insert AFTER INSERT ON daykeeper.changes REFERENCING NEW TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION daykeeper.announce_journal();
CREATE TRIGGER announce_delete AFTER DELETE ON daykeeper.changes REFERENCING OLD TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION daykeeper.announce_journal();
CREATE TRIGGER announce_update AFTER UPDATE ON daykeeper.changes
    FOR EACH ROW EXECUTE FUNCTION daykeeper.announce_journal();

CREATE FUNCTION daykeeper.announce_rows() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM daykeeper.announce(user_id, kind) FROM (SELECT DISTINCT user_id FROM touched) AS t, unnest(TG_ARGV) AS kind;
    RETURN NULL;
END $$;
CREATE TRIGGER announce_insert AFTER INSERT ON daykeeper.occurrences REFERENCING NEW TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION daykeeper.announce_rows('occurrences', 'reminders');
CREATE TRIGGER announce_update AFTER UPDATE ON daykeeper.occurrences REFERENCING NEW TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION daykeeper.announce_rows('occurrences');
CREATE TRIGGER announce_update AFTER UPDATE ON daykeeper.deliveries REFERENCING NEW TABLE AS touched
    FOR EACH STATEMENT EXECUTE FUNCTION daykeeper.announce_rows('deliveries');

CREATE FUNCTION daykeeper.announce_turn() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    PERFORM daykeeper.announce(NEW.user_id, 'turns', CASE TG_OP WHEN 'UPDATE' THEN NEW.thread_id END);
    RETURN NULL;
END $$;
CREATE TRIGGER announce_insert AFTER INSERT ON daykeeper.turns
    FOR EACH ROW WHEN (NEW.reply IS NOT NULL) EXECUTE FUNCTION daykeeper.announce_turn();
CREATE TRIGGER announce_update AFTER UPDATE OF reply ON daykeeper.turns
    FOR EACH ROW WHEN (NEW.reply IS NOT NULL) EXECUTE FUNCTION daykeeper.announce_turn();
"""


def upgrade() -> None:
    op.create_table(
        "shared_settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_shared_settings")),
        schema="daykeeper",
    )
    op.create_table(
        "quotas",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("daily_tokens", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["daykeeper.users.id"], op.f("fk_quotas_user_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", name=op.f("pk_quotas")),
        schema="daykeeper",
    )
    op.create_table(
        "model_calls",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("trace_id", sa.Text(), nullable=False),
        sa.Column("turn_id", sa.BigInteger(), nullable=True),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), server_default="0", nullable=False),
        sa.Column("estimated", sa.Boolean(), server_default="true", nullable=False),
        sa.Column("latency_ms", sa.Float(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("request", postgresql.JSON(none_as_null=True), nullable=True),
        sa.Column("answer", postgresql.JSON(none_as_null=True), nullable=True),
        sa.Column("erased", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], op.f("fk_model_calls_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_calls")),
        schema="daykeeper",
    )
    op.create_index("model_calls_by_day", "model_calls", ["user_id", "day"], schema="daykeeper")
    op.create_index("model_calls_by_trace", "model_calls", ["user_id", "trace_id"], schema="daykeeper")
    op.create_index(
        "model_calls_unerased", "model_calls", ["user_id"], schema="daykeeper", postgresql_where="NOT erased"
    )
    for name in ("began_at", "ended_at"):
        op.add_column("turns", sa.Column(name, sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.alter_column("turns", "began_at", server_default=sa.text("now()"), schema="daykeeper")
    dismissed = sa.Column("dismissed", sa.Boolean(), server_default="false", nullable=False)
    op.add_column("occurrences", dismissed, schema="daykeeper")
    op.execute(_ANNOUNCING)
