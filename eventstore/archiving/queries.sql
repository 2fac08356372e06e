-- name: take_turn
-- On a connection of its own, which holds it until it closes. A pooler keeps a transaction together.
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL lock_timeout = '10min';
SET LOCAL idle_in_transaction_session_timeout = 0;
SELECT pg_advisory_xact_lock(hashtextextended('eventstore archive turn', 0))

-- name: has_turn
-- It fails if the connection, and with it the turn, was lost.
SELECT 1

-- name: now
-- By the database's clock, which is the one that dated the events.
SELECT now()

-- name: tiles
-- The next whole tiles: whether all of each is old, the size of its payloads, and how many tasks end in it.
SELECT bool_and(e.recorded_at < %(before)s), coalesce(sum(e.payload_size), 0), count(*) FILTER (WHERE eventstore.is_terminal(e.state))
FROM eventstore.ledger l LEFT JOIN LATERAL (
    SELECT recorded_at, payload_size, state FROM eventstore.events
    WHERE (context_id, owner, sequence) = (l.context_id, l.owner, l.sequence) LIMIT 1
) e ON true
WHERE position >= %(start)s AND position < least(%(end)s, eventstore.ledger_size() / 256 * 256)
GROUP BY position / 256 ORDER BY position / 256

-- name: segments
-- All that are on the ledger, in order.
SELECT {segment} FROM eventstore.segments s WHERE {is_filed} ORDER BY first_position

-- name: unmoved
-- The first whose rows have yet to leave.
SELECT {segment} FROM eventstore.segments s WHERE stage = 'filed' ORDER BY first_position LIMIT 1

-- name: locations
-- The places that segments are in.
SELECT DISTINCT location FROM eventstore.segments

-- name: names_at
-- Of the segments in one place, each with whether its files must be there.
SELECT name, {is_filed} FROM eventstore.segments s WHERE location = %s

-- name: unknown_files
-- Those of these large files that have not left for the archive.
WITH listed AS MATERIALIZED (
    SELECT name, CASE WHEN name ~ '^[0-9a-f]{32,32}$' THEN decode(name, 'hex') END AS id FROM unnest(%s::text[]) name
)
SELECT name FROM listed EXCEPT SELECT name FROM listed JOIN eventstore.files USING (id) WHERE segment IS NOT NULL

-- name: begin_segment
-- Before its files are written.
SELECT eventstore.begin_segment(%s, %s, %s::bigint, %s::bigint, %s::bigint)

-- name: abandon_segments
-- Those whose files are to be deleted.
SELECT {segment} FROM eventstore.abandon_segments() s

-- name: forget_segments
-- Once they are.
SELECT eventstore.forget_segments(%s::text[])

-- name: file_segment
-- Put hashes on the ledger.
SELECT eventstore.file_segment(%s::jsonb)

-- name: in_segment
-- Part of others.
c.last_position >= %(first_position)s AND c.last_position < %(end_position)s

-- name: spans
-- A segment's contexts in the order of its rows, each with the end of its part in the segment before.
SELECT c.owner, c.context_id, c.segment, c.first_row, c.first_sequence, c.last_sequence, c.first_position, c.last_position,
       c.last_recorded_at, c.last_hash, CASE WHEN c.first_sequence = 1 THEN (SELECT id FROM eventstore.log) ELSE b.last_hash END,
       b.last_recorded_at
FROM eventstore.segment_contexts c LEFT JOIN LATERAL (
    SELECT last_hash, last_recorded_at FROM eventstore.segment_contexts
    WHERE (context_id, owner, last_sequence) = (c.context_id, c.owner, c.first_sequence - 1) AND segment < c.segment LIMIT 1
) b ON true
WHERE {in_segment} ORDER BY c.first_row

-- name: tile_hashes
-- Those of a segment that has yet to move.
SELECT hash FROM eventstore.tree
WHERE level = 8 AND index >= %(first_position)s::bigint / 256 AND index < %(end_position)s::bigint / 256 ORDER BY index

-- name: envelope
-- Part of others: the fields of an `Envelope`.
e.format, e.owner, e.context_id, e.sequence, e.task_id, e.version, e.agent, e.type, e.state, e.status_at,
e.payload_size, e.payload_digest, e.files::text, e.recorded_at, e.source_at, e.actor_kind, e.actor,
e.database_role, e.subject, e.links::text, e.more::text

-- name: numbered
-- Part of the next: the events of a range of a segment's rows.
(
    SELECT e.*, c.first_row + e.sequence - c.first_sequence AS row FROM eventstore.segment_contexts c, LATERAL (
        SELECT * FROM eventstore.events WHERE context_id = c.context_id AND owner = c.owner
          AND sequence BETWEEN c.first_sequence + greatest(%(start)s - c.first_row, 0)
                           AND least(c.last_sequence, c.first_sequence + %(stop)s - 1 - c.first_row)
        OFFSET 0
    ) e
    WHERE {in_segment} AND c.first_row < %(stop)s AND c.first_row + c.last_sequence - c.first_sequence >= %(start)s
)

