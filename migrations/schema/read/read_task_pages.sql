-- The next payloads of each task in turn, above its version in `afters`, until they add up to `bytes`.
-- Each row has the version that it goes up to, the hashes of those two versions, the size of what was
-- looked at, and then the columns of `read_tasks`. `through` is NULL if a payload is missing.
-- Without `with_artifacts`, a payload that changes nothing else is left out.
CREATE OR REPLACE FUNCTION eventstore.read_task_pages(
    owner_name text, task_ids text[], afters integer[], with_artifacts boolean, bytes bigint
) RETURNS TABLE (
    through integer, after_hash bytea, through_hash bytea, size bigint,
    task_id text, context_id text, agent text, version integer, state text, status_at timestamptz,
    hidden boolean, redacted boolean, format smallint, bodies text
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_sort = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
    next record;
    kept text[];
BEGIN
    FOR i IN 1 .. cardinality(task_ids) LOOP
        SELECT * INTO task_id, context_id, agent, version, state, status_at, hidden, redacted, format
        FROM eventstore.read_tasks(owner_name, task_ids[i:i], NULL, NULL, NULL);
        through := afters[i];
        after_hash := CASE WHEN through > 0 THEN eventstore.version_hash(owner_name, task_id, through) END;
        through_hash := after_hash;
        size := 0;
        kept := '{}';
        FOR next IN
            SELECT e.version, e.hash, e.type, e.payload_size, (
                SELECT p.body FROM eventstore.payloads p
                WHERE p.task_id = e.task_id AND p.context_id = e.context_id AND p.owner = of_owner
                  AND p.sequence = e.sequence
            ) AS body
            FROM eventstore.events e
            WHERE e.task_id = task_ids[i] AND e.owner = of_owner AND e.version > afters[i] AND NOT redacted
            ORDER BY e.version
        LOOP
            IF next.body IS NULL OR next.version <> through + 1 THEN
                through := NULL;
                EXIT;
            END IF;
            through := next.version;
            through_hash := next.hash;
            size := size + next.payload_size;
            IF with_artifacts OR next.type <> 'task.artifact' OR strpos(next.body, '"patch":') > 0 THEN
                kept := kept || next.body;
            END IF;
            EXIT WHEN size >= bytes;
        END LOOP;
        bodies := array_to_string(kept, E'\x01');
        RETURN NEXT;
        bytes := bytes - size;
        EXIT WHEN bytes <= 0;
    END LOOP;
END $$;
