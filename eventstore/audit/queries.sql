-- name: spending
-- Part of others: rows of `spending_of`, added up.
coalesce(sum(model_calls), 0) AS model_calls, coalesce(sum(input_tokens), 0) AS input_tokens,
coalesce(sum(output_tokens), 0) AS output_tokens, sum(cost) AS cost, coalesce(sum(unpriced_calls), 0) AS unpriced_calls

-- name: measured
-- Part of `stats`, like the next two.
SELECT t.owner, t.task_id, t.agent, t.card_version, t.outcome, t.seconds, d.created_at
FROM eventstore.measured_tasks {task_with_dates}

-- name: with_spending
LEFT JOIN LATERAL (
    SELECT *, row_number() OVER () AS nth FROM eventstore.spending_of(t.owner, t.task_id, %(by_model)s, %(owner)s::text IS NULL)
) s ON true

-- name: facts
CASE WHEN %(by_agent)s THEN t.agent END AS agent, CASE WHEN %(by_version)s THEN t.card_version END AS version,
CASE WHEN %(by_state)s THEN t.outcome END AS state, CASE WHEN %(by_owner)s THEN t.owner END AS owner,
CASE WHEN %(by_day)s THEN (t.created_at AT TIME ZONE 'UTC')::date END AS day, t.outcome,
CASE WHEN t.outcome IS NOT NULL THEN t.seconds::float END AS seconds, s.*

-- name: stats, of owner
-- A row for each group, and one for the total. By model, a task is in a group for each of its models,
-- and only the first of those counts it for the total.
--
-- It takes the listed tasks, and the requests that made none. Such a request has only the time at which it
-- came. The other conditions on time say nothing new, but lead to an index.
WITH facts AS MATERIALIZED (
    SELECT {facts} FROM (
        {measured} WHERE {task_is_listed}
        AND (NOT %(by_source)s OR %(created_after)s::timestamptz IS NULL OR t.created_at >= %(created_after)s)
        AND (%(by_source)s OR %(active_after)s::timestamptz IS NULL OR t.ended_at >= %(active_after)s
             OR t.ended_at IS NULL AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL))
    -- if distributed: Citus joins no function to a union. To plan the join twice takes a millisecond more
    ) t {with_spending} UNION ALL SELECT {facts} FROM (
    -- else
        UNION ALL
    -- end if
        {measured} WHERE %(with_taskless)s AND t.outcome IS NULL AND {task_is_of} AND {task_is_in_scope}
        AND (%(came_after)s::timestamptz IS NULL OR t.created_at >= %(came_after)s AND d.created_at >= %(came_after)s)
        AND (%(ended_before)s::timestamptz IS NULL OR d.created_at < %(ended_before)s)
    ) t {with_spending}
)
SELECT is_total, k.agent, k.version, k.state, (SELECT name FROM eventstore.names WHERE digest = k.owner) AS owner,
       k.model, k.day, count(outcome) FILTER (WHERE counts) AS tasks,
       count(*) FILTER (WHERE counts AND outcome IS NULL) AS taskless_requests,
       count(*) FILTER (WHERE counts AND outcome = 'TASK_STATE_COMPLETED') AS completed,
       count(*) FILTER (WHERE counts AND outcome = 'TASK_STATE_FAILED') AS failed,
       count(*) FILTER (WHERE counts AND outcome = 'TASK_STATE_CANCELED') AS canceled,
       count(*) FILTER (WHERE counts AND outcome = 'TASK_STATE_REJECTED') AS rejected,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY seconds) FILTER (WHERE counts) AS median_seconds,
       percentile_cont(0.95) WITHIN GROUP (ORDER BY seconds) FILTER (WHERE counts) AS p95_seconds, {spending}
FROM facts f, LATERAL (
    VALUES (false, true, f.agent, f.version COLLATE "C", f.state, f.owner, f.model COLLATE "C", f.day),
           (true, coalesce(nth, 1) = 1, NULL, NULL, NULL, NULL, NULL, NULL)
) k (is_total, counts, agent, version, state, owner, model, day)
GROUP BY is_total, k.agent, k.version, k.state, k.owner, k.model, k.day
LIMIT %(limit)s

-- name: endings
-- For each agent and terminal state: the seconds that its tasks took, and how many took at most each
-- bound. One statement sees each ending in just one of the counts, the ledger and the queue.
WITH counted AS (
    SELECT * FROM eventstore.ending_counts
    UNION ALL
    SELECT * FROM eventstore.count_endings(
        eventstore.block_start(eventstore.ledger_size()), NULL
    )
)
SELECT agent, state, coalesce(sum(seconds) FILTER (WHERE bound = 'infinity'), 0)::float,
       array_agg(bound ORDER BY bound), array_agg(tasks ORDER BY bound)