-- name: within_bytes
-- Part of the next: those of them up to about `bytes` of payloads.
(
    SELECT * FROM (SELECT *, sum(payload_size) OVER (ORDER BY row) - payload_size AS bytes_before FROM {numbered} n) counted
    WHERE bytes_before < %(bytes)s
)

-- name: rows
-- What Postgres has of those.
SELECT e.row, (SELECT position FROM eventstore.ledger WHERE (context_id, owner, sequence) = (e.context_id, e.owner, e.sequence) LIMIT 1),
       e.hash, p.salt, p.body, CASE WHEN p.fingerprint IS NOT NULL THEN p.idempotency_key END,
       p.version IS NOT DISTINCT FROM e.version AND CASE WHEN e.files IS NULL THEN p.files IS NULL
           ELSE p.files = ARRAY(SELECT decode(id, 'hex') FROM json_array_elements_text(e.files) id) END,
       {envelope}
-- if distributed: each shard must do its part alone, so a first pass finds where the page ends
FROM (SELECT * FROM {numbered} n WHERE row <= (SELECT max(row) FROM {within_bytes} page))
-- else
FROM {within_bytes}
-- end if
e LEFT JOIN LATERAL (
    SELECT salt, body, idempotency_key, fingerprint, version, files FROM eventstore.payloads
    WHERE (task_id, context_id, owner, sequence) = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence) LIMIT 1
) p ON true
ORDER BY e.row

-- name: movable
-- The tasks of a segment that are over, and were by its end. Each has the sequence numbers of the events
-- that are to leave; that of the status whose message its cancel has inherited; and those of the
-- context's events without a task among its own.
SELECT c.owner, c.context_id, t.task_id, span.after, t.through,
       CASE WHEN head.state = 'TASK_STATE_CANCELED' THEN (
           SELECT before.sequence FROM eventstore.payloads p, LATERAL eventstore.said_before(c.owner, t.task_id, head.version) before
           WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (t.task_id, c.context_id, c.owner, head.sequence)
             AND before.message = eventstore.status_message(eventstore.payload_json(p.body, p.salt, head.payload_digest))
       ) END,
       ARRAY(
           SELECT sequence FROM eventstore.payloads
           WHERE (task_id, context_id, owner) = ('', c.context_id, c.owner) AND sequence BETWEEN span.after AND t.through ORDER BY sequence
       )
FROM eventstore.segment_contexts c, LATERAL (
    SELECT task_id, max(sequence) AS through FROM eventstore.events
    WHERE context_id = c.context_id AND owner = c.owner AND sequence BETWEEN c.first_sequence AND c.last_sequence AND task_id || '' <> ''
    GROUP BY task_id
) t LEFT JOIN LATERAL (
    SELECT sequence, version, state, payload_digest FROM eventstore.events
    WHERE task_id = t.task_id AND owner = c.owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1
) head ON true, LATERAL (
    SELECT coalesce(moved.through, first - 1) AS after
    FROM (SELECT max(last_sequence) AS through FROM eventstore.moves WHERE task_id = t.task_id AND owner = c.owner) moved,
         LATERAL eventstore.first_event(c.owner, t.task_id) first
    OFFSET 0
) span
WHERE {in_segment} AND span.after < t.through AND coalesce(head.sequence, 0) <= t.through AND CASE
    WHEN eventstore.is_terminal(head.state) THEN true
    WHEN eventstore.is_over(c.owner, t.task_id) THEN NOT EXISTS (
        SELECT FROM eventstore.events WHERE task_id = t.task_id AND owner = c.owner AND version IS NULL AND sequence + 0 > t.through
          AND (eventstore.closes_request(type) OR type = 'task.hidden')
    )
END
ORDER BY c.first_row, span.after

-- name: envelopes, of owners $1
-- The next envelopes of some tasks in each of these contexts.
SELECT c.n, {envelope}
FROM unnest(%s::bytea[], %s::text[], %s::bigint[], %s::bigint[], %s::jsonb[]) WITH ORDINALITY c (owner, context_id, after, through, tasks, n),
LATERAL (
    SELECT * FROM eventstore.events
    WHERE context_id = c.context_id AND owner = c.owner AND sequence > c.after AND sequence <= c.through AND c.tasks ? task_id
    ORDER BY sequence LIMIT %s
) e
ORDER BY c.n, e.sequence LIMIT %s

-- name: move_events
-- Delete what has left.
SELECT eventstore.move_events(%s::json)

-- name: end_moves
-- After the last of a segment.
SELECT eventstore.end_moves(%s)

-- name: moves_in_segment
-- Part of the next two: the moves `m` that end in a segment.
eventstore.segment_contexts c, LATERAL (
    SELECT * FROM eventstore.moves
    WHERE context_id = c.context_id AND owner = c.owner AND first_sequence > 0 AND last_sequence BETWEEN c.first_sequence AND c.last_sequence
    OFFSET 0
) m

-- name: movable_files
-- The large files of those that are in Postgres, and that no live task uses.
SELECT DISTINCT f.id, f.owner, encode(f.sha256, 'hex'), (SELECT name FROM eventstore.names WHERE digest = f.owner),
       eventstore.file_place(NULL, coalesce(f.segment, %(first_position)s))
