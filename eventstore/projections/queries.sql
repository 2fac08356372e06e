-- Lists are planned with their values each time, so a filter that is NULL costs nothing.

-- name: ending
-- Part of others: the event that made the version in the header `t`.
eventstore.events e WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version LIMIT 1

-- name: ended_at
-- Part of others.
CASE WHEN %(by_source)s AND t.ended_at IS NOT NULL THEN (SELECT coalesce(source_at, recorded_at) FROM {ending}) ELSE t.ended_at END

-- name: groups
-- Part of others: the groups of the cancellation report that the canceled task `t` is in, but for its day.
SELECT * FROM eventstore.cancel_groups(t.owner, t.task_id, t.version, t.ended_by_kind, t.ended_by, %(groupings)s::text[])

-- name: subject_digests
-- Part of others. Each owner has its own for a name.
ARRAY(SELECT digest FROM eventstore.names WHERE name = %(subject)s)

-- name: task_is_of
-- Part of others: the filters on whose the header `t` is.
(%(agent)s::text IS NULL OR t.agent = %(agent)s)
  AND (%(seen_by)s::text IS NULL OR NOT t.hidden AND (t.agent = %(seen_by)s
       OR t.agent = '' AND eventstore.agent_of(t.owner, t.task_id) IN ('', %(seen_by)s)))
  AND (%(subject)s::text IS NULL OR t.subject = ANY ({subject_digests}))

-- name: task_matches
-- Part of others: whether the header `t` passes the filters that are on tasks alone. A reason is
-- lowered by `translate`, since `lower` depends on the database's locale. What stands for a missing
-- reason matches only as a whole.
(t.state IS NOT NULL OR t.requested_at IS NOT NULL)
  AND {task_is_of}
  AND (%(state)s::text[] IS NULL OR (t.state = ANY (%(state)s::text[]) OR t.state IS NULL AND 'TASK_STATE_SUBMITTED' = ANY (%(state)s::text[]))
       AND (%(may_have_ended)s OR t.ended_at IS NULL))
  AND (%(actor)s::text IS NULL OR t.state = 'TASK_STATE_CANCELED' AND (
       t.ended_by = ANY (ARRAY(SELECT digest FROM eventstore.names WHERE name = %(actor)s))
       OR t.ended_by_kind = %(actor_kind)s::text
          AND (%(actor_name)s::text IS NULL OR t.ended_by = ANY (ARRAY(SELECT digest FROM eventstore.names WHERE name = %(actor_name)s)))
          AND (%(actor_roles)s::text[] IS NULL OR (SELECT database_role FROM {ending}) = ANY (%(actor_roles)s))))
  AND (%(ended_after)s::timestamptz IS NULL OR {ended_at} >= %(ended_after)s)
  AND (%(ended_before)s::timestamptz IS NULL OR {ended_at} < %(ended_before)s)
  AND (%(idle)s::interval IS NULL OR t.ended_at IS NULL AND NOT t.hidden AND t.active_at <= now() - %(idle)s
       AND (%(include_waiting)s OR t.requested_at IS NOT NULL OR t.state <> ALL (%(waiting_states)s::text[])))
  AND (NOT %(orphaned)s OR t.ended_at IS NULL AND (t.task_id, t.owner) IN (SELECT * FROM eventstore.orphans))
  AND (NOT %(failing_webhook)s OR (t.task_id, t.owner) IN (
       SELECT task_id, owner FROM eventstore.webhooks WHERE failing_since IS NOT NULL))
  AND (%(reason)s::text IS NULL OR t.state = 'TASK_STATE_CANCELED' AND (
       SELECT CASE WHEN why IN ('(not given)', '(redacted)', '(damaged)') THEN %(reason)s IN (why, btrim(why, '()'))
                  OR why = '(not given)' AND %(reason)s IN ('no reason was given', 'no reason')
              ELSE strpos(translate(regexp_replace(regexp_replace(normalize(why, NFD), %(accents)s::text, '', 'g'), '[ \t\r\n]+', ' ', 'g'),
                                    %(spellings)s, %(lowered)s), %(reason)s) > 0 END
       FROM eventstore.cancel_groups(t.owner, t.task_id, NULL, NULL, NULL, ARRAY['reason']) said (id, kind, why)))
  AND (%(group)s::text IS NULL OR t.state = 'TASK_STATE_CANCELED' AND %(group)s = (SELECT id FROM ({groups}) g))

