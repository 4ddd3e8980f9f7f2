"""Stopping another process at a chosen point: it is made to wait for a lock in Postgres."""

from contextlib import contextmanager, suppress

import psycopg

from daykeeper.tests.app.platform.dev_server import eventually


@contextmanager
def stopped_at(url, event, table, when="true", *, at_commit=False):
    """Holds up whoever has just made this change to a row, uncommitted. Yields a wait for the first to get there.

    One that is held `at_commit` has asked to commit, and does so when the block ends even if its client has died.
    """
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"""
            DROP FUNCTION IF EXISTS daykeeper.held CASCADE;
            CREATE FUNCTION daykeeper.held() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(7, 7); RETURN NULL; END';
            CREATE CONSTRAINT TRIGGER held AFTER {event} ON daykeeper.{table} {"INITIALLY DEFERRED" * at_commit}
            FOR EACH ROW WHEN ({when}) EXECUTE FUNCTION daykeeper.held();
            SELECT pg_advisory_lock(7, 7)
        """)
        waiting = "SELECT 1 FROM pg_stat_activity WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))"
        try:
            yield lambda: eventually(lambda: connection.execute(waiting).fetchone())
        finally:
            connection.close()
            # After a restart of Postgres the lock has gone by itself, and the trigger holds up nobody.
            with suppress(psycopg.OperationalError), psycopg.connect(url, autocommit=True) as again:
                again.execute("DROP FUNCTION daykeeper.held CASCADE")
