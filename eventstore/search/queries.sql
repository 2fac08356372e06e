-- name: search_progress
-- How much of the ledger the search index has seen, and how much there is.
SELECT (SELECT eventstore.indexed_size()), eventstore.ledger_size()

-- name: unindexed_of_owner, of owner $1
-- How many of the events that it has not seen are this owner's.
WITH given AS (
    SELECT (SELECT eventstore.indexed_size()) AS seen, eventstore.archived_size() AS archived,
           (SELECT digest FROM eventstore.owners WHERE name = %s)
)
SELECT (
    SELECT count(*) FROM eventstore.ledger
    WHERE position BETWEEN greatest(seen, archived) AND (SELECT max(position) FROM eventstore.ledger) AND owner = digest
) + (
    SELECT coalesce(sum(last_sequence - first_sequence + 1), 0) FROM eventstore.segment_contexts
    WHERE last_position >= seen AND last_position < archived AND owner = digest
) FROM given

-- name: size
-- Part of the next.
(SELECT payload_size FROM eventstore.events WHERE (context_id, owner, sequence) = (l.context_id, l.owner, l.sequence) LIMIT 1) AS size

-- name: unindexed_bytes
-- The sizes of the latest events that the index has not seen: an owner's (NULL for all), and the others'.
SELECT coalesce(sum(size) FILTER (WHERE is_own), 0), coalesce(sum(size) FILTER (WHERE NOT is_own), 0)
FROM (
    SELECT size, %(owner)s::text IS NULL OR owner IN (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) AS is_own FROM (
        (SELECT owner, {size} FROM eventstore.ledger l
         WHERE position >= (SELECT eventstore.indexed_size()) ORDER BY position DESC LIMIT %(most)s)
        UNION ALL
        (SELECT owner, {size} FROM (
            SELECT context_id, owner, sequence FROM eventstore.unsealed, generate_series(first_sequence, last_sequence) sequence
        ) l LIMIT %(most)s)
    ) latest
) e

-- name: touched
-- The tasks that have events in a range of positions, and the contexts that have some without one.
-- Each with the first and last of those events and, if it is long and they hold no redaction, with
-- the payload that is 32 before them. What comes late to an archived task needs nothing before it.
SELECT t.owner, t.context_id, t.task_id, t.first, t.through, CASE
    WHEN t.has_redaction THEN NULL
    WHEN moved.through IS NOT NULL THEN CASE WHEN t.first > moved.through AND NOT t.has_versions THEN t.first END
    ELSE (
        SELECT sequence FROM eventstore.payloads p
        WHERE p.task_id = t.task_id AND p.context_id = t.context_id AND p.owner = t.owner AND p.sequence < t.first
        ORDER BY sequence DESC OFFSET 31 LIMIT 1
    )
END, (
    SELECT recorded_at FROM eventstore.events e
    WHERE e.context_id = t.context_id AND e.owner = t.owner AND e.sequence = coalesce(CASE WHEN t.task_id <> '' THEN (
        SELECT * FROM eventstore.first_event(t.owner, t.task_id)
    ) ELSE (
        SELECT min(sequence) FROM eventstore.payloads p WHERE p.task_id = '' AND p.context_id = t.context_id AND p.owner = t.owner
    ) END, 1)
)
FROM (
    SELECT l.owner, l.context_id, coalesce(e.task_id, '') AS task_id, min(l.sequence) AS first,
           max(l.sequence) AS through, bool_or(e.type = 'redaction') AS has_redaction,
           bool_or(e.version IS NOT NULL) AS has_versions
    FROM (SELECT * FROM eventstore.placed WHERE position >= %s::bigint AND position < %s::bigint) l, LATERAL (
        SELECT task_id, type, version FROM eventstore.events
        WHERE (context_id, owner, sequence) = (l.context_id, l.owner, l.sequence) LIMIT 1
    ) e
    GROUP BY 1, 2, 3
) t, LATERAL (SELECT max(last_sequence) FROM eventstore.moves WHERE task_id = t.task_id AND owner = t.owner) moved (through)

