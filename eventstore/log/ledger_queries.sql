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
