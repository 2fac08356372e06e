-- How long an imported task took. The import's own times say nothing of that, and its source's do only if there are two.
CREATE OR REPLACE FUNCTION eventstore.time_by_source(of_owner bytea, of_context text, task text, first bigint, created timestamptz)
RETURNS interval
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
DECLARE
    began constant timestamptz := least(created, (SELECT created_at FROM eventstore.source_times(of_owner, of_context, task, first)));
BEGIN
    RETURN (
        SELECT CASE WHEN actor_kind <> 'import' THEN recorded_at - began WHEN source_at > began THEN source_at - began END
        FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1
    );
END $$;

-- That of the agent which last ran a task, since that one brought its ending about.
CREATE OR REPLACE FUNCTION eventstore.card_version(of_owner bytea, task text) RETURNS SETOF text
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT nullif(more -> 'agentCard' ->> 'version', '') FROM eventstore.events
    WHERE task_id = task AND owner = of_owner AND version IS NULL AND type IN ('request.received', 'execution.resumed')
    ORDER BY sequence + 0 DESC LIMIT 1;
END;

-- The headers, with what `stats`, its view and the metrics say of each.
CREATE OR REPLACE VIEW eventstore.measured_tasks AS
SELECT
    -- NULL for a request that is over, and made no task.
    coalesce(t.state, CASE WHEN t.requested_at IS NOT NULL THEN 'TASK_STATE_SUBMITTED' END) AS outcome,
    (SELECT * FROM eventstore.card_version(t.owner, t.task_id)) AS card_version,
    -- From its first event to its ending.
    extract(epoch FROM CASE
        WHEN t.ended_by_kind <> 'import' AND t.backdated IS NULL THEN t.ended_at - t.created_at
        WHEN t.ended_at IS NOT NULL THEN eventstore.time_by_source(t.owner, t.context_id, t.task_id, t.first_sequence, t.created_at)
    END) AS seconds,
    t.*
FROM eventstore.tasks t;
