-- The groups of the cancellation report that a canceled task is in, of the `groupings` that are asked for. The
-- other arguments are its header's.
CREATE OR REPLACE FUNCTION eventstore.cancel_groups(
    of_owner bytea, task text, its_version integer, by_kind text, by_whom bytea, groupings text[]
) RETURNS TABLE (id text, "grouping" text, key text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    -- The task whose ending began the cascade that canceled it.
    WITH cause AS NOT MATERIALIZED (
        SELECT coalesce(links -> 'causedBy' ->> 'rootTaskId', links -> 'causedBy' ->> 'taskId') AS id FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version = its_version LIMIT 1
    )
    SELECT one || ':' || left(encode(sha256(convert_to(key, 'UTF8')), 'hex'), 16), one, key
    FROM (
        SELECT one, CASE one
            WHEN 'reason' THEN eventstore.cancel_reason(of_owner, task)
            WHEN 'actor' THEN coalesce((SELECT nullif(name, '') || ' (' || by_kind || ')' FROM eventstore.names WHERE digest = by_whom), by_kind)
            WHEN 'kind' THEN CASE WHEN (TABLE cause) IS NULL THEN 'causes' ELSE 'consequences' END
            ELSE (
                SELECT coalesce(eventstore.cancel_reason(of_owner, cause.id), (
                    SELECT '(a task failed)' FROM eventstore.tasks
                    WHERE task_id = cause.id AND owner = of_owner AND state = 'TASK_STATE_FAILED'
                ), '(a task elsewhere)')
                FROM cause WHERE cause.id IS NOT NULL
            ) END AS key
        FROM unnest(groupings) one OFFSET 0
    ) keys WHERE key IS NOT NULL;
END;