-- name: listed_owner
-- Part of others. Given the digest, the planner knows how much that owner has.
coalesce(%(owner_digest)s::bytea, (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))

-- name: created_before
-- Part of others.
least(%(created_before)s::timestamptz, %(active_before)s::timestamptz)

-- name: created_in_range
-- Part of others.
(%(created_after)s::timestamptz IS NULL OR d.created_at >= %(created_after)s)
  AND ({created_before} IS NULL OR d.created_at < {created_before})

-- name: task_with_dates
-- Part of others: what follows a table of headers, to name them `t` and their times `d`.
t LEFT JOIN LATERAL (
    SELECT * FROM eventstore.source_times(t.owner, t.context_id, t.task_id, t.first_sequence)
    WHERE %(by_source)s AND t.backdated IS NOT NULL
) source ON true, LATERAL (
    SELECT CASE WHEN %(by_source)s THEN least(source.created_at, t.created_at) ELSE t.created_at END AS created_at,
           CASE WHEN %(by_source)s THEN coalesce(source.active_at, t.active_at) ELSE t.active_at END AS active_at
) d

-- name: task_is_in_scope
-- Part of others: whether `t` passes the other filters. Its first condition is always true, and says which
-- of the partial indexes may serve.
CASE WHEN %(owner)s::text IS NULL OR %(context_id)s::text IS NOT NULL
     THEN t.first_sequence > 0 ELSE t.created_at > '-infinity' END
  AND (%(owner)s::text IS NULL OR t.owner = {listed_owner})
  AND (%(context_id)s::text IS NULL OR t.context_id = %(context_id)s)
  AND {created_in_range}
  AND (%(active_after)s::timestamptz IS NULL OR d.active_at >= %(active_after)s)
  AND (NOT %(mixed)s OR EXISTS (
      SELECT FROM eventstore.contexts c
      WHERE c.context_id = t.context_id AND c.owner = t.owner AND c.canceled > 0 AND c.completed > 0
  ))
  AND (%(reruns)s::boolean IS NULL OR (eventstore.rerun_of(t.owner, t.task_id) IS NOT NULL) = %(reruns)s)

-- name: task_is_listed
-- Part of others.
{task_matches} AND {task_is_in_scope}

-- name: listed_tasks
-- Part of others.
eventstore.tasks {task_with_dates} WHERE {task_is_listed}

-- name: count_tasks, of owner
-- How many pass the filters.
SELECT count(*) FROM {listed_tasks}

-- name: context_with_dates
-- Part of others: what follows a table of headers, to name them `c` and their times `d`.
c LEFT JOIN LATERAL (
    SELECT * FROM eventstore.source_times(c.owner, c.context_id, NULL, 1) WHERE %(by_source)s AND c.backdated IS NOT NULL
) source ON true, LATERAL (
    SELECT CASE WHEN %(by_source)s THEN least(source.created_at, c.created_at) ELSE c.created_at END AS created_at,
           coalesce(source.active_at, c.updated_at) AS updated_at,
           -- if distributed: Citus sends no subquery to the shards from within a SELECT that has no table
           coalesce(source.active_at, eventstore.last_progress(c.owner, c.context_id), c.created_at) AS active_at
           -- else
           coalesce(source.active_at, (
               SELECT recorded_at FROM eventstore.events e
               WHERE e.context_id = c.context_id AND e.owner = c.owner AND eventstore.is_progress(e.type)
               ORDER BY e.sequence DESC LIMIT 1
           ), c.created_at) AS active_at
           -- end if
) d

