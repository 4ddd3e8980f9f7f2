"""Run by Alembic, with the connection and options that `scripts.py` passes in."""

from alembic import context

context.configure(**context.config.attributes)
with context.begin_transaction():
    context.run_migrations()
