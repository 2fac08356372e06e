-- name: create
-- No row if the name is taken. A trigger records it, by the actor that is set here.
INSERT INTO eventstore.tokens (name, role, owner, subject, sha256, expires_at, rate_requests, rate_seconds)
SELECT %(name)s::text, %(role)s::text, of_owner, eventstore.enter_subject(%(subject)s::text, %(owner)s::text, of_owner),
       %(sha256)s::bytea, %(expires_at)s::timestamptz, %(requests)s::integer, %(seconds)s::float
FROM set_config('eventstore.actor', %(actor)s, true), eventstore.enter_name(%(owner)s::text, '') of_owner
ON CONFLICT (name) DO UPDATE SET name = excluded.name WHERE tokens.sha256 = excluded.sha256
RETURNING name

-- name: now
-- By the clock that decides when a token has expired.
SELECT now()

-- name: fields
-- Part of `list` and `find`.
name, role, owner, subject, created_at, revoked_at, expires_at,
CASE WHEN rate_requests IS NOT NULL
     THEN json_build_object('requests', rate_requests, 'seconds', rate_seconds) END AS rate

-- name: list
-- Every token, oldest first.
SELECT {fields} FROM eventstore.named_tokens ORDER BY created_at, name

-- name: revoke
-- A second time changes nothing.
UPDATE eventstore.tokens SET revoked_at = coalesce(revoked_at, now())
FROM set_config('eventstore.actor', %s, true)
WHERE name = %s OR sha256 = %s RETURNING name

-- name: find
-- The token with this hash, and whether it may be used.
SELECT {fields}, is_valid, revoked_at IS NULL AND expires_at <= now() AS has_expired
FROM eventstore.named_tokens WHERE sha256 = %s

-- name: valid
-- Which of these may still be used.
SELECT name FROM eventstore.named_tokens WHERE name = ANY (%s::text[]) AND is_valid

-- name: begin_session
-- It also removes some that have expired.
SELECT eventstore.begin_session(%s, %s, %s)

-- name: sessions
-- Those of these that have not ended, each with its grant.
SELECT sha256, sealed FROM eventstore.sessions WHERE sha256 = ANY (%s::bytea[]) AND expires_at > now()

-- name: claim_session
-- Whether this server is the one to renew it.
SELECT eventstore.claim_session(%s, %s, %s)

-- name: renew_session
-- That also gives up the claim.
SELECT eventstore.renew_session(%s, %s)

-- name: end_session
-- Its grant, or NULL if it had ended.
SELECT eventstore.end_session(%s)

-- name: largest_task, of owner $1
-- The most bytes that a task of this owner has, of those that a snapshot may still be sent for.
SELECT coalesce(max((
    SELECT sum(payload_size) FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NOT NULL
)), 0)
FROM eventstore.tasks t
WHERE t.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND coalesce(t.ended_at, 'infinity') > now() - interval '1 day'
