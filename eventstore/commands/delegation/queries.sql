-- name: tasks_in_scope, of owner
-- An owner's tasks: some, a context's or a subject's. Of a whole owner, only those that may have delegated.
SELECT task_id, %(subject)s::bytea IS NOT NULL AND (
    SELECT eventstore.is_anothers(ROW(e.*), %(subject)s) FROM eventstore.events e
    WHERE (e.context_id, e.owner, e.sequence) = (t.context_id, t.owner, t.first_sequence)
) IS TRUE AS is_anothers
FROM (
    SELECT DISTINCT task_id FROM eventstore.events
    WHERE owner = %(owner)s AND task_id IS NOT NULL AND (%(context_id)s::text IS NULL OR context_id = %(context_id)s)
      AND (%(task_ids)s::text[] IS NULL OR task_id = ANY (%(task_ids)s))
      AND (%(subject)s::bytea IS NULL OR %(subject)s IN (subject, actor))
) named
LEFT JOIN LATERAL (
    SELECT context_id, owner, first_sequence FROM eventstore.tasks WHERE task_id = named.task_id AND owner = %(owner)s LIMIT 1
) t ON true
WHERE %(name)s <> 'owner' OR EXISTS (
    SELECT FROM eventstore.linked_to(named.task_id)
) OR EXISTS (
    SELECT FROM eventstore.events WHERE task_id = named.task_id AND owner = %(owner)s AND version IS NULL
      AND type IN ('delegation.requested', 'delegation.started', 'delegation.ended') OFFSET 0
)

-- name: parents
-- Part of others.
(
    SELECT * FROM unnest(%(owners)s::bytea[], %(task_ids)s::text[]) WITH ORDINALITY p (owner, task_id, number)
    -- if distributed: each shard answers for its own
    WHERE owner IN (TABLE owners_here)
    -- end if
) p

-- name: naming_parent
-- Part of `children`: the tasks, and the messages without one, whose links name task `p`. A link that a task
-- only carries in a later message, as one that it quotes, needs the parent's word too.
SELECT e.owner, e.context_id, e.task_id, e.sequence, e.link ->> 'messageId' AS message_id, e.subject, e.actor, named.is_confirmed AND (
    e.version IS NULL OR e.version = 1 OR eventstore.names_child(p.owner, e.task_id, e.link)
    OR (SELECT * FROM eventstore.first_parent(e.owner, e.task_id)) = p.task_id
) IS TRUE AS is_confirmed
FROM (SELECT *, links -> 'delegatedFrom' AS link FROM eventstore.linked_to(p.task_id)) e, eventstore.parents_by(e.owner, e.task_id, e.link) named
WHERE named.owner = p.owner AND e.type <> 'write.unchanged'

-- name: sent
-- Part of other queries: the events in which task `p` names what it delegated.
SELECT type, agent, recorded_at, sequence, links -> 'delegatedTo' AS link FROM eventstore.events
WHERE task_id = p.task_id AND owner = p.owner AND version IS NULL
  AND type IN ('delegation.requested', 'delegation.started', 'delegation.ended')
OFFSET 0

-- name: named_by_parent
-- Part of `children`: the tasks that task `p` began, and those that have any message of its. It may write to the
-- tasks that it works for.
SELECT t.owner, t.context_id, named.task_id, 0, NULL, NULL, NULL, false
FROM (
    SELECT type, link ->> 'taskId' AS task_id, link ->> 'contextId' AS context_id, array_agg((link -> 'messageId')::text) AS message_ids
    FROM ({sent}) e WHERE type <> 'delegation.ended' GROUP BY 1, 2, 3
) named, eventstore.tasks_with_id(named.task_id) t
WHERE CASE WHEN type = 'delegation.started' THEN t.context_id = coalesce(named.context_id, t.context_id) ELSE EXISTS (
    SELECT FROM unnest(message_ids) id, LATERAL (
        SELECT FROM eventstore.payloads_of(t.owner, t.context_id, named.task_id) x WHERE strpos(x.body, '"messageId":' || id) > 0 LIMIT 1
    ) arrived
) AND (t.owner, named.task_id) NOT IN (SELECT owner, task_id FROM eventstore.ancestors_of(p.owner, p.task_id)) END

-- name: came_meanwhile
-- Part of others: a request that got only a reply has no id to name. It is among those, `t`, that came while task `p` waited.
(
    SELECT agent, max(recorded_at) AS last_at, jsonb_object_agg((link -> 'messageId')::text, recorded_at ORDER BY sequence) AS answered_at
    FROM ({sent}) e WHERE type = 'delegation.started' AND link -> 'taskId' IS NULL AND link -> 'messageId' IS NOT NULL GROUP BY agent
) asked, LATERAL (
    SELECT r.* FROM eventstore.tasks its, eventstore.taskless_requests(its.created_at, asked.last_at) r
    WHERE its.task_id = p.task_id AND its.owner = p.owner AND r.agent <> asked.agent OFFSET 0
) t

