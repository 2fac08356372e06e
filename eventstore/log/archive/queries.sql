-- name: segment
-- Part of others: the fields of a `Segment`.
s.name, s.location, s.first_position, s.end_position, s.payload_bytes

-- name: is_filed
-- Part of others.
s.stage <> 'abandoned' AND s.stage <> 'writing'

-- name: size
-- The number of positions that are in the archive.
SELECT eventstore.archived_size()

-- name: is_used
-- Each is asked, since a superuser may have emptied the others.
SELECT EXISTS (SELECT FROM eventstore.segments) OR EXISTS (SELECT FROM eventstore.moves)
    OR EXISTS (SELECT FROM eventstore.acts WHERE context_id = '[administration]/archive')

-- name: segment_at
-- The one that has a position.
SELECT {segment} FROM eventstore.segments s WHERE {is_filed} AND first_position <= %s ORDER BY first_position DESC LIMIT 1

-- name: places, of owner
-- Where a context's next events are, in order. Each place has the hash of the last that is wanted there, if Postgres has it.
SELECT c.first_row, c.first_sequence, c.last_sequence, CASE WHEN c.last_sequence <= %(through)s THEN c.last_hash ELSE (
    SELECT hash FROM eventstore.events WHERE (context_id, owner, sequence) = (c.context_id, c.owner, %(through)s)
) END, {segment}
FROM (
    SELECT * FROM eventstore.segment_contexts
    WHERE context_id = %(context_id)s AND owner = %(owner)s AND last_sequence > %(after)s ORDER BY last_sequence LIMIT 50
) c JOIN eventstore.segments s ON s.first_position = c.segment AND {is_filed}
ORDER BY c.last_sequence

-- name: rows, of owners $1
-- Where each of these events is, by its index.
SELECT e.n - 1, c.first_row + e.sequence - c.first_sequence, {segment}
FROM unnest(%s::bytea[], %s::text[], %s::bigint[]) WITH ORDINALITY e (owner, context_id, sequence, n), LATERAL (
    SELECT * FROM eventstore.segment_contexts
    WHERE context_id = e.context_id AND owner = e.owner AND last_sequence >= e.sequence ORDER BY last_sequence LIMIT 1
) c JOIN eventstore.segments s ON s.first_position = c.segment AND {is_filed}

-- name: extent, of owner
-- The last of a context's events that is in the archive, and how many come before the last segment that has
-- any at a position below this one.
SELECT eventstore.archived_through(%(owner)s, %(context_id)s), (
    SELECT first_sequence - 1 FROM eventstore.segment_contexts
    WHERE context_id = %(context_id)s AND owner = %(owner)s AND first_position < least(%(below)s, eventstore.archived_size())
    ORDER BY last_sequence DESC LIMIT 1
)

-- name: moved, of owners
-- Those of these tasks that have moved, by their numbers. An owner is given by its digest or by its name.
-- Given a time, only those that had begun to be written by then, and were still being.
SELECT t.n - 1, m.* FROM unnest(%(digests)s::bytea[], %(names)s::text[], %(task_ids)s::text[]) WITH ORDINALITY t (owner, name, task_id, n),
LATERAL (
    SELECT owner, context_id, task_id, min(first_sequence) AS first, max(last_sequence) AS last, (
        SELECT coalesce(sum(bytes), 0)::bigint FROM eventstore.unredacted_moves u WHERE u.task_id = m.task_id AND u.owner = m.owner
    ) AS bytes
    FROM eventstore.moves m
    WHERE task_id = t.task_id AND owner = coalesce(t.owner, (SELECT digest FROM eventstore.owners WHERE name = t.name))
    GROUP BY 1, 2, 3
) m
WHERE %(at)s::timestamptz IS NULL OR (
    SELECT %(at)s BETWEEN min(recorded_at) AND max(recorded_at) FROM eventstore.events
    WHERE context_id = m.context_id AND owner = m.owner AND sequence IN (m.first, m.last)
)
ORDER BY t.n

-- name: redactions, of owners $1
-- What the redactions of these contexts cover.
SELECT c.owner, c.context_id, r.sequence, r.task_id, r.links
FROM unnest(%s::bytea[], %s::text[]) c (owner, context_id), LATERAL (
    SELECT sequence, task_id, links::text FROM eventstore.events
    WHERE owner = c.owner AND context_id = c.context_id AND type = 'redaction' OFFSET 0
) r

-- name: names
-- The names behind these digests.
SELECT digest, name FROM eventstore.names WHERE digest = ANY (%s::bytea[])

-- name: lending
-- Around another query, whose tables then have these rows too. A row that Postgres has kept counts once.
WITH archived_events AS MATERIALIZED (
    SELECT * FROM json_populate_recordset(NULL::eventstore.events, %(archived)s::json) a
    WHERE NOT EXISTS (SELECT FROM eventstore.events WHERE (context_id, owner, sequence) = (a.context_id, a.owner, a.sequence) OFFSET 0)
), archived_payloads AS MATERIALIZED (
    SELECT * FROM json_populate_recordset(NULL::eventstore.payloads, %(archived)s::json) a
    WHERE body IS NOT NULL AND NOT EXISTS (
        SELECT FROM eventstore.payloads
        WHERE (task_id, context_id, owner, sequence) = (a.task_id, a.context_id, a.owner, a.sequence) OFFSET 0
    )
), events AS NOT MATERIALIZED (
    SELECT * FROM eventstore.events UNION ALL SELECT * FROM archived_events
), payloads AS NOT MATERIALIZED (
    SELECT * FROM eventstore.payloads UNION ALL SELECT * FROM archived_payloads
)
SELECT * FROM
