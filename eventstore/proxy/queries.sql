-- name: link
-- Part of the next two: the upstream task of `t`. An agent may answer a follow-up with a new one.
SELECT (e.links -> 'delegatedTo')::text FROM eventstore.events e
WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NULL AND e.type = 'delegation.started'
  AND e.links -> 'delegatedTo' ->> 'taskId' IS NOT NULL
ORDER BY e.sequence + 0 DESC LIMIT 1

-- name: task_links, of owner
-- The upstream task of each of these tasks, if it has one.
SELECT t.task_id, ({link}) FROM eventstore.tasks t
WHERE t.task_id = ANY (%(task_ids)s::text[]) AND t.agent || '' = %(agent)s
  AND t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)

-- name: task, of owner
-- All that it takes to look at a task's upstream, and to know whether that is due.
SELECT t.context_id, (SELECT name FROM eventstore.names WHERE digest = t.subject), ({link}),
       (SELECT a.settings FROM eventstore.affinities a WHERE a.task_id = t.task_id AND a.owner = t.owner),
       coalesce(head.version, 0), head.state, t.hidden OR t.redacted,
       EXISTS (SELECT FROM eventstore.leases l WHERE l.task_id = t.task_id AND l.owner = t.owner),
       greatest(extract(epoch FROM clock_timestamp() - coalesce(head.recorded_at, t.created_at)), 0)::float
FROM eventstore.tasks t LEFT JOIN LATERAL (
    SELECT e.version, e.state, e.recorded_at FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1
) head ON true
WHERE t.task_id = %(task_id)s AND t.agent || '' = %(agent)s
  AND t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)

-- name: context, of owner
-- The upstream's id for a context, and the latest affinity in it.
SELECT (
    SELECT e.links -> 'delegatedTo' ->> 'contextId' FROM eventstore.events e
    WHERE e.context_id = %(context_id)s AND e.owner = o.digest AND e.type = 'delegation.started'
      AND e.agent = %(agent)s AND e.links -> 'delegatedTo' ->> 'contextId' IS NOT NULL
    ORDER BY e.sequence LIMIT 1
), (
    SELECT a.settings FROM eventstore.affinities a
    WHERE a.context_id = %(context_id)s AND a.owner = o.digest AND a.agent = %(agent)s AND a.set_at > '-infinity'
    ORDER BY a.set_at DESC LIMIT 1
)
FROM eventstore.owners o WHERE o.name = %(owner)s

-- name: set_affinity
-- A task's.
SELECT eventstore.set_affinity(%s, %s, %s)

-- name: has_rival
-- Whether another task, of any owner, stands for this upstream task, or is relaying a message with this id.
SELECT EXISTS (
    SELECT FROM eventstore.events e
    WHERE e.links IS NOT NULL AND eventstore.linked_id(e.links) COLLATE "C" = %(upstream_id)s
      AND e.task_id <> %(task_id)s AND e.type = 'delegation.started'
) OR EXISTS (
    SELECT FROM eventstore.leases l, LATERAL (
        SELECT FROM eventstore.events e
        WHERE e.task_id = l.task_id AND e.owner = l.owner AND e.version IS NULL AND e.type = 'request.received'
          AND e.more ->> 'relayedMessageId' = %(message_id)s
        LIMIT 1
    ) found
    WHERE l.agent = %(agent)s AND l.task_id <> %(task_id)s
)
