-- The hash of the event that made a version. It stands for all that the task was by then.
CREATE OR REPLACE FUNCTION eventstore.version_hash(owner_name text, of_task text, of_version integer) RETURNS bytea
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
    RETURN (
        SELECT e.hash FROM eventstore.events e
        WHERE e.task_id = of_task AND e.version = of_version
          AND e.owner = (SELECT n.digest FROM eventstore.owners n WHERE n.name = owner_name)
    );
END $$;
