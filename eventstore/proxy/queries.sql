-- name: task_links
-- The upstream task of each of these tasks that has one.
SELECT wanted.task_id, started.link FROM unnest(%(task_ids)s::text[]) wanted (task_id), LATERAL (
    SELECT (links -> 'delegatedTo')::text AS link FROM eventstore.events
    WHERE task_id = wanted.task_id AND version IS NULL AND type = 'delegation.started' AND agent = %(agent)s
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
      AND links -> 'delegatedTo' ->> 'taskId' IS NOT NULL
    ORDER BY sequence + 0 LIMIT 1
) started

-- name: context_link
-- The upstream's id for a context.
SELECT links -> 'delegatedTo' ->> 'contextId' FROM eventstore.events
WHERE context_id = %(context_id)s AND type = 'delegation.started' AND agent = %(agent)s
  AND owner = (SELECT digest FROM eventstore.owners WHERE name = %(owner)s)
  AND links -> 'delegatedTo' ->> 'contextId' IS NOT NULL
ORDER BY sequence LIMIT 1
