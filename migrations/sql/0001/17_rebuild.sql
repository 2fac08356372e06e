-- Refold the given contexts whose locks are free, or all of them if `wait` is set, and answer with
-- the positions in the arrays of those that were locked.
CREATE FUNCTION eventstore.refold(owners bytea[], context_ids text[], wait boolean) RETURNS integer[]
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    busy integer[] := '{}';
BEGIN
    FOR i IN 1 .. cardinality(owners) LOOP
        IF wait THEN
            PERFORM pg_advisory_xact_lock(eventstore.context_lock(owners[i], context_ids[i]));
        END IF;
        IF pg_try_advisory_xact_lock(eventstore.context_lock(owners[i], context_ids[i])) THEN
            PERFORM eventstore.refold_context(owners[i], context_ids[i]);
        ELSE
            busy := busy || i;
        END IF;
    END LOOP;
    RETURN busy;
END $$;