FROM {moves_in_segment}, LATERAL (
    SELECT unnest(files) FROM eventstore.payloads
    WHERE (task_id, context_id, owner) = (m.task_id, m.context_id, m.owner) AND sequence = ANY (m.whole)
) used (id), LATERAL (
    SELECT id, owner, sha256, segment FROM eventstore.files
    WHERE id = used.id AND owner = m.owner AND bytes IS NOT NULL AND eventstore.is_file_archivable(id, owner) OFFSET 0
) f
WHERE {in_segment}

-- name: move_file
-- Before its upload, and after.
SELECT eventstore.move_file(%s, %s, %s::bigint, %s)

-- name: has_file, of owner $2
-- A row unless it has been erased.
SELECT FROM eventstore.files WHERE id = %s AND owner = %s AND sha256 IS NOT NULL

-- name: moves, of owners $1
-- Those that take in the events with these sequence numbers: the first and the last of each of some tasks.
SELECT m.owner, m.context_id, m.task_id, m.first_sequence, m.last_sequence, m.kept, m.whole, m.last_content, m.bytes, m.payloads,
       m.refused_writes, m.extra_frames, m.usage
FROM unnest(%s::bytea[], %s::text[], %s::bigint[], %s::bigint[]) t (owner, task_id, first, last), LATERAL (
    SELECT * FROM eventstore.moves WHERE task_id = t.task_id AND owner = t.owner AND last_sequence >= t.first AND first_sequence <= t.last OFFSET 0
) m

-- name: counts
-- Of the moves, and of the segments' contexts.
SELECT (SELECT count(*) FROM eventstore.moves),
       (SELECT count(*) FROM eventstore.segment_contexts WHERE segment < (SELECT eventstore.archived_size()))

-- name: recorded
-- What the ledger says of the segments' files, from one of those acts on.
SELECT sequence, facts FROM eventstore.acts WHERE context_id = '[administration]/archive' AND sequence > %s ORDER BY sequence

-- name: segments_due
-- Those whose payload file is to be rewritten for one of these owners, with their places. NULL is for any.
SELECT DISTINCT segment, (SELECT location FROM eventstore.segments s WHERE first_position = segment AND {is_filed})
FROM eventstore.rewrites_due WHERE owner IS NULL OR coalesce(owner = ANY (%s::bytea[]), true) ORDER BY 1

-- name: rewrite_due
-- No row if nothing is due of that segment any more.
SELECT ids, {segment} FROM eventstore.segments s, LATERAL (SELECT array_agg(id) AS ids FROM eventstore.rewrites_due WHERE segment = s.first_position) due
WHERE first_position = %s AND {is_filed} AND ids IS NOT NULL

-- name: end_rewrite
-- Once the older files are gone.
SELECT eventstore.end_rewrite(%s, %s, %s::bigint[])

-- name: doubt_segments
-- After a restore.
SELECT eventstore.doubt_segments()

-- name: take_index_turn
-- Until the transaction ends.
SELECT pg_try_advisory_xact_lock(hashtextextended('eventstore index turn', 0))

-- name: in_the_way
-- The transactions that a concurrent rebuild waits for: those with a snapshot, or a lock on its table. Autovacuum has no user.
SELECT DISTINCT pid, virtualtransaction FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
  AND (backend_xmin IS NOT NULL OR relation IN ('eventstore.events'::regclass, 'eventstore.payloads'::regclass))

-- name: limit_waiting
-- For a long transaction that begins during a rebuild.
SET lock_timeout = '10min'

-- name: index_work
-- The statements that drop what an interrupted rebuild left, and that rebuild each index whose entries fill less than a
-- third of it. In normal use they fill half. Each has whether this role may run it. None while an index is being built.
SELECT format(CASE WHEN indisvalid THEN 'REINDEX INDEX CONCURRENTLY eventstore.%%I' ELSE 'DROP INDEX CONCURRENTLY IF EXISTS eventstore.%%I' END, i.relname),
       pg_has_role(t.relowner, 'USAGE')
FROM pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_class t ON t.oid = indrelid LEFT JOIN LATERAL (
    -- An entry has 12 bytes of its own, and 4 of padding.
    SELECT 16 + sum(avg_width) AS bytes FROM pg_attribute a JOIN pg_stats s USING (attname)
    WHERE attrelid = indexrelid AND schemaname = 'eventstore' AND tablename = t.relname HAVING count(*) = indnatts
) entry ON true
WHERE indrelid IN ('eventstore.events'::regclass, 'eventstore.payloads'::regclass) AND CASE
    -- A rebuild reads the whole table. And of an index with few of its rows, ANALYZE may count none.
    WHEN indisvalid THEN i.relpages >= greatest(%s, t.relpages / 20)
        AND 3 * i.reltuples * entry.bytes < i.relpages::bigint * current_setting('block_size')::integer
    ELSE i.relname ~ '_cc(new|old)[0-9]*$'
END AND NOT EXISTS (SELECT FROM pg_stat_progress_create_index WHERE datname = current_database())
ORDER BY indisvalid, i.relname