FROM (
    SELECT a.agent, s.state, bound, coalesce(sum(c.tasks), 0)::bigint AS tasks, sum(c.seconds) AS seconds
    FROM (SELECT DISTINCT agent FROM counted) a CROSS JOIN unnest(%s::text[]) s (state)
    CROSS JOIN unnest(eventstore.duration_bounds()) bound
    LEFT JOIN counted c ON c.agent = a.agent AND c.state = s.state AND c.at_most <= bound
    GROUP BY a.agent, s.state, bound
) buckets GROUP BY agent, state ORDER BY agent, state

-- name: prices
SELECT * FROM eventstore.prices ORDER BY model, provider, agent

-- name: set_price
INSERT INTO eventstore.prices
VALUES (%(model)s, %(provider)s, %(agent)s, %(input)s, %(output)s, %(cache_read)s, %(cache_write)s)
ON CONFLICT (model, provider, agent) DO UPDATE
SET (input, output, cache_read, cache_write) = (excluded.input, excluded.output, excluded.cache_read, excluded.cache_write)
RETURNING *

-- name: remove_price
DELETE FROM eventstore.prices WHERE (model, provider, agent) = (%(model)s, %(provider)s, %(agent)s) RETURNING *

-- name: next_canceled
-- Part of the next two.
{listed_tasks} AND (t.task_id, t.owner) > (%(last_task)s, %(last_owner)s) AND t.task_id <= coalesce(%(through)s::text, t.task_id)
ORDER BY t.task_id, t.owner LIMIT %(limit)s

-- name: whose_canceled
-- On a cluster, the next is run on the shards that have these.
SELECT t.task_id, t.owner FROM {next_canceled}

-- name: canceled, of owners
-- The next of the listed tasks, by id, with their groups. An imported ending without its source's time
-- says nothing of how long its task took. A task's spending takes in that of all that worked for it, down
-- to those that have rows of their own.
SELECT t.task_id, t.owner, t.context_id, t.ended_by_kind, t.created_at, t.ended_at, ending.database_role,
       %(by_source)s AND ending.actor_kind = 'import' AND ending.source_at IS NULL AS is_untimed, (
           SELECT json_agg(json_build_array(grouping, id, left(key, %(reason_length)s))) FROM ({groups}) g
       ) AS groups, spent.*
FROM (
    SELECT t.owner, t.context_id, t.task_id, t.version, t.ended_by_kind, t.ended_by, d.created_at, {ended_at} AS ended_at
    FROM {next_canceled}
) t, LATERAL (SELECT database_role, actor_kind, source_at FROM {ending}) ending, LATERAL (
    WITH RECURSIVE tree (task_id) AS (
        SELECT t.task_id
        UNION
        SELECT child.task_id FROM tree, LATERAL (
            SELECT task_id, owner, state FROM eventstore.tasks WHERE delegated_from = tree.task_id AND owner = t.owner OFFSET 0
        ) child
        WHERE CASE WHEN child.state = 'TASK_STATE_CANCELED' THEN NOT EXISTS (
            SELECT FROM {listed_tasks} AND t.task_id = child.task_id AND t.owner = child.owner OFFSET 0
        ) ELSE true END
    )
    SELECT {spending} FROM tree, eventstore.spending_of(t.owner, tree.task_id, false, %(owner)s::text IS NULL)
) spent
ORDER BY t.task_id, t.owner

-- name: open_requests, of owner $3
-- Which of these requests that have made no task were still open, each as of a sequence number.
SELECT wanted.task_id FROM unnest(%s::text[], %s::bigint[]) wanted (task_id, through)
WHERE (
    SELECT (eventstore.fold_task(ROW(e.*) ORDER BY e.sequence)).requested_at FROM eventstore.events e
    WHERE e.task_id = wanted.task_id AND e.version IS NULL AND e.sequence + 0 <= wanted.through
      AND e.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
) IS NOT NULL

