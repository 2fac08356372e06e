"""Many tasks, put in by SQL: the envelopes and headers that lists read, and no content."""

# Two tasks to a context, and two events to a task. One task in 200 is open.
_EVENTS = """
    INSERT INTO eventstore.events (
        sequence, recorded_at, source_at, version, payload_size, format, owner, context_id,
        task_id, agent, type, state, actor_kind, database_role, payload_digest, hash
    )
    SELECT n %% 2 * 2 + v, timestamptz '2026-01-01' + (n * 2 + v) * interval '0.5 s',
           CASE WHEN %(imported)s THEN timestamptz '2020-01-01' + (n * 60 + v) * interval '1 s' END,
           v, 0, 1, owner, 'c' || n / 2, 't' || n, 'agent', 'task.status',
           CASE WHEN v = 1 OR n %% 200 = 0 THEN 'TASK_STATE_WORKING' ELSE 'TASK_STATE_FAILED' END,
           CASE WHEN %(imported)s THEN 'import' ELSE 'agent' END, '', '', ''
    FROM eventstore.enter_name(%(owner)s, '') owner, generate_series(1, 2) v,
         generate_series(%(first)s::integer, %(first)s::integer + %(count)s - 1) n
    ORDER BY n, v
"""
_HEADERS = """
    DELETE FROM eventstore.{0}s;
    INSERT INTO eventstore.{0}s SELECT (header).* FROM (
        SELECT eventstore.fold_{0}(e ORDER BY sequence) AS header FROM eventstore.events e
        WHERE {0}_id IS NOT NULL GROUP BY {0}_id, owner ORDER BY min(recorded_at)
    ) folded
"""


def fill(sql, *owners):
    """Each owner is a name, an even number of tasks, and whether those were imported."""
    for table in ("events", "tasks", "contexts"):
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = off)")
    sql.execute("ALTER TABLE eventstore.events DISABLE TRIGGER USER")
    first = 0
    for owner, count, imported in owners:
        sql.execute(_EVENTS, {"owner": owner, "first": first, "count": count, "imported": imported})
        first += count
    for kind in ("task", "context"):
        sql.execute(_HEADERS.format(kind))
    # With fewer than 30,000 rows in a table, its statistics are of all of them, and never vary.
    for table in ("events", "tasks", "contexts", "names"):
        sql.execute(f"VACUUM ANALYZE eventstore.{table}")
