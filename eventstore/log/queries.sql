-- name: append
-- One batch, in one transaction.
SELECT eventstore.append($1::jsonb, $2)

-- name: append_near
-- The same on the node that has an owner, by their digest.
SELECT eventstore.append_near($2, $1)

-- name: homes
-- The digest of each of these owners who has one, and the node that has their rows.
SELECT name, digest, groupid
FROM eventstore.owners_named(%s::text[]), get_shard_id_for_distribution_column('eventstore.events'::regclass, digest) shard
JOIN pg_dist_placement ON shardid = shard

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

-- name: seal
-- Give positions to the oldest committed events. The notification is part of the same commit, so
-- it is sent even if this process closes or dies before it has the answer.
SELECT runs, (
    SELECT count(pg_notify('eventstore', %(notification)s)) WHERE
    -- if distributed: a call makes the positions of the one before it readable
    runs IS NOT NULL AND eventstore.ledger_size_now() > eventstore.ledger_size()
    -- else
    runs > 0
    -- end if
)
FROM eventstore.seal(%(runs)s::integer, %(wait)s) runs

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

-- name: find_file, of owner $3
-- An owner's digest, and the id under which they have these bytes, if they do.
SELECT o.digest, (SELECT id FROM eventstore.files WHERE sha256 = %s AND owner = o.digest AND (%s OR segment IS NULL OR bytes IS NOT NULL))
FROM eventstore.owners o WHERE o.name = %s

-- name: put_file
-- The row of a file whose bytes go to a bucket.
SELECT eventstore.put_file(%s, %s, %s::bytea, %s::bytea, %s::text, NULL)

-- name: hold_piece
-- Keep a piece of a file until the transaction ends. A setting needs no table and no privilege.
SELECT set_config('eventstore.piece_' || %s::integer, encode(%b::bytea, 'hex'), true) IS NULL

-- name: put_pieces
-- Store the file that those pieces make.
SELECT eventstore.put_file(%s, %s, %s::bytea, %s::bytea, NULL, (
    SELECT string_agg(decode(current_setting('eventstore.piece_' || n), 'hex'), '')
    FROM generate_series(1, %s::integer) n
))

-- name: file, of owner $4
-- A file's bucket or folder, or a piece of its bytes and their number.
SELECT CASE WHEN bytes IS NULL THEN eventstore.file_place(bucket, segment) END, substring(bytes FROM %s::integer FOR %s::integer), octet_length(bytes)
FROM eventstore.files
WHERE id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)

-- name: is_file_used
-- Whether any payload still names it.
SELECT eventstore.is_file_used(%s, eventstore.owner_named(%s))

-- name: unused_files
-- Those of one owner, or of all, that nothing uses. An upgrade leaves some whose owner it has removed.
SELECT id FROM eventstore.files f
WHERE (owner = coalesce(%s::bytea, owner) OR created_at = '-infinity' AND NOT EXISTS (SELECT FROM eventstore.names WHERE digest = f.owner))
  AND eventstore.is_file_abandoned(id, owner, sha256, created_at)

-- name: drop_unused_files
-- Those of these that nothing uses.
SELECT * FROM eventstore.drop_unused_files(%s::bytea[])

-- name: forget_file
-- Once its object is gone from the bucket.
SELECT eventstore.forget_file(%s)

-- name: due_children
-- Those that a cascade is to cancel.
SELECT * FROM eventstore.due_children(%s::text[], %s::text[], %s::integer)

-- name: owner
-- An owner's digest.
SELECT digest FROM eventstore.owners WHERE name = %s

-- name: size
-- The number of sealed events.
SELECT eventstore.ledger_size()

-- name: leaves
-- The hashes of the events at a range of positions.
SELECT (SELECT hash FROM eventstore.events e
        WHERE (e.context_id, e.owner, e.sequence) = (l.context_id, l.owner, l.sequence))
FROM eventstore.ledger l WHERE position >= %s AND position < %s ORDER BY position

