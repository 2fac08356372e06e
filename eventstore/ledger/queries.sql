-- name: log_id
-- As it is now, and not as it was when the store opened.
SELECT id FROM eventstore.log

-- name: node
-- One stored subtree.
SELECT hash FROM eventstore.tree WHERE level = %s AND index = %s

-- name: nodes
-- The subtrees of 256 leaves or more that end within a range of positions, but for those that have left
-- for the archive. One that is missing has no hash.
SELECT height, place, stored.hash
FROM generate_series(8, 62) height, generate_series(%(start)s::bigint >> height, (%(end)s::bigint >> height) - 1) place
LEFT JOIN LATERAL (SELECT hash FROM eventstore.tree WHERE level = height::smallint AND index = place LIMIT 1) stored ON true
WHERE stored.hash IS NOT NULL OR NOT eventstore.is_within_segment(height, place)

-- name: names
-- The names behind these digests.
SELECT digest, salt, name, scope FROM eventstore.names WHERE digest = ANY (%s::bytea[])

-- name: erasure_progress
-- While an erasure of the last day has not ended, numbers that change as it goes on.
SELECT (
    SELECT ARRAY[(SELECT count(*) FROM eventstore.events WHERE type = 'redaction'),
                 (SELECT count(*) FROM eventstore.files WHERE created_at = '-infinity'),
                 (SELECT count(*) FROM eventstore.rewrites_due)]
    WHERE EXISTS (
        SELECT FROM eventstore.acts
        WHERE context_id = '[administration]/erasure' AND recorded_at > now() - interval '1 day' AND type <> 'erasure.refused'
        GROUP BY facts ->> 'erasure', facts ->> 'owner' HAVING bool_and(type = 'erasure.begun')
    )
)

-- name: leftovers
-- Those of these names that are not erased, and those of these files that nothing uses. A name that a hold
-- has kept from ever being erased does not count.
SELECT * FROM (
    SELECT 'name', digest FROM eventstore.names n WHERE digest = ANY (%s::bytea[]) AND salt IS NOT NULL AND (
        SELECT bool_or(facts ->> 'stoppedBy' = 'on-hold') AND NOT bool_or((facts ->> 'names')::integer > 0) FROM eventstore.acts
        WHERE context_id = '[administration]/erasure' AND type = 'erasure.ended' AND facts ->> 'scope' IN ('subject', 'owner')
          AND decode(coalesce(facts ->> 'subject', facts ->> 'owner'), 'hex') IN (n.digest, n.scope)
    ) IS NOT TRUE
    UNION ALL
    SELECT 'file', id FROM unnest(%s::bytea[], %s::bytea[]) wanted (owner, id)
    JOIN eventstore.files USING (id, owner) WHERE NOT eventstore.is_file_used(id, owner)
    LIMIT %s
) found

-- name: has_payload, of owner $3
-- Whether an event's payload is still there.
SELECT 1 FROM eventstore.payloads
WHERE task_id = coalesce(%s::text, '') AND context_id = %s AND owner = %s AND sequence = %s

-- name: strays
-- Rows that readers would see, and that a walk through the ledger does not.
(SELECT 'it is neither in the ledger nor waiting to be', e.owner, e.context_id, e.sequence, e.task_id
 FROM eventstore.events e
 WHERE NOT EXISTS (
     SELECT FROM eventstore.ledger l
     WHERE (l.context_id, l.owner, l.sequence) = (e.context_id, e.owner, e.sequence) AND position >= 0
 ) AND NOT EXISTS (
     SELECT FROM eventstore.unsealed u WHERE (u.context_id, u.owner) = (e.context_id, e.owner)
       AND e.sequence BETWEEN u.first_sequence AND u.last_sequence
 ) AND NOT EXISTS (
     SELECT FROM eventstore.segment_contexts c WHERE (c.context_id, c.owner) = (e.context_id, e.owner)
       AND e.sequence BETWEEN c.first_sequence AND c.last_sequence
       -- Read with the rows themselves, which on a cluster a function's answer would not be.
       AND c.segment IN (SELECT first_position FROM eventstore.segments WHERE stage IN ('filed', 'moved'))
 ) LIMIT 100)
UNION ALL
(SELECT 'its payload is there, and the event is not', p.owner, p.context_id, p.sequence, nullif(p.task_id, '')
 FROM eventstore.payloads p
 WHERE NOT EXISTS (
     SELECT FROM eventstore.events e
     WHERE (e.context_id, e.owner, e.sequence) = (p.context_id, p.owner, p.sequence)
       AND coalesce(e.task_id, '') = p.task_id
 ) LIMIT 100)
-- Whoever can drop a unique index can also put a second row behind a key.
UNION ALL
(SELECT 'there are two of it', owner, context_id, sequence, min(task_id) FROM eventstore.events
 GROUP BY context_id, owner, sequence HAVING count(*) > 1 LIMIT 100)
