-- No one index has every order, or an append would have to write to it. So a page is the first rows of
-- a few shorter lists, each of which an index has in order. Those that the order has no use for are
-- planned away. Each list names its time and its ids `k`.
--
-- A header's time by its source is either one of its own, or the `source_at` of one of its events.
-- `coalesce` keeps the planner from taking those comparisons for joins, or for rare. `|| ''` makes it
-- start with the events, unless a filter may leave few headers.

-- name: in_order
-- Part of others.
CASE WHEN %(ascending)s THEN k.at END, CASE WHEN %(ascending)s THEN k.id END, CASE WHEN %(ascending)s THEN k.owner END,
CASE WHEN NOT %(ascending)s THEN k.at END DESC, CASE WHEN NOT %(ascending)s THEN k.id END DESC,
CASE WHEN NOT %(ascending)s THEN k.owner END DESC
LIMIT %(limit)s

-- name: first_rows
-- Part of others: the end of a list, which takes it from the cursor on.
AND (%(before)s::timestamptz IS NULL OR CASE WHEN %(ascending)s
     THEN k.at >= %(before)s AND (k.at, k.id, k.owner) > (%(before)s, %(id)s::text, decode(%(key)s, 'hex'))
     ELSE k.at <= %(before)s AND (k.at, k.id, k.owner) < (%(before)s, %(id)s::text, decode(%(key)s, 'hex')) END)
AND (%(by_silence)s OR NOT %(by_source)s OR (%(created_after)s::timestamptz IS NULL OR k.at >= %(created_after)s)
     AND ({created_before} IS NULL OR k.at < {created_before}))
AND (NOT %(by_silence)s OR %(active_after)s::timestamptz IS NULL OR k.at >= %(active_after)s)
ORDER BY {in_order}

-- name: is_dated_event
-- Part of others. Its owner is given again, so that the index of that owner's events may serve.
%(by_source)s AND w.source_at IS NOT NULL AND CASE WHEN %(owner)s::text IS NULL THEN w.sequence > 0
    ELSE w.recorded_at > '-infinity' AND w.owner = {listed_owner} END

-- name: task_page
-- Part of the next. Of a task's dated events, a look at one neighbour rules out nearly all.
(
    SELECT k.* FROM eventstore.tasks {task_with_dates},
        LATERAL (SELECT t.created_at, t.task_id, t.owner) k (at, id, owner)
    WHERE NOT %(by_silence)s AND {task_is_listed}
      AND (NOT %(by_source)s OR NOT coalesce(t.backdated, false) AND coalesce(d.created_at = k.at, false)) {first_rows}
) UNION (
    SELECT k.* FROM eventstore.tasks {task_with_dates},
        LATERAL (SELECT t.ended_at, t.task_id, t.owner) k (at, id, owner)
    WHERE %(by_silence)s AND t.ended_at IS NOT NULL AND {task_is_listed}
      AND (NOT %(by_source)s OR NOT coalesce(t.backdated AND t.ended_by_kind = 'import', false)
           AND coalesce(d.active_at = k.at, false)) {first_rows}
) UNION (
    -- These are sorted, since an index of their last progress would be written with each chunk.
    SELECT k.* FROM eventstore.tasks {task_with_dates},
        LATERAL (SELECT d.active_at, t.task_id, t.owner) k (at, id, owner)
    WHERE %(by_silence)s AND t.ended_at IS NULL AND {task_is_listed} {first_rows}
) UNION (
    SELECT k.* FROM eventstore.events w, eventstore.tasks {task_with_dates},
        LATERAL (SELECT w.source_at, w.task_id, w.owner) k (at, id, owner)
    WHERE {is_dated_event} AND w.version IS NOT NULL AND t.owner = w.owner
      AND t.task_id = CASE WHEN %(by_headers)s THEN w.task_id ELSE w.task_id || '' END
      AND (
          SELECT true FROM eventstore.events e
          WHERE e.task_id = w.task_id AND e.owner = w.owner AND CASE WHEN %(by_silence)s
              THEN e.version > w.version AND e.source_at >= w.source_at
              ELSE e.version < w.version AND e.source_at <= w.source_at END
          ORDER BY e.version LIMIT 1
      ) IS NOT TRUE
      AND coalesce(k.at = CASE WHEN %(by_silence)s THEN d.active_at ELSE d.created_at END, false)
      AND {task_is_listed} {first_rows}
)