-- name: context_is_listed
-- Part of others: whether `c` passes all filters.
CASE WHEN %(owner)s::text IS NULL THEN c.created_at > '-infinity' ELSE octet_length(c.owner) > 0 END
  AND (%(owner)s::text IS NULL OR c.owner = {listed_owner})
  AND (%(owner)s::text IS NOT NULL OR c.owner IS DISTINCT FROM (SELECT digest FROM eventstore.owners WHERE name = '[administration]'))
  AND (%(context_id)s::text IS NULL OR c.context_id = %(context_id)s)
  AND {created_in_range}
  AND (%(active_after)s::timestamptz IS NULL OR d.updated_at >= %(active_after)s AND d.active_at >= %(active_after)s)
  AND (NOT %(mixed)s OR c.canceled > 0 AND c.completed > 0)
  AND (NOT %(by_tasks)s OR EXISTS (
      SELECT FROM eventstore.tasks t
      WHERE t.context_id = c.context_id AND t.owner = c.owner AND t.first_sequence > 0 AND {task_matches}
  ))
  AND (%(reruns)s::boolean IS NULL OR %(reruns)s = (
      SELECT coalesce(links -> 'rerunOf', eventstore.rerun_of(e.owner, e.task_id)) IS NOT NULL FROM eventstore.events e
      WHERE (e.context_id, e.owner, e.sequence) = (c.context_id, c.owner, 1)
  ))

-- name: listed_contexts
-- Part of others.
eventstore.contexts {context_with_dates} WHERE {context_is_listed}

-- name: near_matches
-- Those that begin with a text, in any case. It follows the index a letter at a time, in each of the
-- letter's cases, and so reads only a few entries however many there are. Each comes with whether it
-- gave up among other owners' before it had seen them all.
WITH RECURSIVE prefixes (text) AS (
    SELECT ''::text COLLATE "C"
    UNION ALL
    SELECT longer FROM prefixes, LATERAL (
        SELECT DISTINCT text || substr(spelling, length(text) + 1, 1) AS longer
        FROM unnest(%(spellings)s::text[]) spelling WHERE length(text) < length(spelling)
    ) next
    WHERE EXISTS (SELECT FROM eventstore.known_names(%(kind)s::text, longer, 1))
), found AS (
    SELECT name COLLATE "C", owner FROM prefixes, eventstore.known_names(%(kind)s, text, %(most_read)s::integer)
    WHERE length(text) = length((%(spellings)s::text[])[1])
)
SELECT name, (SELECT count(*) >= %(most_read)s FROM found) FROM found
WHERE %(owner)s::text IS NULL OR owner IS NULL OR owner = (SELECT eventstore.owner_named(%(owner)s))
GROUP BY name ORDER BY length(name), name LIMIT %(limit)s

-- name: owners
-- To choose from.
SELECT name FROM eventstore.owners o
WHERE name NOT IN ('', '[administration]') AND name <> eventstore.erased_name(digest)
  AND eventstore.has_contexts(digest)
ORDER BY name LIMIT %s

-- name: agents, of owner
-- To choose from. It skips through the index, from each owner's agent to the next.
-- if distributed: each step would ask every node, so each shard reads its index instead
SELECT DISTINCT agent FROM eventstore.tasks
WHERE state IS NOT NULL AND NOT hidden AND agent <> '' ORDER BY agent LIMIT %(limit)s
-- else
WITH RECURSIVE pairs (owner, agent, number) AS (
    SELECT CASE WHEN %(owner)s::text IS NULL THEN ''::bytea ELSE (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) END,
           ''::text COLLATE "C", 0
    UNION ALL
    SELECT next.owner, next.agent, number + 1 FROM pairs, LATERAL (
        SELECT owner, agent FROM eventstore.tasks t
        WHERE (t.owner, t.agent) > (pairs.owner, pairs.agent) AND state IS NOT NULL AND NOT hidden
        ORDER BY owner, agent LIMIT 1
    ) next
    WHERE number < %(limit)s AND (%(owner)s::text IS NULL OR next.owner = pairs.owner)
)
SELECT DISTINCT agent FROM pairs WHERE agent <> '' ORDER BY agent
-- end if

