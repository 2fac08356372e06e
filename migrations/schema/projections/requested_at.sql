-- What the header would say of the task's requests, from the events alone: when the last one came
-- that the agent has not answered, or NULL.
-- It folds from the task's last status on, since a status answers every request before it.
CREATE OR REPLACE FUNCTION eventstore.requested_at(of_owner bytea, task text) RETURNS timestamptz
LANGUAGE sql STABLE
RETURN (
    WITH last_status AS (
        SELECT s AS event, s.sequence FROM eventstore.events s
        WHERE s.task_id = task AND s.owner = of_owner AND s.version IS NOT NULL
          AND eventstore.sets_status(s.type)
        ORDER BY s.version DESC LIMIT 1
    )
    SELECT (eventstore.fold_task(event ORDER BY sequence)).requested_at FROM (
        SELECT event, sequence FROM last_status
        UNION ALL
        SELECT e, e.sequence FROM eventstore.events e
        WHERE e.task_id = task AND e.owner = of_owner AND e.version IS NULL
          AND e.sequence + 0 > coalesce((SELECT sequence FROM last_status), 0)
    ) since
);
