-- name: tasks_in_scope
-- An owner's tasks: some, a context's or a subject's. Of a whole owner, only those that may have delegated.
SELECT task_id, %(subject)s::bytea IS NOT NULL AND (
    SELECT eventstore.is_anothers(e, %(subject)s) FROM eventstore.events e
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
    SELECT FROM eventstore.events WHERE links IS NOT NULL AND eventstore.linked_id(links) COLLATE "C" = named.task_id OFFSET 0
) OR EXISTS (
    SELECT FROM eventstore.events WHERE task_id = named.task_id AND owner = %(owner)s AND version IS NULL
      AND type IN ('delegation.requested', 'delegation.started', 'delegation.ended') OFFSET 0
)

-- name: naming_parent
-- Part of `children`: the tasks, and the messages without one, whose links name task `p`. A link that a task
-- only carries in a later message, as one that it quotes, needs the parent's word too.
SELECT e.owner, e.context_id, e.task_id, e.sequence, e.link ->> 'messageId' AS message_id, e.subject, e.actor, named.is_confirmed AND (
    e.version IS NULL OR e.version = 1 OR eventstore.names_child(p.owner, e.task_id, e.link)
    OR (SELECT delegated_from FROM eventstore.tasks WHERE task_id = e.task_id AND owner = e.owner) = p.task_id
) IS TRUE AS is_confirmed
FROM (
    SELECT *, links -> 'delegatedFrom' AS link FROM eventstore.events
    WHERE links IS NOT NULL AND eventstore.linked_id(links) COLLATE "C" = p.task_id OFFSET 0
) e, eventstore.parents_by(e.owner, e.task_id, e.link) named
WHERE named.owner = p.owner AND e.type <> 'write.unchanged'

-- name: named_by_parent
-- Part of `children`: the tasks that task `p` began, and those that have a message of its. It may write to the
-- tasks that it works for. A request that got only a reply has no id to name, and came while `p` waited.
-- `sent` has a row for each task, however many messages went to it, with the time of each by its id as JSON.
SELECT t.owner, t.context_id, t.task_id, 0, found.message_id, NULL, NULL, false
FROM (
    SELECT type = 'delegation.started' AS is_started, agent, link ->> 'taskId' AS task_id,
           CASE WHEN link -> 'taskId' IS NOT NULL THEN link ->> 'contextId' END AS context_id,
           jsonb_object_agg((link -> 'messageId')::text, recorded_at ORDER BY sequence) FILTER (WHERE link -> 'messageId' IS NOT NULL) AS messages,
           max(recorded_at) AS last_at
    FROM (
        SELECT *, links -> 'delegatedTo' AS link FROM eventstore.events
        WHERE task_id = p.task_id AND owner = p.owner AND version IS NULL AND type IN ('delegation.requested', 'delegation.started')
        OFFSET 0
    ) e
    GROUP BY 1, 2, 3, 4
) sent, LATERAL (
    SELECT owner, context_id, sent.task_id, NULL::timestamptz AS created_at FROM eventstore.tasks_with_id(sent.task_id)
    UNION ALL
    SELECT owner, context_id, task_id, created_at FROM eventstore.tasks
    WHERE sent.is_started AND sent.task_id IS NULL AND sent.messages IS NOT NULL
      AND first_sequence > 0 AND state IS NULL AND agent <> sent.agent AND created_at BETWEEN (
          SELECT created_at FROM eventstore.tasks WHERE task_id = p.task_id AND owner = p.owner
      ) AND sent.last_at
    OFFSET 0
) t, LATERAL (
    SELECT NULL AS message_id WHERE sent.is_started AND sent.task_id IS NOT NULL AND t.context_id = coalesce(sent.context_id, t.context_id)
    UNION ALL
    SELECT DISTINCT id[1]::json #>> '{}' FROM (
        SELECT body FROM eventstore.payloads
        WHERE task_id = t.task_id AND context_id = t.context_id AND owner = t.owner AND strpos(body, '"messageId":') > 0 OFFSET 0
    ) x, regexp_matches(x.body, '"messageId":("(?:[^"\\]|\\.)*")', 'g') id
    WHERE NOT (sent.is_started AND sent.task_id IS NOT NULL)
      AND (sent.messages ->> id[1])::timestamptz >= coalesce(t.created_at, '-infinity')
      AND (t.owner, t.task_id) NOT IN (SELECT owner, task_id FROM eventstore.ancestors_of(p.owner, p.task_id))
) found