-- name: waiting
-- Part of the next.
SELECT NULL::bigint, context_id, owner, sequence
FROM eventstore.unsealed, generate_series(first_sequence, last_sequence) sequence
WHERE %(rest)s AND (%(context_id)s::text IS NULL
    OR context_id = %(context_id)s AND owner = %(owner)s::bytea AND sequence > %(start)s)

-- name: entries, of owner
-- Events with all that their checks need. Either a range of positions, up to about `bytes` of
-- payloads; or a page of one context. With `rest`, it is all that follows, the unsealed too.
-- if distributed: each shard must do its part alone, so a first pass finds where the page ends. The positions from `end` on are not on every node yet
WITH ranged AS NOT MATERIALIZED (
    SELECT CASE WHEN position < %(end)s::bigint THEN position END AS position, context_id, owner, sequence FROM eventstore.ledger
    WHERE (%(rest)s OR position < %(end)s) AND CASE WHEN %(context_id)s::text IS NULL
        THEN position >= %(start)s::bigint AND (%(rest)s OR position < %(start)s + %(count)s::bigint)
        ELSE context_id = %(context_id)s AND owner = %(owner)s::bytea AND sequence > %(start)s
             AND (%(rest)s OR sequence <= %(start)s + %(count)s) END
), wanted AS NOT MATERIALIZED (
    SELECT * FROM ranged WHERE %(rest)s OR position < coalesce((
        SELECT min(position) FROM (
            SELECT position, sum(payload_size) OVER (ORDER BY position) - payload_size AS bytes_before
            FROM ranged JOIN eventstore.events USING (context_id, owner, sequence) WHERE %(payloads)s AND NOT %(rest)s
        ) sizes WHERE bytes_before >= %(bytes)s
    ), %(end)s)
    UNION ALL {waiting}
)
-- else
WITH wanted AS (
    (SELECT position, context_id, owner, sequence FROM eventstore.ledger
     WHERE %(context_id)s::text IS NULL AND position >= %(start)s::bigint AND position < %(end)s::bigint
     ORDER BY position LIMIT %(count)s)
    UNION ALL
    (SELECT position, context_id, owner, sequence FROM eventstore.ledger
     WHERE context_id = %(context_id)s AND owner = %(owner)s::bytea AND position < %(end)s
       AND sequence > %(start)s
     ORDER BY sequence LIMIT %(count)s)
    UNION ALL {waiting}
)
-- end if
SELECT position, e.hash, before.hash, before.recorded_at,
       CASE WHEN sequence > 1 THEN coalesce((
           SELECT position FROM eventstore.ledger b
           WHERE (b.context_id, b.owner, b.sequence) = (e.context_id, e.owner, e.sequence - 1) LIMIT 1
       ), (
           SELECT last_position FROM eventstore.segment_contexts b
           WHERE (b.context_id, b.owner, b.last_sequence) = (e.context_id, e.owner, e.sequence - 1) LIMIT 1
       )) END,
       CASE WHEN %(payloads)s AND e.version > 1 THEN (
           SELECT b.state FROM eventstore.events b
           WHERE b.task_id = e.task_id AND b.owner = e.owner AND b.version = e.version - 1
             AND b.context_id || '' = e.context_id AND b.sequence < e.sequence
           LIMIT 1
       ) END,
       p.salt, p.body, p.version, p.files,
       format, owner, context_id, sequence, task_id, e.version, agent, type, state, status_at,
       payload_size, payload_digest, e.files::text, e.recorded_at, source_at, actor_kind, actor,
       database_role, subject, links::text, more::text
