"""Postgres: the connection, the private cluster, migrations, locks, jobs and the graph's checkpointer."""
