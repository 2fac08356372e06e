-- Lists are planned with their values each time, so a filter that is NULL costs nothing.

-- name: task_matches
-- Part of the next two: whether the header `t` passes the filters that are on tasks.
(t.state IS NOT NULL OR t.requested_at IS NOT NULL)
  AND (%(agent)s::text IS NULL OR t.agent = %(agent)s)
  AND (%(subject)s::text IS NULL OR t.subject = ANY (ARRAY(SELECT digest FROM eventstore.names WHERE name = %(subject)s)))
  AND (%(state)s::text IS NULL OR (t.state = %(state)s OR %(state)s = 'TASK_STATE_SUBMITTED' AND t.state IS NULL)
       AND (eventstore.is_terminal(%(state)s) OR t.ended_at IS NULL))
  AND (%(canceled_by)s::text IS NULL OR t.state = 'TASK_STATE_CANCELED' AND (t.ended_by_kind = %(canceled_by)s
       OR t.ended_by = ANY (ARRAY(SELECT digest FROM eventstore.names WHERE name = %(canceled_by)s))))
  AND (%(idle)s::interval IS NULL OR t.ended_at IS NULL AND NOT t.hidden AND t.active_at <= now() - %(idle)s
       AND (%(include_waiting)s OR t.requested_at IS NOT NULL OR t.state <> ALL (%(waiting_states)s::text[])))
  AND (NOT %(orphaned)s OR t.ended_at IS NULL AND (t.task_id, t.owner) IN (SELECT * FROM eventstore.orphans))

-- name: tasks
-- A page of task headers, newest first. Its first condition is always true, and says which of the
-- partial indexes may serve.
SELECT t.task_id, t.context_id, (SELECT name FROM eventstore.names WHERE digest = t.owner) AS owner,
       t.agent, (SELECT name FROM eventstore.names WHERE digest = t.subject) AS subject,
       coalesce(t.state, 'TASK_STATE_SUBMITTED') AS state, t.version, d.created_at, d.active_at,
       t.requested_at, CASE WHEN %(by_source)s AND t.ended_at IS NOT NULL THEN d.active_at ELSE t.ended_at END AS ended_at, t.ended_by_kind,
       CASE WHEN t.ended_by_kind = 'operator' THEN (
           SELECT database_role FROM eventstore.events e
           WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version LIMIT 1
       ) END AS ended_by_role,
       coalesce((SELECT actor_kind = 'import' FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (t.context_id, t.owner, t.first_sequence) LIMIT 1), false) AS imported,
       (SELECT name FROM eventstore.names WHERE digest = t.ended_by) AS ended_by,
       t.refused_writes, t.hidden, t.redacted, encode(t.owner, 'hex') AS owner_key,
       CASE WHEN t.ended_at IS NULL THEN (
           SELECT json_build_array(replica, is_alive) FROM eventstore.lease_states l
           WHERE l.task_id = t.task_id AND l.owner = t.owner ORDER BY is_alive DESC, queued_at LIMIT 1
       ) END AS lease
FROM eventstore.tasks t, LATERAL (
    SELECT CASE WHEN %(by_source)s THEN coalesce((SELECT created_at FROM eventstore.source_times(t.owner, t.context_id, t.task_id, t.first_sequence)), t.created_at)
           ELSE t.created_at END AS created_at,
           CASE WHEN %(by_source)s THEN coalesce((SELECT active_at FROM eventstore.source_times(t.owner, t.context_id, t.task_id, t.first_sequence)), t.active_at)
           ELSE t.active_at END AS active_at
) d
WHERE CASE WHEN %(owner)s::text IS NULL OR %(context_id)s::text IS NOT NULL
           THEN t.first_sequence > 0 ELSE t.created_at > '-infinity' END
  AND {task_matches}
  AND (%(owner)s::text IS NULL OR t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(context_id)s::text IS NULL OR t.context_id = %(context_id)s)
  AND d.created_at >= coalesce(%(created_after)s::timestamptz, '-infinity')
  AND d.created_at < coalesce(least(%(created_before)s::timestamptz, %(active_before)s::timestamptz), 'infinity')
  AND (%(active_after)s::timestamptz IS NULL OR d.active_at >= %(active_after)s)
  AND (NOT %(mixed)s OR EXISTS (
      SELECT FROM eventstore.contexts c
      WHERE c.context_id = t.context_id AND c.owner = t.owner AND c.canceled > 0 AND c.completed > 0
  ))
  AND (%(before)s::timestamptz IS NULL OR d.created_at <= %(before)s
       AND (d.created_at, t.task_id, t.owner) < (%(before)s, %(id)s::text, decode(%(key)s, 'hex')))
