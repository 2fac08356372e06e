-- name: append
-- One batch, in one transaction.
SELECT eventstore.append($1::jsonb, $2)

-- name: append_near
-- The same on the node that has an owner, by their digest.
SELECT eventstore.append_near($2, $1)

-- name: append_all
-- All of a batch, or none of it.
SELECT eventstore.append_all($1::jsonb, $2)

-- name: read_tasks, of owner $1
-- Heads and payloads of tasks, now or earlier.
SELECT * FROM eventstore.read_tasks(%s, %s::text[], %s::integer, %s::integer, %s::timestamptz)

-- name: read_after, of owner
-- A task with its payloads above a version. Before it, the hashes of that version and, if the task
-- is long, of its head.
SELECT CASE WHEN %(after)s::integer > 0 THEN eventstore.version_hash(%(owner)s, t.task_id, %(after)s::integer) END,
       CASE WHEN t.version >= %(long)s::integer THEN eventstore.version_hash(%(owner)s, t.task_id, t.version) END,
       t.*
FROM eventstore.read_tasks(%(owner)s, ARRAY[%(task_id)s::text], %(after)s::integer, %(version)s::integer, NULL) t

-- name: read_task_pages, of owner $1
-- The next payloads of some tasks.
SELECT * FROM eventstore.read_task_pages(%s, %s::text[], %s::integer[], %s, %s::bigint)

-- name: changes, of owner $1
-- A page of a task's next versions.
SELECT * FROM eventstore.read_versions(%s, %s, %s, %s::integer, %s::integer, %s::integer)

-- name: last_request, of owner
-- The last request that named a task, and whether the agent owes it an answer.
SELECT e.context_id, coalesce(nullif(e.agent, ''), eventstore.agent_of(e.owner, e.task_id)), e.more ->> 'request',
       (SELECT body FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)),
       eventstore.requested_at(e.owner, e.task_id) IS NOT NULL
FROM eventstore.events e
WHERE e.task_id = %(task_id)s AND e.version IS NULL AND e.type = 'request.received'
  AND e.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
ORDER BY e.sequence DESC LIMIT 1

-- name: is_same_agent, of owner $3
-- Whether a writer of one name may go on with a task that is stored under another.
SELECT eventstore.is_same_agent(jsonb_populate_record(NULL::eventstore.draft, %s::jsonb), digest, %s)
FROM eventstore.owners WHERE name = %s

-- name: heads, of owners $1
-- Where each of these tasks stands, for those that wait on them. One that is not there has no version.
SELECT wanted.n, head.version, eventstore.is_terminal(head.state) OR head.hidden
FROM unnest(%s::text[], %s::text[]) WITH ORDINALITY wanted (owner, task_id, n)
LEFT JOIN eventstore.read_tasks(wanted.owner, ARRAY[wanted.task_id], NULL, NULL, NULL) head ON true
WHERE wanted.task_id <> ''
-- if distributed: each shard answers for its own
  AND coalesce(eventstore.owner_named(wanted.owner), '') IN (TABLE owners_here)
-- end if

-- name: notify
-- Sent after the commit: inside it, NOTIFY would make every commit take one global lock.
SELECT pg_notify('eventstore', %s)

-- name: listen
-- For the notifications of other processes.
LISTEN eventstore

-- name: tasks_of_subject, of owner
-- Those in a context that began on a subject's behalf.
SELECT task_id FROM eventstore.tasks t
WHERE context_id = %(context_id)s AND first_sequence > 0
  AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND (SELECT name FROM eventstore.names WHERE digest = t.subject) = %(subject)s

-- name: events, of owner
-- A page of a context's events, or of one task's among them, with names and payloads. An event that
-- is larger than a page has one to itself. A payload that fails its digest comes empty.
SELECT %(owner)s::text AS owner, e.context_id, e.sequence, e.task_id, e.version, e.agent, e.type,
       e.format, e.state, e.status_at, e.recorded_at, e.source_at, e.actor_kind,
       (SELECT name FROM eventstore.names WHERE digest = e.actor) AS actor, e.database_role,
       (SELECT name FROM eventstore.names WHERE digest = e.subject) AS subject,
       e.links::text, e.more::text, encode(e.hash, 'hex') AS hash, e.payload_size,
       (SELECT CASE WHEN eventstore.digest('payload', salt, eventstore.bytes(body)) = e.payload_digest
                    THEN body ELSE '' END
        FROM eventstore.payloads p
        WHERE p.task_id = coalesce(e.task_id, '') AND p.context_id = e.context_id
          AND p.owner = e.owner AND p.sequence = e.sequence AND e.payload_size <= %(largest)s) AS body,
       e.found, e.owner AS owner_digest, (
           SELECT max(last_sequence) FROM eventstore.moves
           WHERE owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) AND CASE WHEN %(task_id)s::text IS NULL
               THEN context_id = %(context_id)s AND first_sequence > 0 ELSE task_id = %(task_id)s END
       ) AS moved_through
