-- name: canceled
-- The next tasks that were canceled in a range of time. With `by_source`, an imported one has its source's times.
SELECT t.owner, t.context_id, t.task_id, t.ended_by_kind, ending.database_role, ending.at AS ended_at,
       (SELECT name FROM eventstore.names WHERE digest = t.ended_by) AS ended_by,
       (SELECT coalesce(CASE WHEN %(by_source)s THEN source_at END, recorded_at) FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (t.context_id, t.owner, t.first_sequence)) AS began_at,
       ending.root_id IS NOT NULL AS is_consequence, root.state AS root_state, root.body AS root_body
FROM eventstore.tasks t, LATERAL (
    SELECT coalesce(CASE WHEN %(by_source)s THEN source_at END, recorded_at) AS at, database_role,
           coalesce(links -> 'causedBy' ->> 'rootTaskId', links -> 'causedBy' ->> 'taskId') AS root_id
    FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version LIMIT 1
) ending
LEFT JOIN LATERAL (
    SELECT e.state, CASE WHEN e.state = 'TASK_STATE_CANCELED' THEN (
        SELECT body FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
    ) END AS body
    FROM eventstore.events e WHERE e.task_id = ending.root_id AND e.owner = t.owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1
) root ON true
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

-- name: tree
-- These tasks and all below them as they were at a time, each with what its own events say of its
-- children. UNION is what ends a loop of links.
WITH RECURSIVE owner AS (SELECT digest FROM eventstore.owners WHERE name = %(owner)s),
tree (task_id) AS (
    SELECT unnest(%(task_ids)s::text[]) COLLATE "C"
    UNION
    SELECT child.task_id FROM tree, LATERAL (
        SELECT task_id FROM eventstore.tasks
        WHERE delegated_from = tree.task_id AND owner = (SELECT digest FROM owner) OFFSET 0
    ) child
)
SELECT t.task_id, t.context_id, t.agent, t.hidden, link.parent_id, coalesce(link.cascade, false) AS cascade,
       coalesce(head.state, CASE WHEN (
           SELECT (eventstore.fold_task(e ORDER BY e.sequence)).requested_at FROM eventstore.events e
           WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NULL
             AND e.recorded_at <= %(at)s::timestamptz
       ) IS NOT NULL THEN 'TASK_STATE_SUBMITTED' END) AS state,
       CASE WHEN eventstore.is_terminal(head.state) THEN head.at END AS ended_at,
       head.links -> 'causedBy' ->> 'taskId' AS caused_by,
       (
           SELECT json_agg(json_build_array(e.type, e.links -> 'delegatedTo', e.more, e.recorded_at) ORDER BY e.sequence)
           FROM eventstore.events e
           WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NULL
             AND e.type IN ('delegation.started', 'delegation.ended') AND e.recorded_at <= %(at)s::timestamptz
       )::text AS delegations
FROM tree, LATERAL (
    SELECT t, t.* FROM eventstore.tasks t WHERE task_id = tree.task_id AND owner = (SELECT digest FROM owner) LIMIT 1
) t
LEFT JOIN LATERAL (
    SELECT t.delegated_from AS parent_id, l.links -> 'delegatedFrom' ->> 'cascade' IS NOT NULL AS cascade
    FROM eventstore.link_event(t.t) l WHERE t.delegated_from IS NOT NULL AND l.recorded_at <= %(at)s::timestamptz
) link ON true
LEFT JOIN LATERAL (
    SELECT state, links, coalesce(source_at, recorded_at) AS at FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NOT NULL AND e.recorded_at <= %(at)s::timestamptz
    ORDER BY e.version DESC LIMIT 1
) head ON true
WHERE t.created_at <= %(at)s::timestamptz
ORDER BY t.created_at, t.task_id

-- name: tasks_in_context
-- Their ids.
SELECT task_id FROM eventstore.tasks
WHERE context_id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s) AND first_sequence > 0
