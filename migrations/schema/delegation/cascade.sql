-- A cascade keeps no state. What is left to do follows from the record: an open task whose link asks
-- for it, and whose parent was canceled or failed.

CREATE OR REPLACE FUNCTION eventstore.ends_children(state text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN state IN ('TASK_STATE_CANCELED', 'TASK_STATE_FAILED');

-- The event that names a task's parent, if it has one. The first such link counts, as in `next_task`.
-- It is nearly always the task's first event. A plan with a sort would read the rest of the context too.
CREATE OR REPLACE FUNCTION eventstore.link_event(t eventstore.tasks) RETURNS SETOF eventstore.events
LANGUAGE plpgsql STABLE ROWS 1
SET enable_sort = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
    IF t.delegated_from IS NOT NULL THEN
        RETURN QUERY SELECT * FROM eventstore.events e
        WHERE e.context_id = t.context_id AND e.owner = t.owner AND e.sequence >= t.first_sequence
          AND e.task_id = t.task_id AND e.links -> 'delegatedFrom' IS NOT NULL
        ORDER BY e.sequence LIMIT 1;
    END IF;
END $$;

-- The children that are to be canceled now: of these parents or, given NULL, of all that ended half a
-- second ago or more. Until then, the process that ended a parent is left to it. An ending that is
-- dated ahead is from before the clock was set back.
CREATE OR REPLACE FUNCTION eventstore.due_children(owner_names text[], parents text[], most integer)
RETURNS TABLE (
    owner text, task_id text, context_id text, agent text, version integer,
    parent_id text, parent_context_id text, parent_state text, root_id text, is_forced boolean
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    owners bytea[];
    ended_by timestamptz := 'infinity';
    ending record;
    found_now integer;
BEGIN
    IF parents IS NULL THEN
        ended_by := now() - interval '0.5 seconds';
        SELECT array_agg(p.owner), array_agg(p.delegated_from) INTO owners, parents FROM (
            SELECT DISTINCT t.delegated_from, t.owner FROM eventstore.tasks t
            WHERE t.delegated_from IS NOT NULL AND t.ended_at IS NULL AND NOT t.hidden
              AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL)
        ) p;
    ELSE
        owners := ARRAY(SELECT eventstore.owner_named(given) FROM unnest(owner_names) given);
    END IF;
    FOR ending IN
        SELECT p.owner, p.task_id, e.context_id, e.state, e.links, e.more
        FROM unnest(owners, parents) p (owner, task_id), eventstore.head_of(p.owner, p.task_id) e
        WHERE eventstore.ends_children(e.state) AND e.recorded_at NOT BETWEEN ended_by AND now()
    LOOP
        RETURN QUERY
        SELECT (SELECT n.name FROM eventstore.names n WHERE n.digest = t.owner)::text, t.task_id::text,
               t.context_id::text, t.agent::text, t.version,
               ending.task_id::text, ending.context_id::text, ending.state::text,
               coalesce(ending.links -> 'causedBy' ->> 'rootTaskId', ending.links -> 'causedBy' ->> 'taskId', ending.task_id),
               ending.more ->> 'cascade' IS NOT NULL
        FROM eventstore.tasks t
        WHERE t.delegated_from = ending.task_id AND t.owner = ending.owner AND t.ended_at IS NULL AND NOT t.hidden
          AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL)
          AND (ending.more ->> 'cascade' IS NOT NULL OR (
              -- An import tells what happened, and its children's own endings may be yet to come.
              SELECT l.links -> 'delegatedFrom' ->> 'cascade' IS NOT NULL AND l.actor_kind <> 'import'
              FROM eventstore.link_event(ROW(t.*)) l
          ))
        LIMIT most;
        GET DIAGNOSTICS found_now = ROW_COUNT;
        most := most - found_now;
        EXIT WHEN most = 0;
    END LOOP;
END $$;
