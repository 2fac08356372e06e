-- name: beat
-- Renew a heartbeat.
SELECT * FROM eventstore.beat(%s::uuid, %s, %s, %s)

-- name: forget_replica
-- When it stops.
SELECT eventstore.forget_replica(%s::uuid)

-- name: remove_expired
-- One batch of it.
SELECT eventstore.remove_expired()

-- name: leases
-- Part of those that give leases.
SELECT (SELECT name FROM eventstore.names WHERE digest = l.owner) AS owner, l.context_id, l.task_id,
       l.agent, l.request, l.attempt, l.replica, l.duration, l.lost_at IS NOT NULL AS is_lost,
       l.crashes, l.failed_trials, l.is_suspect
FROM eventstore.lease_states l

-- name: expired
-- Those whose holder was silent for a whole lease, during which the asker could reach the database.
{leases}
WHERE l.lost_at IS NULL AND l.agent = %(agent)s AND l.holder <> %(holder)s::uuid
  AND greatest(l.expires_at, %(since)s + l.duration) <= %(until)s
LIMIT 1000

-- name: lost
-- Each task's first lost request, unless another replica is working on the task. Suspects come last,
-- and the likeliest first among them. Otherwise the order is random, so that survivors share them.
{leases}
WHERE l.lost_at IS NOT NULL AND l.agent = %(agent)s AND NOT EXISTS (
    SELECT FROM eventstore.leases other
    WHERE other.task_id = l.task_id AND other.owner = l.owner AND CASE
        WHEN other.lost_at IS NULL THEN other.holder <> %(holder)s::uuid
        ELSE other.queued_at < l.queued_at
    END
)
ORDER BY l.is_suspect, l.failed_trials DESC, random() LIMIT 200

-- name: clear_suspect
-- One that has passed its trial.
SELECT eventstore.clear_suspect(%s, %s, %s, %s::uuid)

-- name: held
-- Those that a replica holds.
{leases} WHERE l.holder = %s::uuid AND l.lost_at IS NULL

-- name: of_task, of owner $2
-- A task's.
{leases} WHERE l.task_id = %s AND l.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
ORDER BY l.queued_at

-- name: unrecorded_losses, of owner
-- The shortest and the longest of the leases that have expired, and that nobody has recorded as lost. Those
-- that were renewed before the clock was set back may have.
SELECT min(duration), max(duration) FROM eventstore.lease_states
WHERE lost_at IS NULL AND expires_at NOT BETWEEN now() AND clock_timestamp() + duration
  AND agent = coalesce(%(agent)s, agent)
  AND (%(owner)s::text IS NULL OR owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s))

-- name: has_expired, of owner
-- Whether a lease is among those of `expired`.
SELECT FROM eventstore.lease_states
WHERE task_id = %(task_id)s AND request = %(request)s AND greatest(expires_at, %(since)s + duration) <= %(until)s
  AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)

-- name: first_request, of owner $2
-- The request that a message with this digest repeats.
SELECT task_id, request FROM eventstore.request_digests
WHERE digest = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)

-- name: is_repeated, of owner $2
-- Whether that request's window is still open.
{first_request} AND expires_at > now()

-- name: version_before
-- Part of the next two: the task's version when the event `e` was recorded.
coalesce((
    SELECT v.version FROM eventstore.events v
    WHERE v.task_id = e.task_id AND v.owner = e.owner AND v.version IS NOT NULL AND v.sequence + 0 < e.sequence
    ORDER BY v.version DESC LIMIT 1
), 0)

-- name: request, of owner
-- A request as it arrived.
SELECT e.context_id, {version_before}, (SELECT name FROM eventstore.names WHERE digest = e.subject),
       (SELECT name FROM eventstore.names WHERE digest = e.actor), e.more::text,
       (SELECT body FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence))
FROM eventstore.events e
WHERE e.task_id = %(task_id)s AND e.version IS NULL AND e.type = 'request.received'
  AND e.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND e.more ->> 'request' = %(request)s

-- name: outcome, of owner
-- A request's lease and, if it has none, what closed it: an unversioned event, or else its last status.
-- A lost request's lease goes when a later message arrives, so its loss is also looked for in the log.
SELECT l.request IS NOT NULL, l.lost_at IS NOT NULL OR loss.version IS NOT NULL, closing.type, closing.body,
       CASE WHEN l.request IS NULL THEN coalesce(closing.version, loss.version, (
           SELECT version FROM eventstore.events
           WHERE task_id = %(task_id)s AND owner = o.digest AND version IS NOT NULL
             AND more ->> 'request' = %(request)s
           ORDER BY version DESC LIMIT 1
       )) END,
       coalesce(latest.version, 0)
