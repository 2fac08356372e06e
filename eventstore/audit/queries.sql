-- name: canceled
-- The next tasks that were canceled in a range of time. An imported one has its source's times.
SELECT t.owner, t.context_id, t.task_id, t.ended_by_kind, ending.at AS ended_at,
       (SELECT name FROM eventstore.names WHERE digest = t.ended_by) AS ended_by,
       (SELECT coalesce(source_at, recorded_at) FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (t.context_id, t.owner, t.first_sequence)) AS began_at
FROM eventstore.tasks t, LATERAL (
    SELECT coalesce(source_at, recorded_at) AS at FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version LIMIT 1
) ending
WHERE t.state = 'TASK_STATE_CANCELED' AND (t.task_id, t.owner) > (%(last_task)s, %(last_owner)s)
  AND (%(owner)s::text IS NULL OR t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(agent)s::text IS NULL OR t.agent = %(agent)s)
  AND ending.at >= coalesce(%(after)s::timestamptz, '-infinity')
  AND ending.at < coalesce(%(before)s::timestamptz, 'infinity')
ORDER BY t.task_id, t.owner LIMIT %(limit)s

-- name: open_requests
-- Which of these requests that have made no task were still open, each as of a sequence number.
SELECT wanted.task_id FROM unnest(%s::text[], %s::bigint[]) wanted (task_id, through)
WHERE (
    SELECT (eventstore.fold_task(e ORDER BY e.sequence)).requested_at FROM eventstore.events e
    WHERE e.task_id = wanted.task_id AND e.version IS NULL AND e.sequence + 0 <= wanted.through
      AND e.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
) IS NOT NULL