-- name: tasks, of owner
-- A page of task headers, from a position up or down.
SELECT t.task_id, t.context_id, (SELECT name FROM eventstore.names WHERE digest = t.owner) AS owner,
       t.agent, (SELECT name FROM eventstore.names WHERE digest = t.subject) AS subject,
       coalesce(t.state, 'TASK_STATE_SUBMITTED') AS state, t.version, d.created_at, d.active_at,
       t.requested_at, {ended_at} AS ended_at, t.ended_by_kind, page.at AS sort_time,
       CASE WHEN t.ended_by_kind = 'operator' THEN (SELECT database_role FROM {ending}) END AS ended_by_role,
       coalesce((SELECT actor_kind = 'import' FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (t.context_id, t.owner, t.first_sequence) LIMIT 1), false) AS imported,
       (SELECT name FROM eventstore.names WHERE digest = t.ended_by) AS ended_by,
       t.refused_writes, t.hidden, t.redacted, encode(t.owner, 'hex') AS owner_key,
       CASE WHEN t.ended_at IS NULL THEN (
           SELECT json_build_array(replica, is_alive) FROM eventstore.lease_states l
           WHERE l.task_id = t.task_id AND l.owner = t.owner ORDER BY is_alive DESC, queued_at LIMIT 1
       ) END AS lease,
       CASE WHEN t.state = 'TASK_STATE_CANCELED' THEN
           left(nullif(eventstore.cancel_reason(t.owner, t.task_id), '(not given)'), %(reason_length)s)
       END AS reason,
       (SELECT concat_ws(': ', site, last_error) || CASE WHEN given_up_at IS NULL THEN '' ELSE ' (given up)' END
        FROM eventstore.webhooks w WHERE w.task_id = t.task_id AND w.owner = t.owner AND failing_since IS NOT NULL
        ORDER BY failing_since LIMIT 1) AS webhook_error,
       eventstore.rerun_of(t.owner, t.task_id) IS NOT NULL AS rerun
FROM (SELECT * FROM ({task_page}) k ORDER BY {in_order}) page,
-- if distributed: the page goes back to the shards, which Citus allows only for a plain join
eventstore.tasks {task_with_dates}, LATERAL (SELECT page.*) k WHERE t.task_id = page.id AND t.owner = page.owner
-- else
LATERAL (SELECT * FROM eventstore.tasks WHERE task_id = page.id AND owner = page.owner LIMIT 1) {task_with_dates},
LATERAL (SELECT page.*) k
-- end if
ORDER BY {in_order}

-- name: context_page
-- Part of the next.
(
    SELECT k.* FROM eventstore.contexts {context_with_dates},
        LATERAL (SELECT c.created_at, c.context_id, c.owner) k (at, id, owner)
    WHERE {context_is_listed}
      AND (NOT %(by_source)s OR NOT coalesce(c.backdated, false) AND coalesce(d.created_at = k.at, false)) {first_rows}
) UNION (
    SELECT k.* FROM eventstore.events w, eventstore.contexts {context_with_dates},
        LATERAL (SELECT w.source_at, w.context_id, w.owner) k (at, id, owner)
    WHERE {is_dated_event} AND eventstore.is_progress(w.type) AND c.owner = w.owner
      AND c.context_id = CASE WHEN %(by_headers)s THEN w.context_id ELSE w.context_id || '' END
      AND (
          SELECT true FROM eventstore.events e
          WHERE e.context_id = w.context_id AND e.owner = w.owner AND e.sequence < w.sequence
            AND e.source_at <= w.source_at AND eventstore.is_progress(e.type)
          ORDER BY e.sequence LIMIT 1
      ) IS NOT TRUE
      AND coalesce(k.at = d.created_at, false) AND {context_is_listed} {first_rows}
)

-- name: contexts, of owner
-- A page of context headers, newest first.
SELECT c.context_id, (SELECT name FROM eventstore.names WHERE digest = c.owner) AS owner,
       d.created_at, d.updated_at, d.active_at, c.events, c.tasks, c.completed, c.canceled, c.failed, c.rejected,
       encode(c.owner, 'hex') AS owner_key,
       coalesce((SELECT actor_kind = 'import' FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (c.context_id, c.owner, 1) LIMIT 1), false) AS imported
FROM (SELECT * FROM ({context_page}) k ORDER BY {in_order}) page,
-- if distributed: as for tasks
eventstore.contexts {context_with_dates}, LATERAL (SELECT page.*) k WHERE c.context_id = page.id AND c.owner = page.owner
-- else
LATERAL (SELECT * FROM eventstore.contexts WHERE context_id = page.id AND owner = page.owner LIMIT 1) {context_with_dates},
LATERAL (SELECT page.*) k
-- end if
ORDER BY {in_order}

-- name: contexts_of_subject, of owner
-- A page of one subject's contexts, newest first, counted and dated as if nobody else were in them.
WITH own AS (
    SELECT t.context_id, t.owner, t.first_sequence AS sequence, d.created_at, d.active_at, t.state,
           greatest(t.version, 1) AS events, t.backdated IS NOT NULL AS imported, {task_matches} AS matches,
           CASE WHEN %(reruns)s::boolean IS NOT NULL THEN eventstore.rerun_of(t.owner, t.task_id) IS NOT NULL END AS rerun
    FROM eventstore.tasks {task_with_dates}
    WHERE t.subject = ANY ({subject_digests}) AND t.owner = {listed_owner}
    UNION ALL
    SELECT context_id, owner, sequence, at, at, NULL, 1, actor_kind = 'import', false, links -> 'rerunOf' IS NOT NULL
    FROM eventstore.events, coalesce(CASE WHEN %(by_source)s THEN source_at END, recorded_at) at
    WHERE subject = ANY ({subject_digests}) AND type = 'context.message' AND owner = {listed_owner}
)
SELECT d.context_id, %(owner)s::text AS owner, d.created_at, d.active_at AS updated_at, d.active_at, d.events, d.tasks,
       d.completed, d.canceled, d.failed, d.rejected, encode(d.owner, 'hex') AS owner_key, d.imported