FROM eventstore.owners o
LEFT JOIN LATERAL (
    SELECT version, NOT eventstore.is_terminal(state) AS is_open FROM eventstore.events
    WHERE task_id = %(task_id)s AND owner = o.digest AND version IS NOT NULL
    ORDER BY version DESC LIMIT 1
) latest ON true
LEFT JOIN eventstore.leases l ON (l.task_id, l.owner, l.request) = (%(task_id)s, o.digest, %(request)s)
LEFT JOIN LATERAL (
    SELECT e.type, {version_before} AS version, (
        SELECT body FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
    ) AS body
    FROM eventstore.events e
    WHERE e.task_id = %(task_id)s AND e.owner = o.digest AND e.version IS NULL
      AND eventstore.closes_request(e.type) AND e.more ->> 'request' = %(request)s
    ORDER BY e.sequence + 0 LIMIT 1
) closing ON true
LEFT JOIN LATERAL (
    SELECT e.type, {version_before} AS version FROM eventstore.events e
    WHERE l.request IS NULL AND latest.is_open
      AND e.task_id = %(task_id)s AND e.owner = o.digest AND e.version IS NULL
      AND e.type IN ('execution.lost', 'execution.resumed') AND e.more ->> 'request' = %(request)s
    ORDER BY e.sequence + 0 DESC LIMIT 1
) loss ON loss.type = 'execution.lost'
WHERE o.name = %(owner)s

-- name: absences
-- An agent's, with the seconds since each began.
SELECT (SELECT name FROM eventstore.names WHERE digest = a.owner), task_id, left_at, allowed,
       extract(epoch FROM clock_timestamp() - left_at)::float
FROM eventstore.absences a WHERE agent = %s

-- name: end_absence
-- Someone came back, or the task was canceled.
SELECT eventstore.end_absence(%s, %s, %s)

-- name: park
-- A task that leaves a handler's memory.
SELECT eventstore.park(%s, %s, %s, %s::text[], %s::uuid)

-- name: claim_canceled
-- Parked tasks that were canceled since.
SELECT * FROM eventstore.claim_canceled(%s, %s::uuid, %s, %s)

-- name: was_lost, of owner $4
-- Whether an execution's loss is on record.
SELECT eventstore.was_lost(digest, %s, %s, %s::integer) FROM eventstore.owners WHERE name = %s

-- name: owed_cancels
-- The remote children that are owed a CancelTask, by the asker, by a replica that is gone, or for long.
SELECT (SELECT name FROM eventstore.names WHERE digest = c.owner), task_id, context_id, link::text
FROM eventstore.remote_children c
WHERE is_due AND agent = %(agent)s AND (holder = %(holder)s::uuid OR %(may_judge)s AND holder NOT IN (SELECT * FROM eventstore.living_replicas()) OR (
    SELECT t.ended_at FROM eventstore.tasks t WHERE t.task_id = c.task_id AND t.owner = c.owner
) < now() - %(patience)s::interval)
LIMIT 1000

-- name: cascades_here, of owner
-- A row if the task's link names this parent, and came in a request that a handler recorded.
SELECT FROM eventstore.tasks t, eventstore.link_event(ROW(t.*)) l
WHERE t.task_id = %(task_id)s AND t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND l.links -> 'delegatedFrom' ->> 'taskId' = %(parent_id)s AND l.type = 'request.received'
  AND (NOT %(cascade)s OR l.links -> 'delegatedFrom' ->> 'cascade' IS NOT NULL)

-- name: may_continue, of owner
-- A row if this parent started the task, or a task of its context did that has ended.
SELECT FROM eventstore.tasks t, LATERAL (
    SELECT FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NULL AND e.type = 'delegation.started'
      AND e.links -> 'delegatedTo' ->> 'taskId' = %(task_id)s
    LIMIT 1
) started
WHERE t.context_id = %(context_id)s AND t.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND t.first_sequence > 0 AND (t.task_id || '' = %(parent_id)s OR t.ended_at IS NOT NULL)
LIMIT 1

-- name: claim_children
-- The open parents whose replica is gone.
SELECT DISTINCT * FROM eventstore.claim_children(%s, %s::uuid)

-- name: holders_ahead, of owner
-- Who has the leases of the requests that came before this one, and are not lost.
WITH arrivals AS (
    SELECT l.holder, l.request, (
        SELECT e.sequence FROM eventstore.events e
        WHERE e.task_id = l.task_id AND e.owner = l.owner AND e.version IS NULL AND e.type = 'request.received'
          AND e.more ->> 'request' = l.request
    ) AS sequence
    FROM eventstore.leases l
    WHERE l.task_id = %(task_id)s AND l.owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
      AND l.lost_at IS NULL
)
SELECT holder::text FROM arrivals WHERE sequence < (SELECT sequence FROM arrivals WHERE request = %(request)s)

-- name: awaits_request, of owner
-- Whether all that a context has of a request are steps that an operator gave it.
SELECT bool_and(type = 'step.given' AND actor_kind = 'operator' AND NOT EXISTS (
    -- The request may have come, and left for the archive.
    SELECT FROM eventstore.moves m
    WHERE m.context_id = e.context_id AND m.owner = e.owner AND m.last_sequence > e.sequence AND m.first_sequence > 0
)) FROM eventstore.events e
WHERE context_id = %(context_id)s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND version IS NULL AND more ->> 'request' = %(request)s

-- name: child_of_step
-- Of any owner, since a parent may call under a name of its own. It is then asked of the child's server.
SELECT task_id, more ->> 'request' FROM eventstore.linked_to(%s)
WHERE links -> 'delegatedFrom' ->> 'step' = %s AND task_id IS NOT NULL AND type <> 'write.refused'
ORDER BY recorded_at LIMIT 1

-- name: is_borrowed, of owner $2
-- A row if a step that the context was given names this child.
SELECT FROM eventstore.events
WHERE context_id = %s AND owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND type = 'step.given' AND more ->> 'child' = %s
LIMIT 1