ORDER BY d.created_at DESC, t.task_id DESC, t.owner DESC
LIMIT %(limit)s

-- name: contexts
-- A page of context headers, newest first.
SELECT c.context_id, (SELECT name FROM eventstore.names WHERE digest = c.owner) AS owner,
       d.created_at, d.updated_at, c.events, c.tasks, c.completed, c.canceled, c.failed, c.rejected,
       encode(c.owner, 'hex') AS owner_key,
       coalesce((SELECT actor_kind = 'import' FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (c.context_id, c.owner, 1) LIMIT 1), false) AS imported
FROM eventstore.contexts c, LATERAL (
    SELECT CASE WHEN %(by_source)s THEN coalesce((SELECT created_at FROM eventstore.source_times(c.owner, c.context_id, NULL, 1)), c.created_at)
           ELSE c.created_at END AS created_at,
           CASE WHEN %(by_source)s THEN coalesce((SELECT active_at FROM eventstore.source_times(c.owner, c.context_id, NULL, 1)), c.updated_at)
           ELSE c.updated_at END AS updated_at
) d
WHERE CASE WHEN %(owner)s::text IS NULL THEN c.created_at > '-infinity' ELSE octet_length(c.owner) > 0 END
  AND (%(owner)s::text IS NULL OR c.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(owner)s::text IS NOT NULL OR c.owner IS DISTINCT FROM (SELECT digest FROM eventstore.owners WHERE name = '[administration]'))
  AND (%(context_id)s::text IS NULL OR c.context_id = %(context_id)s)
  AND d.created_at >= coalesce(%(created_after)s::timestamptz, '-infinity')
  AND d.created_at < coalesce(least(%(created_before)s::timestamptz, %(active_before)s::timestamptz), 'infinity')
  AND (%(active_after)s::timestamptz IS NULL OR d.updated_at >= %(active_after)s)
  AND (NOT %(mixed)s OR c.canceled > 0 AND c.completed > 0)
  AND (NOT %(by_tasks)s OR EXISTS (
      SELECT FROM eventstore.tasks t
      WHERE t.context_id = c.context_id AND t.owner = c.owner AND t.first_sequence > 0 AND {task_matches}
  ))
  AND (%(before)s::timestamptz IS NULL OR d.created_at <= %(before)s
       AND (d.created_at, c.context_id, c.owner) < (%(before)s, %(id)s::text, decode(%(key)s, 'hex')))
ORDER BY d.created_at DESC, c.context_id DESC, c.owner DESC
LIMIT %(limit)s

-- name: server_tasks
-- ListTasks: the number that match, and a page by status timestamp, those without one last.
WITH matching AS NOT MATERIALIZED (
    SELECT task_id, version, status_at, coalesce(status_at, '-infinity') AS position
    FROM eventstore.tasks
    WHERE owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
      AND agent = %(agent)s AND state IS NOT NULL AND NOT hidden
      AND (%(context_id)s::text IS NULL OR context_id = %(context_id)s AND first_sequence > 0)
      AND (%(state)s::text IS NULL OR state = %(state)s)
      AND (%(since)s::timestamptz IS NULL OR coalesce(status_at, '-infinity') >= %(since)s)
)
SELECT total.count, page.task_id, page.status_at
FROM (SELECT count(*) FROM matching) total
LEFT JOIN (
    SELECT * FROM matching
    WHERE %(id)s::text IS NULL
       OR (position, task_id) < (coalesce(%(before)s::timestamptz, '-infinity'), %(id)s)
    ORDER BY position DESC, task_id DESC LIMIT %(limit)s
) page ON true
ORDER BY page.position DESC, page.task_id DESC

-- name: count_events
-- For the progress bar.
SELECT count(*) FROM eventstore.events