FROM (
    SELECT next.*, sum(payload_size) OVER (ORDER BY sequence) AS bytes_through, count(*) OVER () AS found
    FROM (
        SELECT * FROM eventstore.events
        WHERE context_id = %(context_id)s AND sequence > %(after)s
          AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
          AND (%(task_id)s::text IS NULL OR task_id = %(task_id)s)
          AND (%(steps_of)s::text IS NULL OR version IS NULL AND type <> 'write.refused'
               AND more ->> 'request' = %(steps_of)s AND more -> 'key' IS NOT NULL)
          AND (%(subject)s::text IS NULL OR task_id IN ({tasks_of_subject})
               OR task_id IS NULL AND (SELECT name FROM eventstore.names WHERE digest = subject) = %(subject)s)
          AND CASE %(only)s::text
              WHEN 'notes' THEN type = 'note'
              WHEN 'outline' THEN coalesce(version, 1) = 1 OR links IS NOT NULL OR eventstore.is_terminal(state)
              ELSE true END
        ORDER BY sequence LIMIT %(count)s
    ) next
) e
WHERE e.bytes_through <= greatest(%(bytes)s, e.payload_size)
ORDER BY e.sequence

-- name: latest_event, of owner $2
-- Where a task's current version stands in its context.
SELECT context_id, sequence FROM eventstore.events
WHERE task_id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND version IS NOT NULL
ORDER BY version DESC LIMIT 1

-- name: ending, of owner
-- The event with which a task ended or was hidden, whichever came first.
SELECT least(
    (SELECT CASE WHEN eventstore.is_terminal(state) THEN sequence END FROM eventstore.events
     WHERE task_id = %(task_id)s AND owner = o.digest AND version IS NOT NULL ORDER BY version DESC LIMIT 1),
    (SELECT sequence FROM eventstore.events
     WHERE task_id = %(task_id)s AND owner = o.digest AND version IS NULL AND type = 'task.hidden' LIMIT 1)
) FROM eventstore.owners o WHERE o.name = %(owner)s

-- name: locate_tasks, of owner
-- The context of each of these tasks, where in it the task begins, and on whose behalf.
SELECT wanted.task_id, first.context_id, first.sequence, (SELECT name FROM eventstore.names WHERE digest = first.subject)
FROM eventstore.owners n, unnest(%(task_ids)s::text[]) wanted (task_id), LATERAL (
    SELECT context_id, sequence, subject FROM eventstore.events
    WHERE task_id = wanted.task_id AND owner = n.digest
      AND (version = 1 OR version IS NULL AND type = 'request.received')
    ORDER BY sequence + 0 LIMIT 1
) first
WHERE n.name = %(owner)s

-- name: used_idempotency_keys, of owner $2
-- Which of these idempotency keys an owner has used.
SELECT idempotency_key FROM eventstore.payloads
WHERE idempotency_key = ANY (%s::bytea[]) AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)

-- name: owners_of
-- Who has a task or a context with this id.
SELECT name FROM eventstore.names WHERE digest IN (
    SELECT owner FROM eventstore.events WHERE task_id = %(task_id)s AND version = 1
    UNION ALL
    SELECT owner FROM eventstore.events WHERE task_id = %(task_id)s AND version IS NULL
    UNION ALL
    SELECT owner FROM eventstore.events WHERE context_id = %(context_id)s AND sequence = 1
) AND name = coalesce(%(only)s::text, name)
ORDER BY name LIMIT 20

-- name: payloads_of, of owners $1
-- The stored payloads of each of these tasks, or of a context's events without a task, in order.
SELECT n, p.sequence, p.version, p.body
FROM unnest(%s::bytea[], %s::text[], %s::text[], %s::bigint[], %s::bigint[])
     WITH ORDINALITY t (owner, context_id, task_id, first, last, n),
LATERAL (
    SELECT sequence, version, body FROM eventstore.payloads
    WHERE task_id = t.task_id AND context_id = t.context_id AND owner = t.owner
      AND sequence BETWEEN t.first AND t.last
    ORDER BY sequence
) p
ORDER BY n, p.sequence

-- name: payload_sizes, of owners $1
-- How many bytes `payloads_of` and the archive have for each.
SELECT n, (
    SELECT coalesce(sum(octet_length(body)), 0) FROM eventstore.payloads
    WHERE task_id = t.task_id AND context_id = t.context_id AND owner = t.owner
      AND sequence BETWEEN t.first AND t.last
) + (SELECT coalesce(sum(bytes), 0)::bigint FROM eventstore.moves WHERE task_id = t.task_id AND owner = t.owner)
FROM unnest(%s::bytea[], %s::text[], %s::text[], %s::bigint[], %s::bigint[])
     WITH ORDINALITY t (owner, context_id, task_id, first, last, n)
-- if distributed: each shard answers for its own
WHERE t.owner IN (TABLE owners_here)
-- end if
ORDER BY n

-- name: due_children
-- Those that a cascade is to cancel.
SELECT * FROM eventstore.due_children(%s::text[], %s::text[], %s::integer)

-- name: owner
-- An owner's digest.
SELECT digest FROM eventstore.owners WHERE name = %s
