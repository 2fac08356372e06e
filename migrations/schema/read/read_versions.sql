-- A task's versions above `after`: at most `count`, and no more once they add up to `bytes`. Each
-- row also says where the task stands; with no new version, one row says just that. With
-- `of_agent`, it is over once it is another agent's.
CREATE OR REPLACE FUNCTION eventstore.read_versions(
    owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer
) RETURNS TABLE (latest integer, is_over boolean, version integer, state text, body text, request text)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_sort = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    head record;
    of_owner bytea;
    is_others boolean;
BEGIN
    SELECT * INTO head FROM eventstore.read_tasks(owner_name, ARRAY[of_task], NULL, NULL, NULL);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    latest := head.version;
    is_others := head.agent NOT IN ('', of_agent);
    is_over := head.hidden OR eventstore.is_terminal(head.state) OR is_others;
    IF is_others OR latest <= after THEN
        RETURN NEXT;
        RETURN;
    END IF;
    of_owner := eventstore.owner_named(owner_name);
    FOR version, state, body, request IN
        SELECT e.version, e.state, (
            SELECT p.body FROM eventstore.payloads p
            WHERE p.task_id = e.task_id AND p.context_id = e.context_id AND p.owner = of_owner
              AND p.sequence = e.sequence
        ), e.more ->> 'request'
        FROM eventstore.events e
        WHERE e.task_id = of_task AND e.owner = of_owner AND e.version > after
        ORDER BY e.version LIMIT count
    LOOP
        RETURN NEXT;
        bytes := bytes - coalesce(octet_length(body), 0);
        EXIT WHEN bytes <= 0;
    END LOOP;
END $$;