-- name: range_end
-- The context that lies `step` events past this one. None if the log ends before that.
SELECT context_id, owner FROM eventstore.events
WHERE (context_id, owner) > (%(after_context)s, %(after_owner)s)
ORDER BY context_id, owner OFFSET %(step)s LIMIT 1

-- name: in_range
-- Part of the next. The second line says nothing new, but without it the planner cannot see how narrow
-- the range is, and reads whole tables for each.
(context_id, owner) > (%(after_context)s, %(after_owner)s)
AND context_id >= %(after_context)s AND (%(last_context)s::text IS NULL OR context_id <= %(last_context)s)
AND (%(last_context)s::text IS NULL OR (context_id, owner) <= (%(last_context)s, %(last_owner)s))

-- name: drift
-- The number of events in a range of contexts, and the headers there that are not their fold. One
-- statement sees events and projections as of one moment, so it needs no lock.
WITH ranged AS NOT MATERIALIZED (
    SELECT e.context_id, e.owner, e.task_id, e.sequence, e FROM eventstore.events e
    WHERE {in_range}
), folded_contexts AS (
    SELECT context_id, owner, eventstore.fold_context(e ORDER BY sequence) AS header
    FROM ranged GROUP BY context_id, owner
), folded_tasks AS (
    SELECT context_id, owner, task_id, eventstore.fold_task(e ORDER BY sequence) AS header
    FROM ranged WHERE task_id <> '' GROUP BY context_id, owner, task_id
), stored_contexts AS (
    SELECT context_id, owner, c AS header FROM eventstore.contexts c
    WHERE {in_range}
), stored_tasks AS (
    SELECT context_id, owner, task_id, t AS header FROM eventstore.tasks t
    WHERE {in_range} AND first_sequence > 0
), differing AS (
    SELECT context_id, owner, NULL AS task_id, to_jsonb(f.header) AS folded, to_jsonb(s.header) AS stored
    FROM folded_contexts f FULL JOIN stored_contexts s USING (context_id, owner)
    WHERE f.header IS DISTINCT FROM s.header
    UNION ALL
    SELECT context_id, owner, task_id, to_jsonb(f.header), to_jsonb(s.header)
    FROM folded_tasks f FULL JOIN stored_tasks s USING (context_id, owner, task_id)
    WHERE f.header IS DISTINCT FROM s.header
)
SELECT total.events, d.context_id, d.owner, (SELECT name FROM eventstore.names WHERE digest = d.owner),
       d.task_id,
       CASE WHEN d.stored IS NULL THEN 'missing' WHEN d.folded IS NULL THEN 'not in the log'
       ELSE 'wrong ' || (SELECT string_agg(key, ', ' ORDER BY key) FROM jsonb_each(d.folded)
                         WHERE value <> d.stored -> key) END
FROM (SELECT coalesce(sum((header).events), 0)::bigint AS events FROM folded_contexts) total
LEFT JOIN differing d ON true

-- name: refold
-- Replace the headers of these contexts.
SELECT eventstore.refold(%s::bytea[], %s::text[], %s)

-- name: forget_search_progress
-- The search index then goes over the whole ledger again. Until it has, its old rows serve.
DELETE FROM eventstore.search_progress RETURNING position

-- name: backlog
-- For monitoring: the events that wait for a position, the seconds since the first of them was
-- recorded, and the numbers of idle and orphaned tasks, and of failing and given-up webhooks.
SELECT (SELECT coalesce(sum(last_sequence - first_sequence + 1), 0)::bigint FROM eventstore.unsealed),
       coalesce((
           SELECT extract(epoch FROM clock_timestamp() - e.recorded_at)::float
           FROM (SELECT * FROM eventstore.unsealed ORDER BY id LIMIT 1) u JOIN eventstore.events e
             ON (e.context_id, e.owner, e.sequence) = (u.context_id, u.owner, u.first_sequence)
       ), 0),
       (SELECT count(*) FROM eventstore.tasks t WHERE {task_matches}),
       (SELECT count(*) FROM eventstore.orphans),
       (SELECT count(failing_since) - count(given_up_at) FROM eventstore.webhooks),
       (SELECT count(given_up_at) FROM eventstore.webhooks)
