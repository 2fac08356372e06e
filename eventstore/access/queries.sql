-- name: create
-- No row if the name is taken.
INSERT INTO eventstore.tokens (name, role, owner, sha256)
VALUES (%s, %s, eventstore.enter_name(%s::text, ''), %s)
ON CONFLICT (name) DO UPDATE SET name = excluded.name WHERE tokens.sha256 = excluded.sha256
RETURNING name

-- name: list
-- Every token, oldest first.
SELECT name, role, owner, created_at, revoked_at FROM eventstore.named_tokens ORDER BY created_at, name

-- name: revoke
-- A second time changes nothing.
UPDATE eventstore.tokens SET revoked_at = coalesce(revoked_at, now())
WHERE name = %s OR sha256 = %s RETURNING name

-- name: find
-- The token with this hash, if it may be used.
SELECT name, role, owner, created_at, revoked_at FROM eventstore.named_tokens
WHERE sha256 = %s AND is_valid

-- name: valid
-- Which of these may still be used.
SELECT name FROM eventstore.named_tokens WHERE name = ANY (%s::text[]) AND is_valid

-- name: largest_task
-- The most bytes that a task of this owner has, of those that a snapshot may still be sent for.
SELECT coalesce(max((
    SELECT sum(payload_size) FROM eventstore.events e
    WHERE e.task_id = t.task_id AND e.owner = t.owner AND e.version IS NOT NULL
)), 0)
FROM eventstore.tasks t
WHERE t.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND coalesce(t.ended_at, 'infinity') > now() - interval '1 day'