-- name: server_page
-- Part of `server_tasks`.
WHERE %(id)s::text IS NULL OR (position, task_id) < (coalesce(%(before)s::timestamptz, '-infinity'), %(id)s)
ORDER BY position DESC, task_id DESC LIMIT %(limit)s

-- name: unnamed_requests
-- Part of the next one: the tasks for which a card took a request under the empty name.
SELECT task_id FROM eventstore.events, LATERAL (SELECT (more -> 'agentCard' ->> 'name') COLLATE "C" AS card) c
WHERE owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND agent = '' AND type = 'request.received'

-- name: server_tasks, of owner
-- ListTasks: the number that match, and a page by status timestamp, those without one last. Of the
-- tasks under the empty name, it takes those of the agent's card, and perhaps those of no card.
WITH headers AS NOT MATERIALIZED (
    SELECT owner, agent, task_id, version, context_id, state, subject, status_at,
           coalesce(status_at, '-infinity') AS position
    FROM eventstore.tasks
    WHERE owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
      AND state IS NOT NULL AND NOT hidden
      AND (%(context_id)s::text IS NULL OR context_id = %(context_id)s AND first_sequence > 0)
      AND (%(state)s::text IS NULL OR state = %(state)s)
      AND (%(since)s::timestamptz IS NULL OR coalesce(status_at, '-infinity') >= %(since)s)
), listed AS NOT MATERIALIZED (
    SELECT * FROM headers WHERE status_at IS DISTINCT FROM 'infinity'
), of_other_cards AS MATERIALIZED (
    -- From an array, they are always hashed. After a join, every task would have to be sorted.
    SELECT unnest(ARRAY(
        {unnamed_requests} AND (card < %(agent)s OR card > %(agent)s)
        AND eventstore.agent_of(owner, task_id) NOT IN ('', %(agent)s)
    ))
), unnamed AS NOT MATERIALIZED (
    SELECT * FROM listed WHERE agent = '' AND %(with_unclaimed)s AND task_id NOT IN (TABLE of_other_cards)
), taken_by_card AS NOT MATERIALIZED (
    {unnamed_requests} AND card = %(agent)s AND eventstore.agent_of(owner, task_id) = %(agent)s
), of_card AS NOT MATERIALIZED (
    SELECT * FROM listed WHERE agent = '' AND NOT %(with_unclaimed)s AND task_id IN (TABLE taken_by_card)
), named AS NOT MATERIALIZED (
    SELECT * FROM listed WHERE agent = %(agent)s AND %(agent)s <> ''
), long_and_working AS MATERIALIZED (
    -- Of any kind. Their headers do not have the timestamp.
    SELECT owner, agent, task_id, version, context_id, state, subject, e.status_at,
           coalesce(e.status_at, '-infinity') AS position
    FROM headers h, LATERAL (
        SELECT status_at FROM eventstore.events
        WHERE (task_id, owner, version) = (h.task_id, h.owner, h.version) LIMIT 1
    ) e
    WHERE agent IN ('', %(agent)s) AND h.position = 'infinity' AND CASE
        WHEN agent <> '' THEN true
        WHEN %(with_unclaimed)s THEN task_id NOT IN (TABLE of_other_cards)
        ELSE task_id IN (TABLE taken_by_card)
    END AND (%(since)s::timestamptz IS NULL OR e.status_at >= %(since)s)
)
SELECT total.count, page.task_id, page.status_at, page.context_id, page.state,
       (SELECT name FROM eventstore.names WHERE digest = page.subject)