FROM (
    SELECT w.position, w.context_id, w.owner, w.sequence, found.*,
           -- if distributed: as above
           0
           -- else
           sum(payload_size) OVER (ORDER BY w.position, w.sequence ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
           -- end if
               AS bytes_before
    FROM wanted w LEFT JOIN LATERAL (
        SELECT hash, format, task_id, version, agent, type, state, status_at, payload_size,
               payload_digest, files, recorded_at, source_at, actor_kind, actor, database_role,
               subject, links, more
        FROM eventstore.events
        WHERE (context_id, owner, sequence) = (w.context_id, w.owner, w.sequence) LIMIT 1
    ) found ON true
) e
LEFT JOIN LATERAL (
    SELECT hash, recorded_at FROM eventstore.events b
    WHERE (b.context_id, b.owner, b.sequence) = (e.context_id, e.owner, e.sequence - 1) LIMIT 1
) before ON true
LEFT JOIN LATERAL (
    SELECT salt, body, version, files FROM eventstore.payloads p
    WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence)
    -- if distributed: Citus must see the join on the owner, which a constant false would hide
      AND (%(payloads)s OR e.sequence < 0)
    -- else
      AND %(payloads)s
    -- end if
    LIMIT 1
) p ON true
WHERE NOT %(payloads)s OR %(rest)s OR coalesce(bytes_before, 0) < %(bytes)s
ORDER BY position, sequence

-- name: context_head, of owner $2
-- The last of a context's events among the first `size`.
SELECT position, sequence FROM eventstore.ledger
WHERE context_id = %s AND owner = %s AND position < %s
ORDER BY sequence DESC LIMIT 1

-- name: position, of owner $2
-- Where an event is in the ledger.
SELECT position FROM eventstore.ledger
WHERE context_id = %s AND owner = %s AND sequence = %s

-- name: feed_owners
-- The digest of the owner who has this name, and of one who had it until it was erased.
SELECT digest FROM eventstore.names
WHERE scope = '' AND (name = %(owner)s OR digest = %(known_as)s::bytea AND salt IS NULL)

-- name: fed_event
-- Part of the next: the event at the position `l`, unless the filters leave it out.
LEFT JOIN LATERAL (
    SELECT * FROM eventstore.events
    WHERE (context_id, owner, sequence) = (l.context_id, l.owner, l.sequence)
      AND (%(owner)s::text IS NULL OR l.owner IN ({feed_owners}))
      AND (%(types)s::text[] IS NULL OR type = ANY (%(types)s))
    LIMIT 1
) found ON true

-- name: feed_page
-- Part of the next: the positions up to `bytes` of payloads, or up to one event.
(
    SELECT l.position, coalesce(sum(payload_size) OVER so_far, 0) AS bytes_through, count(payload_size) OVER so_far AS events_through
    -- if distributed: this is only a first pass, to find where the page ends
    FROM (SELECT * FROM eventstore.ledger WHERE position >= %(start)s AND position < %(end)s) l
    -- else
    , found.* FROM (SELECT * FROM eventstore.ledger WHERE position >= %(start)s ORDER BY position LIMIT %(count)s) l
    -- end if
    {fed_event} WINDOW so_far AS (ORDER BY l.position)
) e WHERE bytes_through <= %(bytes)s OR events_through <= 1

-- name: feed
-- The events at the next positions. Those that the filters leave out come as their position alone. A payload
-- that fails its digest comes empty.
SELECT position, context_id, sequence, task_id, version, agent, type, format, state, status_at,
       recorded_at, source_at, actor_kind, database_role, links::text, more::text, payload_size,
       encode(hash, 'hex') AS hash, e.owner AS owner_digest, (SELECT eventstore.archived_size()) AS archived_size,
       (SELECT name FROM eventstore.names WHERE digest = e.owner) AS owner,
       (SELECT name FROM eventstore.names WHERE digest = e.actor) AS actor,
       (SELECT name FROM eventstore.names WHERE digest = e.subject) AS subject,
       (SELECT CASE WHEN eventstore.digest('payload', salt, eventstore.bytes(body)) = e.payload_digest
                    THEN body ELSE '' END
        FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence)
            = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence)) AS body
-- if distributed: each shard must do its part alone. The positions from `end` on are not on every node yet
FROM (
    SELECT l.position, found.* FROM eventstore.ledger l {fed_event}
    WHERE l.position BETWEEN %(start)s AND (SELECT max(position) FROM {feed_page})
) e
-- else
FROM {feed_page}
-- end if
ORDER BY position