-- name: children
-- For each of these tasks, by its number: what may have worked for it, of any owner.
SELECT p.number, c.owner, (SELECT name FROM eventstore.names WHERE digest = c.owner), c.context_id, coalesce(c.task_id, ''), c.message,
       EXISTS (
           SELECT FROM eventstore.payloads x, LATERAL (
               SELECT FROM eventstore.events e WHERE (e.context_id, e.owner, e.sequence) = (x.context_id, x.owner, x.sequence)
                 AND eventstore.may_have_content(e.type, e.payload_size, e.more) LIMIT 1
           ) e
           WHERE x.task_id = coalesce(c.task_id, '') AND x.context_id = c.context_id AND x.owner = c.owner
             AND x.sequence BETWEEN coalesce(c.message, 1) AND coalesce(c.message, 9223372036854775807)
           OFFSET 0
       ),
       c.message_ids, c.people, c.is_confirmed
FROM unnest(%s::bytea[], %s::text[]) WITH ORDINALITY p (owner, task_id, number), LATERAL (
    SELECT owner, context_id, task_id, CASE WHEN task_id IS NULL THEN sequence END AS message, max(sequence) AS sequence,
           array_agg(message_id) AS message_ids, array_agg(subject) || array_agg(actor) AS people,
           bool_or(is_confirmed) AS is_confirmed
    FROM ({naming_parent} UNION ALL {named_by_parent}) candidates
    WHERE (owner, task_id) IS DISTINCT FROM (p.owner, p.task_id) GROUP BY 1, 2, 3, 4
) c
ORDER BY p.number, c.context_id, c.sequence

-- name: who_took_part
-- For each of these tasks: how many it works for, and whether anything but its delegations has come to it.
SELECT (SELECT count(*) FROM eventstore.parents_of(t.owner, t.task_id)), (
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
FROM unnest(%s::bytea[], %s::text[]) WITH ORDINALITY t (owner, task_id, number) ORDER BY t.number

-- name: delegations
-- For each of these tasks, by its number: what it sent to other agents, and the tasks that this began.
SELECT p.number, e.type, e.link FROM unnest(%s::bytea[], %s::text[]) WITH ORDINALITY p (owner, task_id, number), LATERAL (
    SELECT type, links -> 'delegatedTo' AS link, sequence FROM eventstore.events
    WHERE task_id = p.task_id AND owner = p.owner AND version IS NULL
      AND type IN ('delegation.requested', 'delegation.started', 'delegation.ended') OFFSET 0
) e
ORDER BY p.number, e.sequence

-- name: unshared_contexts
-- The numbers of those of these contexts that have no more than so many tasks, and no message without one.
SELECT c.number FROM unnest(%s::bytea[], %s::text[], %s::integer[]) WITH ORDINALITY c (owner, context_id, tasks, number)
WHERE (
    SELECT count(DISTINCT task_id) = c.tasks AND NOT bool_or(type = 'context.message')
    FROM eventstore.events WHERE context_id = c.context_id AND owner = c.owner
)

-- name: roles
-- A context's messages without a task, from the one before this one on.
SELECT sequence, subject, eventstore.is_question(e), eventstore.role_of(e) IS NOT NULL AS has_content
FROM eventstore.events e
WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'context.message' AND sequence >= coalesce((
    SELECT max(sequence) FROM eventstore.events
    WHERE context_id = %(context_id)s AND owner = %(owner)s AND type = 'context.message' AND sequence < %(first)s
), 1)
ORDER BY sequence
