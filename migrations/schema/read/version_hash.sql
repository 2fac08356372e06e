-- The hash of the event that made a version. It stands for all that the task was by then.
CREATE OR REPLACE FUNCTION eventstore.version_hash(owner_name text, of_task text, of_version integer) RETURNS bytea
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
BEGIN
    RETURN (SELECT hash FROM eventstore.events WHERE task_id = of_task AND owner = of_owner AND version = of_version);
END $$;