FROM (
    SELECT context_id, owner, min(created_at) AS created_at, max(active_at) AS active_at, sum(events) AS events,
           count(state) AS tasks, count(*) FILTER (WHERE state = 'TASK_STATE_COMPLETED') AS completed,
           count(*) FILTER (WHERE state = 'TASK_STATE_CANCELED') AS canceled,
           count(*) FILTER (WHERE state = 'TASK_STATE_FAILED') AS failed,
           count(*) FILTER (WHERE state = 'TASK_STATE_REJECTED') AS rejected,
           (array_agg(imported ORDER BY sequence))[1] AS imported, (array_agg(rerun ORDER BY sequence))[1] AS rerun,
           bool_or(matches) AS matches
    FROM own WHERE %(context_id)s::text IS NULL OR context_id = %(context_id)s
    GROUP BY context_id, owner
) d, LATERAL (SELECT d.created_at, d.context_id, d.owner) k (at, id, owner)
WHERE {created_in_range} AND (%(active_after)s::timestamptz IS NULL OR d.active_at >= %(active_after)s)
  AND (NOT %(mixed)s OR d.canceled > 0 AND d.completed > 0) AND (NOT %(by_tasks)s OR d.matches)
  AND (%(reruns)s::boolean IS NULL OR d.rerun = %(reruns)s) {first_rows}

-- name: title_events, of owners
-- For each context, the event that comes `skipped` after the first that can have a message: anyone's, or a
-- subject's. That first envelope stays in Postgres when its task is archived.
SELECT c.number, first.task_id, first.sequence + %(skipped)s, e.task_id, e.type, e.payload_size, e.hash, p.text,
       CASE WHEN p.text IS NULL THEN EXISTS (
           SELECT FROM eventstore.moves m
           WHERE m.context_id = c.context_id AND m.owner = c.owner AND m.first_sequence > 0
             AND first.sequence + %(skipped)s BETWEEN m.first_sequence AND m.last_sequence OFFSET 0
       ) ELSE false END,
       p.text IS NULL AND EXISTS (
           SELECT FROM eventstore.events r WHERE r.owner = c.owner AND r.context_id = c.context_id AND r.type = 'redaction'
             AND r.task_id IS NOT DISTINCT FROM first.task_id OFFSET 0
       )
FROM unnest(%(numbers)s::integer[], %(owners)s::bytea[], %(context_ids)s::text[]) c (number, owner, context_id)
CROSS JOIN LATERAL (
    SELECT sequence, task_id FROM eventstore.events
    WHERE context_id = c.context_id AND owner = c.owner AND type IN ('task.created', 'request.received', 'context.message')
      AND (%(subject)s::text IS NULL OR sequence = least((
          SELECT min(first_sequence + 0) FROM eventstore.tasks t
          WHERE t.context_id = c.context_id AND t.owner = c.owner AND t.first_sequence > 0
            AND t.subject || ''::bytea = ANY ({subject_digests})
      ), (
          SELECT min(sequence + 0) FROM eventstore.events m
          WHERE m.subject = ANY ({subject_digests}) AND m.context_id = c.context_id
            AND m.owner || ''::bytea = c.owner AND m.type = 'context.message'
      )))
    ORDER BY sequence LIMIT 1
) first
LEFT JOIN LATERAL (
    SELECT * FROM eventstore.events
    WHERE (context_id, owner, sequence) = (c.context_id, c.owner, first.sequence + %(skipped)s) LIMIT 1
) e ON true
LEFT JOIN LATERAL (
    SELECT CASE WHEN e.payload_size > %(whole)s THEN left(CASE
                    -- Files that are too small to be kept apart may come before the text.
                    WHEN strpos(substring(body FOR %(start)s::integer), '"raw":"') = 0 THEN substring(body FOR %(start)s::integer)
                    ELSE regexp_replace(substring(body FOR %(with_files)s::integer), '"raw":"[^"]*"', '"raw":""', 'g')
                END, %(start)s::integer)
                WHEN eventstore.digest('payload', salt, eventstore.bytes(body)) = e.payload_digest THEN body END AS text
    FROM eventstore.payloads
    WHERE (task_id, context_id, owner, sequence) = (coalesce(e.task_id, ''), c.context_id, c.owner, e.sequence) LIMIT 1
) p ON true
