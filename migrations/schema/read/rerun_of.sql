-- The original of a task that `rerun` made, or of the rerun that it works for. The link comes with the
-- task's request, or with the first version that has the user's message.
CREATE OR REPLACE FUNCTION eventstore.rerun_of(of_owner bytea, task text) RETURNS json
LANGUAGE plpgsql STABLE STRICT
SET enable_seqscan = off
AS $$
DECLARE
    seen text[] := '{}';
    original json;
BEGIN
    WHILE task IS NOT NULL AND task <> ALL (seen) LOOP
        seen := seen || task;
        SELECT links -> 'rerunOf' INTO original FROM (
            SELECT links FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version <= 2
            UNION ALL
            (SELECT links FROM eventstore.events
             WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
             ORDER BY sequence LIMIT 1)
        ) opening WHERE links -> 'rerunOf' IS NOT NULL LIMIT 1;
        EXIT WHEN FOUND;
        SELECT delegated_from INTO task FROM eventstore.tasks WHERE task_id = task AND owner = of_owner;
    END LOOP;
    RETURN original;
END $$;