FROM (
    SELECT CASE WHEN %(counted)s THEN
        (SELECT count(*) FROM named) + (SELECT count(*) FROM unnamed) + (SELECT count(*) FROM of_card)
        + (SELECT count(*) FROM long_and_working)
    END AS count
) total
LEFT JOIN (
    SELECT * FROM (
        -- A page of each kind, so that each is read in the index's order.
        (SELECT * FROM named {server_page})
        UNION ALL (SELECT * FROM unnamed {server_page})
        UNION ALL (SELECT * FROM of_card {server_page})
        UNION ALL (SELECT * FROM long_and_working {server_page})
    ) all_kinds ORDER BY position DESC, task_id DESC LIMIT %(limit)s
) page ON true
ORDER BY page.position DESC, page.task_id DESC

-- name: first_in_context, of owner
-- The task, or the request, with which an agent began a context.
SELECT task_id, state, (SELECT name FROM eventstore.names WHERE digest = subject) FROM eventstore.tasks
WHERE context_id = %(context_id)s AND first_sequence > 0
  AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND (agent || '' = %(agent)s OR agent || '' = '' AND eventstore.agent_of(owner, task_id) IN ('', %(agent)s))
ORDER BY first_sequence LIMIT 1

-- name: has_parent, of owner $2
-- Whether a task was delegated from another.
SELECT 1 FROM eventstore.tasks
WHERE task_id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s) AND coalesce(delegated_from, '') <> ''

-- name: latest_agents
-- The agents whose servers took the latest tasks.
SELECT DISTINCT coalesce(nullif(agent, ''), claimed_by) FROM (
    SELECT owner, task_id, agent FROM eventstore.tasks WHERE first_sequence > 0 ORDER BY created_at DESC LIMIT 1000
) latest, eventstore.agent_of(owner, task_id) claimed_by
WHERE claimed_by <> '' ORDER BY 1

-- name: count_events
-- For the progress bar.
SELECT eventstore.archived_size() + (SELECT count(*) FROM eventstore.events LEFT JOIN (
    SELECT context_id, owner, max(last_sequence) AS through FROM eventstore.segment_contexts
    WHERE segment < (SELECT eventstore.archived_size()) GROUP BY 1, 2
) archived USING (context_id, owner) WHERE sequence > coalesce(through, 0))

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

-- name: whole_row
-- Part of the next: the row `r` as one value.
-- if distributed: on a shard, it would be of that shard's own type
ROW(r.*)
-- else
r
-- end if

-- name: drift
-- The number of events in a range of contexts, and the headers there that are not their fold. One
-- statement sees events and projections as of one moment, so it needs no lock.
WITH ranged AS NOT MATERIALIZED (
    SELECT context_id, owner, task_id, sequence, {whole_row}::eventstore.events AS e FROM eventstore.events r
    WHERE {in_range}
), folded_contexts AS
-- if distributed: a shard must compare its rows itself, since the nodes have no common moment
NOT MATERIALIZED
-- end if
(
    SELECT context_id, owner, eventstore.fold_context(e ORDER BY sequence) AS header
    FROM ranged GROUP BY context_id, owner
), folded_tasks AS (
    SELECT context_id, owner, task_id, eventstore.with_moves(eventstore.fold_task(e ORDER BY sequence)) AS header
    FROM ranged WHERE task_id <> '' GROUP BY context_id, owner, task_id
), stored_contexts AS (
    SELECT context_id, owner, {whole_row}::eventstore.contexts AS header FROM eventstore.contexts r
    WHERE {in_range}
), stored_tasks AS (
    SELECT context_id, owner, task_id, {whole_row}::eventstore.tasks AS header FROM eventstore.tasks r
    WHERE {in_range} AND first_sequence > 0
), differing AS MATERIALIZED (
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
DELETE FROM eventstore.search_progress RETURNING indexed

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
