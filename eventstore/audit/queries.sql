-- name: canceled
-- The next of the listed tasks, by id, with their groups. An imported ending without its source's time
-- says nothing of how long its task took.
SELECT t.owner, t.context_id, t.task_id, t.ended_by_kind, t.created_at, t.ended_at, ending.database_role,
       %(by_source)s AND ending.actor_kind = 'import' AND ending.source_at IS NULL AS is_untimed, (
           SELECT json_agg(json_build_array(grouping, id, left(key, %(reason_length)s))) FROM ({groups}) g
       ) AS groups
FROM (
    SELECT t.owner, t.context_id, t.task_id, t.version, t.ended_by_kind, t.ended_by, d.created_at, {ended_at} AS ended_at
    FROM {listed_tasks} AND (t.task_id, t.owner) > (%(last_task)s, %(last_owner)s)
    ORDER BY t.task_id, t.owner LIMIT %(limit)s
) t, LATERAL (SELECT database_role, actor_kind, source_at FROM {ending}) ending
ORDER BY t.task_id, t.owner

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
SELECT t.task_id, t.context_id, t.agent, t.hidden, t.created_at, link.parent_id, coalesce(link.cascade, false) AS cascade,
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
    FROM eventstore.link_event(t.t) l WHERE l.recorded_at <= %(at)s::timestamptz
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

-- name: latest_notes
-- A page of them. An event's hash settles the order of two that were recorded at the same instant.
SELECT (SELECT name FROM eventstore.names WHERE digest = owner), context_id, sequence, recorded_at, encode(hash, 'hex')
FROM eventstore.events
WHERE type = 'note'
  AND (%(owner)s::text IS NULL OR owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(before)s::timestamptz IS NULL OR recorded_at <= %(before)s AND (recorded_at, hash) < (%(before)s, decode(%(key)s, 'hex')))
ORDER BY recorded_at DESC, hash DESC LIMIT %(limit)s

-- name: begun_tasks
-- Those of these tasks that an owner has, with when each began.
SELECT task_id, created_at FROM eventstore.tasks
WHERE task_id = ANY (%s::text[]) AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND (state IS NOT NULL OR requested_at IS NOT NULL)

-- name: context_state
-- Text that changes with each event of a context, and with the state of each task that works for it.
-- The context is named, or is that of a task.
WITH RECURSIVE owner AS (SELECT digest FROM eventstore.owners WHERE name = %(owner)s),
context (id) AS (
    SELECT coalesce(%(context_id)s::text, (
        SELECT context_id FROM eventstore.tasks WHERE task_id = %(task_id)s AND owner = (SELECT digest FROM owner)
    )) COLLATE "C"
),
tree (task_id, state) AS (
    SELECT task_id, state FROM eventstore.tasks
    WHERE context_id = (SELECT id FROM context) AND owner = (SELECT digest FROM owner) AND first_sequence > 0
    UNION
    SELECT child.* FROM tree, LATERAL (
        SELECT task_id, state FROM eventstore.tasks
        WHERE delegated_from = tree.task_id AND owner = (SELECT digest FROM owner) OFFSET 0
    ) child
)
SELECT concat(
    (SELECT events FROM eventstore.contexts WHERE context_id = (SELECT id FROM context) AND owner = (SELECT digest FROM owner)),
    '.', (SELECT sum(hashtext(concat(task_id, state))) FROM tree)
)

-- name: failing_webhooks
-- A page of those whose last delivery failed, the oldest first.
SELECT (SELECT name FROM eventstore.names WHERE digest = w.owner) AS owner, agent, task_id, id, site,
       position AS delivered_version, latest AS task_version, failures, failing_since, last_error,
       CASE WHEN given_up_at IS NULL THEN due_at END AS next_attempt_at, given_up_at
FROM eventstore.webhook_states w
WHERE failing_since IS NOT NULL AND agent = coalesce(%(agent)s, agent) AND task_id = coalesce(%(task_id)s, task_id)
  AND (%(owner)s::text IS NULL OR w.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
ORDER BY failing_since, task_id, id LIMIT %(limit)s
