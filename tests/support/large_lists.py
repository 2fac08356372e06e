"""Many tasks, put in by SQL: the envelopes and headers that lists read, and no content."""

from contextlib import contextmanager
from datetime import timedelta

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
# A request, a task, two model calls and an ending. A Message answers one request in ten.
_WORK = """
    INSERT INTO eventstore.events (
        sequence, recorded_at, version, payload_size, format, owner, context_id, task_id, agent,
        type, state, more, actor_kind, database_role, payload_digest, hash
    )
    SELECT step, %(until)s - n * %(every)s + step * (1 + n %% 7) * interval '0.1 s',
           CASE WHEN is_task THEN version END, 0, 1, owner, md5('c' || n), md5('t' || n), 'agent ' || n %% 3,
           CASE WHEN is_task OR version IS NULL THEN type ELSE 'request.answered' END,
           CASE WHEN is_task THEN state END, more::json, 'agent', '', '', ''
    FROM eventstore.enter_name('', '') owner, generate_series(%(count)s::integer, 1, -1) n, LATERAL (
        VALUES (1, NULL, 'request.received', NULL, '{"agentCard":{"version":"1.' || n %% 2 || '"}}'),
               (2, 1, 'task.created', 'TASK_STATE_WORKING', NULL),
               (3, NULL, 'usage.recorded', NULL, '{"usage":{"model":"small","inputTokens":90,"outputTokens":9}}'),
               (4, NULL, 'usage.recorded', NULL, '{"usage":{"model":"large","inputTokens":800,"outputTokens":80,"cost":0.01}}'),
               (5, 2, 'task.status', CASE n %% 5 WHEN 1 THEN 'TASK_STATE_CANCELED' ELSE 'TASK_STATE_COMPLETED' END, NULL)
    ) e (step, version, type, state, more), LATERAL (SELECT n %% 10 > 0 AS is_task) kind
    ORDER BY n DESC, step
"""  # noqa: E501
_HEADERS = """
    DELETE FROM eventstore.{0}s;
    INSERT INTO eventstore.{0}s SELECT (header).* FROM (
        SELECT eventstore.fold_{0}(e ORDER BY sequence) AS header FROM eventstore.events e
        WHERE {0}_id IS NOT NULL GROUP BY {0}_id, owner ORDER BY min(recorded_at)
    ) folded
"""


def fill(sql, *owners):
    """Each owner is a name, an even number of tasks, and whether those were imported."""
    with _filling(sql):
        first = 0
        for owner, count, imported in owners:
            wanted = {"owner": owner, "first": first, "count": count, "imported": imported}
            sql.execute(_EVENTS, wanted)
            first += count


def fill_weeks(sql, weeks, each_week, until):
    """So many requests a week, at even intervals."""
    wanted = {"until": until, "every": timedelta(weeks=1) / each_week, "count": weeks * each_week}
    with _filling(sql):
        sql.execute(_WORK, wanted)


@contextmanager
def _filling(sql):
    for table in ("events", "tasks", "contexts"):
        sql.execute(f"ALTER TABLE eventstore.{table} SET (autovacuum_enabled = off)")
    sql.execute("ALTER TABLE eventstore.events DISABLE TRIGGER USER")
    yield
    for kind in ("task", "context"):
        sql.execute(_HEADERS.format(kind))
    # With fewer than 30,000 rows in a table, its statistics are of all of them, and never vary.
    for table in ("events", "tasks", "contexts", "names"):
        sql.execute(f"VACUUM ANALYZE eventstore.{table}")
