-- name: set
-- Add a webhook, or change one.
SELECT eventstore.set_webhook(%s, %s, %s, %s::jsonb)

-- name: delete
-- One of a task's, or all.
SELECT eventstore.delete_webhooks(%s, %s, %s)

-- name: settings, of owner $2
-- Those of a task that an agent looks after, in the order in which they were set.
SELECT w.id, s.settings FROM eventstore.webhooks w JOIN eventstore.webhook_secrets s USING (task_id, owner, id)
WHERE w.task_id = %s AND w.owner = (SELECT digest FROM eventstore.owners WHERE name = %s)
  AND w.agent IN ('', %s)
ORDER BY w.created_at

-- name: due
-- The webhooks that are owed something, of all an agent's tasks or of some. Owners take turns, and so
-- do each owner's receivers, so that one's backlog cannot hide another's. One that was set under the
-- empty name, before schema 3, is for any server that sees its task.
SELECT owner, (SELECT name FROM eventstore.names WHERE digest = owner), task_id, id, site, endpoint, agent
FROM (
    SELECT *, row_number() OVER (PARTITION BY owner, site ORDER BY at_endpoint, due_at) AS at_site FROM (
        SELECT owner, task_id, id, site, endpoint, agent, due_at,
               row_number() OVER (PARTITION BY owner, endpoint ORDER BY due_at) AS at_endpoint
        FROM eventstore.webhook_states
        WHERE (agent = %(agent)s OR agent = '' AND eventstore.agent_of(owner, task_id) = ANY (%(seen)s::text[]))
          AND given_up_at IS NULL AND due_at <= now() AND (latest > position OR is_over)
          AND (%(task_ids)s::text[] IS NULL OR task_id = ANY (%(task_ids)s::text[]))
    ) owed
) ranked
ORDER BY row_number() OVER (PARTITION BY owner ORDER BY at_site, due_at), due_at LIMIT 2000

-- name: claim
-- Take one, or renew the claim on it, unless another agent has set it since.
SELECT owed.* FROM (
    SELECT owner, task_id, id FROM eventstore.webhooks WHERE (agent, owner, task_id, id) = (%s, %s, %s, %s) OFFSET 0
) w, eventstore.claim_webhook(w.owner, w.task_id, w.id, %s::uuid, %s, %s::integer, %s::integer, %s::integer) owed

-- name: release
-- With the outcome.
SELECT eventstore.release_webhook(%s, %s, %s, %s::uuid, %s::integer, %s::integer, %s::integer, %s, %s, %s)