-- name: index_words
-- Move the search index on.
SELECT eventstore.index_words(%s::bigint, %s::bigint, %s::json)

-- name: search, of owner
-- The next rows of the search index that may match, newest first. What has no task is filtered as its
-- context is, and passes no filter that is on tasks alone.
SELECT s.owner, s.context_id, s.task_id, s.began_at, o.name, s.state
FROM (
    SELECT owner, context_id, task_id, began_at, (
        SELECT coalesce(t.state, CASE WHEN t.requested_at IS NOT NULL THEN 'TASK_STATE_SUBMITTED' END) FROM eventstore.tasks t
        WHERE t.task_id = s.task_id AND t.owner = s.owner
    ) AS state
    FROM eventstore.search s
    WHERE words @@ %(query)s::tsquery AND began_at > '-infinity'
      AND (%(owner)s::text IS NULL OR owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))
      AND (NOT %(is_narrowed)s OR coalesce(
          (SELECT true FROM {listed_tasks} AND t.task_id = s.task_id AND t.owner = s.owner LIMIT 1),
          CASE WHEN NOT %(by_tasks)s THEN (
              SELECT true FROM {listed_contexts} AND c.context_id = s.context_id AND c.owner = s.owner AND NOT EXISTS (
                  SELECT FROM eventstore.tasks t WHERE t.task_id = s.task_id AND t.owner = s.owner
                    AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL)
              ) LIMIT 1
          ) END
      ))
      AND (%(before)s::timestamptz IS NULL OR began_at <= %(before)s
           AND (began_at, task_id, owner || sha256(convert_to(context_id, 'UTF8')))
             < (%(before)s, %(id)s::text, decode(%(key)s, 'hex')))
    ORDER BY began_at DESC, task_id DESC, owner || sha256(convert_to(context_id, 'UTF8')) DESC
    LIMIT %(limit)s
) s
JOIN eventstore.names o ON o.digest = s.owner
ORDER BY s.began_at DESC, s.task_id DESC, s.owner || sha256(convert_to(s.context_id, 'UTF8')) DESC

-- name: last_events
-- The events in a range of positions that are the last of their task, or of their context's events
-- without a task.
SELECT * FROM (
    SELECT l.owner, l.context_id, e.task_id, max(l.sequence) AS sequence, max(l.position) AS position
    FROM (SELECT * FROM eventstore.placed WHERE position >= %s::bigint AND position < %s::bigint) l, LATERAL (
        SELECT coalesce(task_id, '') AS task_id FROM eventstore.events
        WHERE (context_id, owner, sequence) = (l.context_id, l.owner, l.sequence) LIMIT 1
    ) e
    GROUP BY 1, 2, 3
) t
WHERE sequence = (SELECT * FROM eventstore.last_payload(t.owner, t.context_id, t.task_id)) ORDER BY position

-- name: indexed_words, of owners $1
-- For those of these last events that still are the last, and that the index has seen: the words
-- that a search would find there, and whether it has had a redaction.
SELECT t.owner, t.context_id, t.task_id, t.sequence, (SELECT name FROM eventstore.names WHERE digest = t.owner), (
    SELECT tsvector_to_array(words) FROM eventstore.search s
    WHERE s.task_id = t.task_id AND s.context_id = t.context_id AND s.owner = t.owner AND s.began_at + '0' > '-infinity'
    LIMIT 1
), CASE WHEN t.task_id <> '' THEN eventstore.redacted_at(t.owner, t.task_id) > 0 ELSE EXISTS (
    SELECT FROM eventstore.events WHERE owner = t.owner AND context_id = t.context_id AND type = 'redaction' AND task_id IS NULL
) END, t.position
FROM unnest(%s::bytea[], %s::text[], %s::text[], %s::bigint[], %s::bigint[]) t (owner, context_id, task_id, sequence, position)
WHERE t.position < (SELECT eventstore.indexed_size()) AND t.sequence = (
    SELECT * FROM eventstore.last_payload(t.owner, t.context_id, t.task_id)
)
-- if distributed: each shard answers for its own
  AND t.owner IN (TABLE owners_here)
-- end if
