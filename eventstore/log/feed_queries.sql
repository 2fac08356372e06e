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
       encode(hash, 'hex') AS hash, e.owner AS owner_digest,
       -- if distributed: with no snapshot across nodes, the archive's size must be read afterwards
       -- else
       (SELECT eventstore.archived_size()) AS archived_size,
       -- end if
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