-- name: only_replied
-- Part of `children`: those of them that have one of its messages. Each request is read once for all of those. An id
-- takes at most 1,532 characters as JSON.
SELECT t.owner, t.context_id, t.task_id, 0, found.id::json #>> '{}', NULL, NULL, false
FROM {came_meanwhile}, LATERAL (
    SELECT DISTINCT substring(left(rest, 1532) FROM '^"(?:[^"\\]|\\.)*"') AS id
    FROM eventstore.payloads_of(t.owner, t.context_id, t.task_id) x, string_to_table(x.body, '"messageId":') rest
) found
WHERE (asked.answered_at ->> found.id)::timestamptz >= t.created_at
  AND (t.owner, t.task_id) NOT IN (SELECT owner, task_id FROM eventstore.ancestors_of(p.owner, p.task_id))

-- name: unsure_children, of owners
-- The tasks whose payloads `children` looks into.
SELECT DISTINCT c.* FROM {parents}, LATERAL (
    SELECT t.owner, e.link ->> 'taskId' FROM ({sent}) e, eventstore.tasks_with_id(e.link ->> 'taskId') t WHERE type = 'delegation.requested'
    UNION ALL
    SELECT t.owner, t.task_id FROM {came_meanwhile}
) c
WHERE (SELECT eventstore.archived_size()) > 0

-- name: children, of owners
-- For each of these tasks, by its number: what may have worked for it, of any owner.
SELECT p.number, c.owner, (SELECT name FROM eventstore.names WHERE digest = c.owner), c.context_id, coalesce(c.task_id, ''), c.message,
       eventstore.has_content(c.owner, c.context_id, c.task_id, c.message),
       c.message_ids, c.people, c.is_confirmed
FROM {parents}, LATERAL (
    SELECT owner, context_id, task_id, CASE WHEN task_id IS NULL THEN sequence END AS message, max(sequence) AS sequence,
           array_agg(message_id) AS message_ids, array_agg(subject) || array_agg(actor) AS people,
           bool_or(is_confirmed) AS is_confirmed
    FROM ({naming_parent} UNION ALL {named_by_parent} UNION ALL {only_replied}) candidates
    WHERE (owner, task_id) IS DISTINCT FROM (p.owner, p.task_id) GROUP BY 1, 2, 3, 4
) c
ORDER BY p.number, c.context_id, c.sequence

-- name: who_took_part, of owners
-- For each of these tasks: how many it works for, and whether anything but its delegations has come to it.
SELECT t.number, (SELECT count(*) FROM eventstore.parents_of(t.owner, t.task_id)), (
    SELECT count(DISTINCT person) > count(DISTINCT person) FILTER (WHERE is_first)
        OR bool_or((is_first OR type = 'request.received') AND links -> 'delegatedFrom' IS NULL)
    FROM (
        SELECT *, sequence = min(sequence) OVER () AS is_first FROM (
            SELECT * FROM eventstore.events WHERE task_id = t.task_id AND owner = t.owner AND version IS NULL
            UNION ALL
            SELECT * FROM eventstore.events WHERE task_id = t.task_id AND owner = t.owner AND version IS NOT NULL
        ) its_events
    ) e, unnest(ARRAY[subject, CASE actor_kind WHEN 'client' THEN actor END]) person
)
FROM (SELECT * FROM {parents}) t ORDER BY t.number

-- name: delegations, of owners
-- For each of these tasks, by its number: what it sent to other agents, and the tasks that this began.
SELECT p.number, e.type, e.link FROM {parents}, LATERAL ({sent}) e
ORDER BY p.number, e.sequence

-- name: unshared_contexts, of owners $1
-- The numbers of those of these contexts that have no more than so many tasks, and no message without one.
SELECT c.number FROM unnest(%s::bytea[], %s::text[], %s::integer[]) WITH ORDINALITY c (owner, context_id, tasks, number)
WHERE (
    SELECT count(DISTINCT task_id) = c.tasks AND NOT bool_or(type = 'context.message')
    FROM eventstore.events WHERE context_id = c.context_id AND owner = c.owner
)

-- name: messages_from, of owner
-- A context's messages without a task, from the one before this one on.
SELECT sequence, subject, eventstore.is_question(ROW(e.*)), EXISTS (
    SELECT FROM eventstore.payloads WHERE (task_id, context_id, owner, sequence) = ('', e.context_id, e.owner, e.sequence) OFFSET 0
) AS has_content
FROM eventstore.events e
WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'context.message' AND sequence >= coalesce((
    SELECT max(sequence) FROM eventstore.events
    WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'context.message' AND sequence < %(first)s
), 1)
ORDER BY sequence
