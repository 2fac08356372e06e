-- name: erasable
-- The digests of a subject's name, or of an owner's, with the owner of each.
SELECT digest, CASE WHEN scope = '' THEN digest ELSE scope END AS owner FROM eventstore.names n
WHERE name = %(name)s AND scope <> '\x00'
  AND CASE WHEN NOT %(is_subject)s THEN scope = '' ELSE scope <> '' OR EXISTS (
      SELECT FROM eventstore.events e WHERE e.owner = n.digest AND n.digest IN (e.subject, e.actor)
  ) END
  AND (%(owner)s::text IS NULL OR (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) IN (digest, scope))

-- name: owner
-- An owner's digest.
SELECT digest FROM eventstore.owners WHERE name = %s

-- name: has_context
-- Whether an owner has this context.
SELECT 1 FROM eventstore.events WHERE context_id = %s AND owner = %s::bytea AND sequence = 1

-- name: contexts
-- The next contexts that a redaction has to look into.
SELECT DISTINCT context_id, owner FROM eventstore.events
WHERE (context_id, owner) > (%(after_context)s, %(after_owner)s)
  AND (%(owner)s::bytea IS NULL OR owner = %(owner)s)
  AND (%(before)s::timestamptz IS NULL OR recorded_at < %(before)s)
  AND CASE WHEN %(subject)s::bytea IS NULL THEN sequence = 1 ELSE %(subject)s IN (subject, actor) END
ORDER BY context_id, owner LIMIT 200

-- name: tasks
-- For each task of these contexts, and for their events without a task: what content is left.
SELECT c.context_id, c.owner, (SELECT name FROM eventstore.names WHERE digest = c.owner) AS owner_name,
       t.*, t.task_id IS NULL OR eventstore.is_over(c.owner, t.task_id) AS is_over
FROM unnest(%(context_ids)s::text[], %(owners)s::bytea[]) c (context_id, owner), LATERAL (
    SELECT e.task_id, min(e.agent) AS agent,
           max(e.sequence) FILTER (WHERE is_old) AS through,
           bool_and(is_old OR e.version IS NULL) AS has_aged,
           coalesce(bool_or(%(subject)s::bytea IN (e.subject, e.actor)), false) AS is_theirs,
           count(p.sequence) FILTER (WHERE is_wanted) AS payloads,
           coalesce(sum(e.payload_size) FILTER (WHERE is_wanted AND p.sequence IS NOT NULL), 0)::bigint AS bytes
    FROM eventstore.events e
    LEFT JOIN LATERAL (
        SELECT sequence FROM eventstore.payloads
        WHERE (task_id, context_id, owner, sequence) = (coalesce(e.task_id, ''), e.context_id, e.owner, e.sequence)
        LIMIT 1
    ) p ON true,
    LATERAL (SELECT e.recorded_at < coalesce(%(before)s::timestamptz, 'infinity') AS is_old) age,
    LATERAL (
        SELECT is_old AND e.type <> 'redaction'
           AND (e.task_id IS NOT NULL OR %(subject)s::bytea IS NULL OR %(subject)s IN (e.subject, e.actor))
           AS is_wanted
    ) wanted
    WHERE e.context_id = c.context_id AND e.owner = c.owner
      AND (%(task_id)s::text IS NULL OR e.task_id = %(task_id)s)
    GROUP BY e.task_id
) t
ORDER BY c.context_id, c.owner, t.task_id IS NULL, t.through

-- name: cutoff
-- By the database's clock, which is the one that dated the events.
SELECT now() - %s::interval

-- name: redact
-- Remove content from one context, and put that on record.
SELECT eventstore.redact(%s, %s, %s::jsonb)

-- name: erase_name
-- Once its erasure is on record.
SELECT eventstore.erase_name(%s, %s, %s::bigint)

-- name: receipt
-- What a redaction with this key answered.
SELECT fingerprint, report FROM eventstore.receipts WHERE key = %s

-- name: keep_receipt
-- Once the redaction is complete.
SELECT eventstore.keep_receipt(%s, %s, %s)