UNION ALL
(SELECT 'its task has two of its version', owner, max(context_id), max(sequence), task_id
 FROM eventstore.events WHERE version IS NOT NULL
 GROUP BY task_id, owner, version HAVING count(*) > 1 LIMIT 100)
UNION ALL
(SELECT 'it has two payloads', owner, context_id, sequence, nullif(task_id, '') FROM eventstore.payloads
 GROUP BY task_id, context_id, owner, sequence HAVING count(*) > 1 LIMIT 100)
UNION ALL
(SELECT 'it shares its position', (array_agg(owner))[2], (array_agg(context_id))[2], (array_agg(sequence))[2], NULL
 FROM eventstore.ledger GROUP BY position HAVING count(*) > 1 LIMIT 100)
UNION ALL
(SELECT 'it is in the ledger twice', owner, context_id, sequence, NULL FROM eventstore.ledger
 GROUP BY context_id, owner, sequence HAVING count(*) > 1 LIMIT 100)

-- name: is_redacted_after, of owner
-- Whether a context has a redaction after `head`. One that is not even waiting to be sealed is damage.
SELECT EXISTS (
    SELECT FROM eventstore.events e
    WHERE context_id = %(context_id)s AND owner = %(owner)s AND sequence > %(head)s AND type = 'redaction'
      AND (e.sequence <= eventstore.archived_through(e.owner, e.context_id) OR EXISTS (
          SELECT FROM eventstore.ledger l
          WHERE (l.context_id, l.owner, l.sequence) = (e.context_id, e.owner, e.sequence)
      ) OR EXISTS (
          SELECT FROM eventstore.unsealed u WHERE (u.context_id, u.owner) = (e.context_id, e.owner)
            AND e.sequence BETWEEN u.first_sequence AND u.last_sequence
      ))
)

-- name: context_extent, of owner
-- An owner's digest, and the most events that any table says this context has.
SELECT o.digest, greatest(
    (SELECT max(sequence) FROM eventstore.events WHERE context_id = %(context_id)s AND owner = o.digest),
    (SELECT max(sequence) FROM eventstore.ledger WHERE context_id = %(context_id)s AND owner = o.digest),
    (SELECT events FROM eventstore.contexts WHERE context_id = %(context_id)s AND owner = o.digest)
) FROM eventstore.owners o WHERE o.name = %(owner)s

-- name: saved_cursor
-- Where a consumer has got to.
SELECT cursor FROM eventstore.consumers WHERE name = %s

-- name: save_cursor
-- Move a consumer on.
SELECT eventstore.save_cursor(%s, %s::bigint, %s::text)

-- name: sealed
-- Part of others: the ledger's size, and the runs of events that are `waiting` for a position.
WITH sealed AS MATERIALIZED (SELECT eventstore.ledger_size() AS size), waiting AS NOT MATERIALIZED (
    SELECT owner, context_id, first_sequence, last_sequence, id FROM eventstore.unsealed
    -- if distributed: some have positions that are not on every node yet, or that came after the size was read
    UNION ALL
    SELECT owner, context_id, sequence, sequence, position - 9223372036854775807 FROM eventstore.ledger WHERE position >= (TABLE sealed)
    -- end if
)

-- name: activity, of owner
-- The open tasks as of the end of the ledger. The projection is ahead of that in contexts that have
-- unsealed events, so those are folded up to the last sealed one.
{sealed}, ahead AS NOT MATERIALIZED (
    SELECT owner, context_id, min(first_sequence) AS sequence FROM waiting GROUP BY 1, 2
), headers AS MATERIALIZED (
    SELECT (header).* FROM (
        SELECT owner, ROW(t.*)::eventstore.tasks FROM eventstore.tasks t
        WHERE ended_at IS NULL AND (state IS NOT NULL OR requested_at IS NOT NULL) AND NOT hidden
          AND NOT EXISTS (SELECT FROM ahead a WHERE (a.owner, a.context_id) = (t.owner, t.context_id))
        UNION ALL
        SELECT a.owner, folded.t FROM ahead a, LATERAL (
            SELECT eventstore.fold_task(ROW(e.*) ORDER BY e.sequence) AS t FROM eventstore.events e
            WHERE e.context_id = a.context_id AND e.owner = a.owner AND e.sequence < a.sequence AND e.task_id <> ''
            GROUP BY e.task_id
        ) folded
    ) found (whose, header)
    WHERE %(owner)s::text IS NULL OR whose = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
)
SELECT sealed.size, (SELECT digest FROM eventstore.owners WHERE name = %(owner)s) AS known_as,
       t.task_id, t.context_id, t.agent, t.version, t.created_at, t.active_at,
       t.requested_at, t.ended_at, t.ended_by_kind, t.refused_writes, t.hidden, t.redacted,
       coalesce(t.state, 'TASK_STATE_SUBMITTED') AS state,
       (SELECT name FROM eventstore.names WHERE digest = t.owner) AS owner,
       (SELECT name FROM eventstore.names WHERE digest = t.subject) AS subject