-- name: tree, of owner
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
           SELECT (eventstore.fold_task(ROW(e.*) ORDER BY e.sequence)).requested_at FROM eventstore.events e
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
    SELECT * FROM eventstore.tasks WHERE task_id = tree.task_id AND owner = (SELECT digest FROM owner) LIMIT 1
) t
LEFT JOIN LATERAL (
    SELECT t.delegated_from AS parent_id, l.links -> 'delegatedFrom' ->> 'cascade' IS NOT NULL AS cascade
    FROM eventstore.link_event(ROW(t.*)) l WHERE l.recorded_at <= %(at)s::timestamptz
) link ON true
LEFT JOIN LATERAL (
    SELECT state, links, coalesce(source_at, recorded_at) AS at FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NOT NULL AND e.recorded_at <= %(at)s::timestamptz
    ORDER BY e.version DESC LIMIT 1
) head ON true
WHERE t.created_at <= %(at)s::timestamptz
ORDER BY t.created_at, t.task_id

-- name: tasks_in_context, of owner $2
-- Their ids.
SELECT task_id FROM eventstore.tasks
WHERE context_id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s) AND first_sequence > 0

-- name: latest_notes, of owner
-- A page of them. An event's hash settles the order of two that were recorded at the same instant.
SELECT (SELECT name FROM eventstore.names WHERE digest = owner), context_id, sequence, recorded_at, encode(hash, 'hex')
FROM eventstore.events
WHERE type = 'note'
  AND (%(owner)s::text IS NULL OR owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(before)s::timestamptz IS NULL OR recorded_at <= %(before)s AND (recorded_at, hash) < (%(before)s, decode(%(key)s, 'hex')))
ORDER BY recorded_at DESC, hash DESC LIMIT %(limit)s

-- name: begun_tasks, of owner $2
-- Those of these tasks that an owner has, with when each began.
SELECT task_id, created_at FROM eventstore.tasks
WHERE task_id = ANY (%s::text[]) AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND (state IS NOT NULL OR requested_at IS NOT NULL)

-- name: lost_replica, of owner
-- The replica that had this task, if the task is open and no replica is working on it.
SELECT (array_agg(replica ORDER BY queued_at))[1] FROM eventstore.lease_states l
WHERE task_id = %(task_id)s AND l.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND EXISTS (SELECT FROM eventstore.tasks t WHERE t.task_id = l.task_id AND t.owner = l.owner AND t.ended_at IS NULL)
HAVING NOT bool_or(is_alive)

-- name: context_state, of owner
-- Text that changes with each event of a context, and with the state of each task that works for it.
-- The context is named, or is that of a task, whose lost replica and failing webhooks then count too.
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
    '.', (SELECT sum(hashtext(concat(task_id, state))) FROM tree),
    '.' || (SELECT count(*) FROM ({lost_replica}) lost HAVING count(*) > 0),
    '.' || (SELECT sum(hashtext(concat(id, failures, given_up_at))) FROM eventstore.webhooks
            WHERE task_id = %(task_id)s AND owner = (SELECT digest FROM owner) AND failing_since IS NOT NULL)
)

-- name: failing_webhooks, of owner
-- A page of those whose last delivery failed, the oldest first.
SELECT (SELECT name FROM eventstore.names WHERE digest = w.owner) AS owner, agent, task_id, id, site,
       position AS delivered_version, latest AS task_version, failures, failing_since, last_error,
       CASE WHEN given_up_at IS NULL THEN due_at END AS next_attempt_at, given_up_at
FROM eventstore.webhook_states w
WHERE failing_since IS NOT NULL AND agent = coalesce(%(agent)s, agent) AND task_id = coalesce(%(task_id)s, task_id)
  AND (%(owner)s::text IS NULL OR w.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
ORDER BY failing_since, task_id, id LIMIT %(limit)s

-- name: spent_by_tasks, of owner $2
-- The model calls of these tasks of one context, up to one of its events.
SELECT wanted.task_id, count(*) AS model_calls, sum(u.input_tokens) AS input_tokens, sum(u.output_tokens) AS output_tokens,
       sum(u.cost) AS cost, count(*) - count(u.cost) AS unpriced_calls
FROM unnest(%s::text[]) wanted (task_id), eventstore.owners o, eventstore.priced_usage(o.digest, wanted.task_id) u
WHERE o.name = %s AND u.sequence <= %s
GROUP BY 1

-- name: tasks_with_steps
-- Those of these that have any, under whichever owner a proxy's agent keeps them.
-- if distributed: Citus takes no subquery for each row of a list
SELECT DISTINCT task_id FROM eventstore.events WHERE task_id = ANY (%s::text[]) AND version IS NULL AND type = 'step.started'
-- else
SELECT wanted FROM unnest(%s::text[]) wanted
WHERE EXISTS (SELECT FROM eventstore.events WHERE task_id = wanted AND version IS NULL AND type = 'step.started')
-- end if
