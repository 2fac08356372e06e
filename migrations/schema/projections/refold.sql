-- The fold of a task's envelopes, with what is known of those that have left for the archive.
CREATE OR REPLACE FUNCTION eventstore.with_moves(t eventstore.tasks) RETURNS eventstore.tasks
LANGUAGE plpgsql STABLE AS $$
BEGIN
    t.refused_writes := t.refused_writes + (
        SELECT coalesce(sum(refused_writes), 0) FROM eventstore.moves WHERE task_id = t.task_id AND owner = t.owner
    );
    RETURN t;
END $$;

-- Replace one context's headers with the fold of its events. The caller holds the context's lock.
CREATE OR REPLACE FUNCTION eventstore.refold_context(of_owner bytea, of_context text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    its_own eventstore.contexts;
    header eventstore.tasks;
BEGIN
    DELETE FROM eventstore.contexts WHERE context_id = of_context AND owner = of_owner;
    SELECT (folded.c).* INTO its_own FROM (
        SELECT eventstore.fold_context(ROW(e.*) ORDER BY e.sequence) AS c FROM eventstore.events e
        WHERE e.context_id = of_context AND e.owner = of_owner HAVING count(*) > 0
    ) folded;
    IF FOUND THEN
        INSERT INTO eventstore.contexts VALUES (its_own.*);
    END IF;

    DELETE FROM eventstore.tasks
    WHERE context_id = of_context AND owner = of_owner AND first_sequence > 0;
    FOR header IN
        SELECT (folded.t).* FROM (
            SELECT eventstore.with_moves(eventstore.fold_task(ROW(e.*) ORDER BY e.sequence)) AS t FROM eventstore.events e
            WHERE e.context_id = of_context AND e.owner = of_owner AND e.task_id <> ''
            GROUP BY e.task_id
        ) folded
    LOOP
        -- A damaged header may name another context.
        DELETE FROM eventstore.tasks WHERE task_id = header.task_id AND owner = header.owner;
        INSERT INTO eventstore.tasks VALUES (header.*);
    END LOOP;
    RETURN true;
END $$;

-- Refold the given contexts whose locks are free, or all of them if `wait` is set, and answer with
-- the positions in the arrays of those that were locked.
CREATE OR REPLACE FUNCTION eventstore.refold(owners bytea[], context_ids text[], wait boolean) RETURNS integer[]
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    busy integer[] := '{}';
BEGIN
    FOR i IN 1 .. cardinality(owners) LOOP
        IF eventstore.lock_context(owners[i], context_ids[i], wait) THEN
            PERFORM eventstore.refold_context(owners[i], context_ids[i]);
        ELSE
            busy := busy || i;
        END IF;
    END LOOP;
    RETURN busy;
END $$;