FROM sealed LEFT JOIN headers t ON t.ended_at IS NULL AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL) AND NOT t.hidden
ORDER BY t.created_at, t.task_id

-- name: signable
-- The number of sealed events, and the time from which some may be missing from them: a role that
-- cannot seal finds some waiting, and a standby may be behind. Then the database's clock.
{sealed}
SELECT (TABLE sealed), least(
    (SELECT e.recorded_at FROM (SELECT * FROM waiting ORDER BY id LIMIT 1) u JOIN eventstore.events e
       ON (e.context_id, e.owner, e.sequence) = (u.context_id, u.owner, u.first_sequence)),
    CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() END
), clock_timestamp()

-- name: keep_checkpoint
-- One that is handed out.
SELECT eventstore.keep_checkpoint(%s, %s::bigint, %s)

-- name: last_handed_out
-- Those of one key, the latest first.
SELECT note FROM eventstore.checkpoints WHERE public_key = %s ORDER BY size DESC

-- name: other_signers
-- Whether another key has signed this log.
SELECT 1 FROM eventstore.checkpoints WHERE public_key <> %s LIMIT 1

-- name: handed_out
-- The sizes of the latest checkpoints below this one.
SELECT DISTINCT size FROM eventstore.checkpoints WHERE size > 0 AND size < %s ORDER BY size DESC LIMIT 1000

-- name: has_name
-- In any scope.
SELECT 1 FROM eventstore.names WHERE name = %s LIMIT 1

-- name: doubled_names
-- Whoever can drop a unique index can give a name a second digest.
SELECT name, array_agg(digest) FROM eventstore.names GROUP BY name, scope HAVING count(*) > 1 LIMIT 100

-- name: namesakes
-- The other owners that have this context id, or this name, whatever their rows' scope says.
SELECT other.digest, n.salt, n.name, eventstore.is_erased_on_record(other.digest)
FROM (
    SELECT owner FROM eventstore.events WHERE context_id = %(context_id)s AND sequence = 1
    UNION
    SELECT digest FROM eventstore.names n WHERE name = %(name)s AND eventstore.has_contexts(digest)
) other (digest)
LEFT JOIN eventstore.names n USING (digest)
WHERE other.digest <> %(owner)s

-- name: unsealed_redactions
-- Whether one is waiting that an export of this owner (NULL for any) would have to show.
{sealed}
SELECT 1 FROM waiting u, LATERAL (
    SELECT links FROM eventstore.events e
    WHERE (e.context_id, e.owner) = (u.context_id, u.owner) AND e.type = 'redaction'
      AND e.sequence BETWEEN u.first_sequence AND u.last_sequence OFFSET 0
) r
WHERE %(owner)s::text IS NULL OR r.links -> 'redacts' -> 'erases' IS NOT NULL
   OR u.owner IN (SELECT digest FROM eventstore.names WHERE name = %(owner)s)
LIMIT 1

-- name: tasks_of_subject, of owner $2
-- Those of a context, up to a sequence number, in which they are a subject or an actor.
SELECT DISTINCT task_id FROM eventstore.events
WHERE context_id = %s AND owner = %s AND sequence <= %s AND task_id IS NOT NULL AND %s::bytea IN (subject, actor)

-- name: record_policy
-- A hold or a retention rule.
SELECT eventstore.record_policy(%s::jsonb)

-- name: record_signing
-- A change of key, or an export.
SELECT eventstore.record_signing(%s::jsonb)

-- name: acts
-- A page of what administrators did, newest first.
SELECT recorded_at AS at, type, actor_kind, actor, database_role, context_id, int8send(sequence) AS place,
       (SELECT name FROM eventstore.names WHERE digest = decode(facts ->> 'owner', 'hex')) AS owner,
       (SELECT name FROM eventstore.names WHERE digest = decode(facts ->> 'subject', 'hex')) AS subject,
       facts - 'owner' - 'subject' AS facts
FROM eventstore.acts
WHERE (%(owner)s::text IS NULL OR facts ->> 'owner' = (SELECT encode(digest, 'hex') FROM eventstore.owners WHERE name = %(owner)s))
  AND (%(topic)s::text IS NULL OR split_part(type, '.', 1) = %(topic)s)
  AND recorded_at >= coalesce(%(after)s::timestamptz, '-infinity') AND recorded_at < coalesce(%(until)s::timestamptz, 'infinity')
  AND (%(actor)s::text IS NULL OR actor = %(actor)s OR actor_kind = %(actor_kind)s::text
       AND (%(actor_name)s::text IS NULL OR actor = %(actor_name)s)
       AND (%(actor_roles)s::text[] IS NULL OR database_role = ANY (%(actor_roles)s)))
  AND (%(before)s::timestamptz IS NULL
       OR (recorded_at, context_id, int8send(sequence)) < (%(before)s, %(id)s::text, decode(%(key)s, 'hex')))
ORDER BY recorded_at DESC, context_id DESC, sequence DESC
LIMIT %(limit)s
