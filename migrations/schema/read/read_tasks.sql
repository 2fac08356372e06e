-- The reads that servers make all day. As functions they keep their plans on the indexes, and keep
-- them through a pooler that has no prepared statements.

-- Tasks as of a version or a time (NULL for now): the head, and the payloads above version `after`
-- with the character U+0001 between them. A NULL `after` asks for the head alone.
CREATE OR REPLACE FUNCTION eventstore.read_tasks(
    owner_name text, task_ids text[], after integer, up_to integer, until timestamptz
) RETURNS TABLE (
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
    marks text[];
    last_sequence bigint;
    first_sequence bigint := 0;
BEGIN
    FOREACH task_id IN ARRAY task_ids LOOP
        SELECT e.context_id, e.agent, e.version, e.state, e.status_at, e.format, e.sequence, ARRAY(
            SELECT h.type FROM eventstore.events h
            WHERE h.task_id = read_tasks.task_id AND h.owner = of_owner AND h.version IS NULL
              AND h.type = ANY ('{redaction, task.hidden}')
        ) INTO context_id, agent, version, state, status_at, format, last_sequence, marks
        FROM eventstore.events e
        WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner
          AND e.version <= coalesce(up_to, 2147483647) AND e.recorded_at <= coalesce(until, 'infinity')
        ORDER BY e.version DESC LIMIT 1;
        CONTINUE WHEN NOT FOUND;
        IF agent = '' THEN
            agent := eventstore.agent_of(of_owner, task_id);
        END IF;
        hidden := 'task.hidden' = ANY (marks);
        redacted := 'redaction' = ANY (marks);

        IF after > 0 THEN
            SELECT e.sequence INTO first_sequence FROM eventstore.events e
            WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner AND e.version <= after
            ORDER BY e.version DESC LIMIT 1;
        END IF;
        IF after IS NOT NULL THEN
            SELECT array_to_string(ARRAY(
                SELECT p.body FROM eventstore.payloads p
                WHERE p.task_id = read_tasks.task_id AND p.context_id = read_tasks.context_id
                  AND p.owner = of_owner AND p.version IS NOT NULL
                  AND p.sequence > first_sequence AND p.sequence <= last_sequence
                ORDER BY p.sequence
            ), E'\x01') INTO bodies;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;
