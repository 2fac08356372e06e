-- When a task, or given none a context, began and was last active by the times that its source gave.
-- No row unless its first event was imported. The last activity of a task that has ended is its ending
-- or one of its source's times, which is how lists find it.
CREATE OR REPLACE FUNCTION eventstore.source_times(of_owner bytea, of_context text, task text, first bigint)
RETURNS TABLE (created_at timestamptz, active_at timestamptz)
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT min(source_at), coalesce(greatest(max(source_at), CASE WHEN NOT bool_or(ends AND actor_kind = 'import') THEN
        max(recorded_at) FILTER (WHERE actor_kind <> 'import')
    END), max(recorded_at))
    FROM (
        SELECT source_at, recorded_at, actor_kind, false AS ends FROM eventstore.events
        WHERE task IS NULL AND context_id = of_context AND owner = of_owner AND eventstore.is_progress(type)
        UNION ALL
        SELECT source_at, recorded_at, actor_kind, eventstore.is_terminal(state) FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NOT NULL
    ) e
    WHERE (SELECT actor_kind FROM eventstore.events
           WHERE (context_id, owner, sequence) = (of_context, of_owner, first)) = 'import'
    HAVING count(*) > 0;
END;

-- if distributed: for `context_with_dates`, in the lists' queries. Citus asks that it be immutable, and it is never given constants
CREATE OR REPLACE FUNCTION eventstore.last_progress(of_owner bytea, of_context text) RETURNS timestamptz
IMMUTABLE LANGUAGE plpgsql AS $$
DECLARE
    at timestamptz;
BEGIN
    SELECT recorded_at INTO at FROM eventstore.events
    WHERE context_id = of_context AND owner = of_owner AND eventstore.is_progress(type) ORDER BY sequence DESC LIMIT 1;
    RETURN at;
END $$;
-- end if
