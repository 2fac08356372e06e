-- What the header would say of the task's requests, from the events alone: when the last one came
-- that the agent has not answered, or NULL.
-- It folds from the task's last status on, since a status answers every request before it.
CREATE OR REPLACE FUNCTION eventstore.requested_at(of_owner bytea, task text) RETURNS timestamptz
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN (
        WITH last_status AS (
            SELECT * FROM eventstore.events
            WHERE task_id = task AND owner = of_owner AND version IS NOT NULL AND eventstore.sets_status(type)
            ORDER BY version DESC LIMIT 1
        )
        SELECT (eventstore.fold_task(ROW(since.*) ORDER BY sequence)).requested_at FROM (
            TABLE last_status
            UNION ALL
            SELECT * FROM eventstore.events
            WHERE task_id = task AND owner = of_owner AND version IS NULL
              AND sequence + 0 > coalesce((SELECT sequence FROM last_status), 0)
        ) since
    );
END $$;
