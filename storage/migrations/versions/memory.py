"""Give memories their history and facts, and add what search, learning and knowledge bases keep."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "memory"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "embeddings",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Uuid(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_embeddings_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "digest", name=op.f("pk_embeddings")),
        schema="daykeeper",
    )
    op.create_table(
        "knowledge_documents",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("source_uid", sa.Uuid(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_knowledge_documents_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_knowledge_documents")),
        schema="daykeeper",
    )
    op.create_index(
        "knowledge_documents_by_source",
        "knowledge_documents",
        ["user_id", "source_uid"],
        unique=False,
        schema="daykeeper",
    )
    op.create_table(
        "knowledge_sources",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("base", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("watched", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_knowledge_sources_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_knowledge_sources")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_knowledge_sources_user_id_uid")),
        schema="daykeeper",
    )
    op.create_table(
        "learning_opt_outs",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("uid", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_learning_opt_outs_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "id", name=op.f("pk_learning_opt_outs")),
        sa.UniqueConstraint("user_id", "uid", name=op.f("uq_learning_opt_outs_user_id_uid")),
        schema="daykeeper",
    )
    op.create_table(
        "knowledge_passages",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("document_id", sa.BigInteger(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("heading", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("terms", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("digest", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["daykeeper.knowledge_documents.id"],
            name=op.f("fk_knowledge_passages_document_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_knowledge_passages_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_knowledge_passages")),
        schema="daykeeper",
    )
    op.create_index(
        op.f("ix_knowledge_passages_document_id"),
        "knowledge_passages",
        ["document_id"],
        unique=False,
        schema="daykeeper",
    )
    op.create_index(
        "knowledge_passages_by_digest", "knowledge_passages", ["user_id", "digest"], unique=False, schema="daykeeper"
    )
    op.create_table(
        "memory_mentions",
        sa.Column("turn_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("processed", sa.Boolean(), nullable=False),
        sa.Column("memory_uids", postgresql.ARRAY(sa.Uuid()), server_default="{}", nullable=False),
        sa.ForeignKeyConstraint(
            ["turn_id"], ["daykeeper.turns.id"], name=op.f("fk_memory_mentions_turn_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["daykeeper.users.id"], name=op.f("fk_memory_mentions_user_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("turn_id", name=op.f("pk_memory_mentions")),
        schema="daykeeper",
    )
    op.create_index(
        "memory_mentions_waiting",
        "memory_mentions",
        ["user_id", "turn_id"],
        unique=False,
        schema="daykeeper",
        postgresql_where=sa.text("NOT processed"),
    )
    op.add_column("memories", sa.Column("type", sa.Text(), server_default="fact", nullable=False), schema="daykeeper")
    op.add_column("memories", sa.Column("key", sa.Text(), nullable=True), schema="daykeeper")
    op.add_column(
        "memories", sa.Column("importance", sa.SmallInteger(), server_default="3", nullable=False), schema="daykeeper"
    )
    op.add_column(
        "memories", sa.Column("confidence", sa.Float(), server_default="1", nullable=False), schema="daykeeper"
    )
    op.add_column("memories", sa.Column("origin", sa.Text(), server_default="told", nullable=False), schema="daykeeper")
    op.add_column("memories", sa.Column("source", sa.Text(), server_default="", nullable=False), schema="daykeeper")
    op.add_column(
        "memories",
        sa.Column("held_from", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        schema="daykeeper",
    )
    op.add_column("memories", sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("memories", sa.Column("replaced_at", sa.DateTime(timezone=True), nullable=True), schema="daykeeper")
    op.add_column("memories", sa.Column("replaced_by", sa.Uuid(), nullable=True), schema="daykeeper")
    op.add_column(
        "memories",
        sa.Column("facts", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False),
        schema="daykeeper",
    )
    op.add_column(
        "memories",
        sa.Column("entities", postgresql.ARRAY(sa.Text()), server_default="{}", nullable=False),
        schema="daykeeper",
    )
    op.add_column(
        "memories",
        sa.Column("digest", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        schema="daykeeper",
    )
    op.create_index("memories_by_digest", "memories", ["user_id", "digest"], unique=False, schema="daykeeper")
    op.create_index(
        "memories_by_entity", "memories", ["entities"], unique=False, schema="daykeeper", postgresql_using="gin"
    )
