"""The statements our checkpointer adds to LangGraph's. Each is one round trip, and atomic."""

from .schema import SCHEMA

HAS_TABLES = f"SELECT 1 FROM pg_tables WHERE schemaname = '{SCHEMA}' AND tablename = 'checkpoint_migrations'"

# Checkpoint ids grow with time, in every namespace. So whatever is older than the oldest root checkpoint we keep
# belongs to a finished run, and that includes subgraph calls whose own root was never saved (durability="exit").
# Two kinds of older subgraph checkpoint stay: those of a call that began from a kept root, in case a clock stepped
# back, and the latest of a subgraph with a memory of its own, whose namespace has no ":task".
TRIM = """
WITH roots AS (
    SELECT checkpoint_id FROM checkpoints
    WHERE thread_id = %(thread)s AND checkpoint_ns = ''
    ORDER BY checkpoint_id DESC LIMIT %(keep)s
), oldest AS (
    SELECT min(checkpoint_id) AS id FROM roots
), kept AS MATERIALIZED (
    SELECT checkpoint_ns, checkpoint_id, checkpoint -> 'channel_versions' AS versions
    FROM checkpoints c
    WHERE thread_id = %(thread)s AND (
        checkpoint_id >= (SELECT id FROM oldest)
        OR metadata -> 'parents' ->> '' IN (SELECT checkpoint_id FROM roots)
        OR strpos(checkpoint_ns, ':') = 0 AND NOT EXISTS (
            SELECT FROM checkpoints later
            WHERE later.thread_id = c.thread_id AND later.checkpoint_ns = c.checkpoint_ns
              AND later.checkpoint_id > c.checkpoint_id
        )
    )
), old_checkpoints AS (
    DELETE FROM checkpoints
    WHERE thread_id = %(thread)s AND checkpoint_id < (SELECT id FROM oldest)
      AND (checkpoint_ns, checkpoint_id) NOT IN (SELECT checkpoint_ns, checkpoint_id FROM kept)
), old_writes AS (
    DELETE FROM checkpoint_writes
    WHERE thread_id = %(thread)s AND checkpoint_id < (SELECT id FROM oldest)
      AND (checkpoint_ns, checkpoint_id) NOT IN (SELECT checkpoint_ns, checkpoint_id FROM kept)
)
DELETE FROM checkpoint_blobs
WHERE thread_id = %(thread)s AND EXISTS (SELECT FROM roots)
  AND (checkpoint_ns, channel, version) NOT IN (
      SELECT checkpoint_ns, used.key, used.value FROM kept, jsonb_each_text(versions) AS used
  )
"""

IDLE_THREADS = """
SELECT thread_id FROM checkpoints WHERE checkpoint_ns = ''
GROUP BY thread_id HAVING count(*) > 1 AND max((checkpoint ->> 'ts')::timestamptz) < %(since)s
"""

# Scans the table, since no index covers run ids; only a server's rollback of a run asks for this.
DELETE_FOR_RUNS = """
WITH gone AS (
    DELETE FROM checkpoints WHERE metadata ->> 'run_id' = ANY(%(runs)s)
    RETURNING thread_id, checkpoint_ns, checkpoint_id, checkpoint -> 'channel_versions' AS versions
), gone_writes AS (
    DELETE FROM checkpoint_writes
    WHERE (thread_id, checkpoint_ns, checkpoint_id) IN (SELECT thread_id, checkpoint_ns, checkpoint_id FROM gone)
)
DELETE FROM checkpoint_blobs
WHERE (thread_id, checkpoint_ns, channel, version) IN (
    SELECT thread_id, checkpoint_ns, used.key, used.value FROM gone, jsonb_each_text(versions) AS used
    EXCEPT
    SELECT thread_id, checkpoint_ns, used.key, used.value
    FROM checkpoints, jsonb_each_text(checkpoint -> 'channel_versions') AS used
    WHERE thread_id IN (SELECT thread_id FROM gone) AND (metadata ->> 'run_id' = ANY(%(runs)s)) IS NOT TRUE
)
"""

COPY_THREAD = """
WITH blobs AS (
    INSERT INTO checkpoint_blobs (thread_id, checkpoint_ns, channel, version, type, blob)
    SELECT %(target)s::text, checkpoint_ns, channel, version, type, blob
    FROM checkpoint_blobs WHERE thread_id = %(source)s
    ON CONFLICT DO NOTHING
), writes AS (
    INSERT INTO checkpoint_writes
        (thread_id, checkpoint_ns, checkpoint_id, task_id, task_path, idx, channel, type, blob)
    SELECT %(target)s::text, checkpoint_ns, checkpoint_id, task_id, task_path, idx, channel, type, blob
    FROM checkpoint_writes WHERE thread_id = %(source)s
    ON CONFLICT DO NOTHING
)
INSERT INTO checkpoints (thread_id, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint, metadata)
SELECT %(target)s::text, checkpoint_ns, checkpoint_id, parent_checkpoint_id, type, checkpoint,
       jsonb_set(metadata, '{thread_id}', to_jsonb(%(target)s::text), false)
FROM checkpoints WHERE thread_id = %(source)s
ON CONFLICT DO NOTHING
"""
