-- Postgres lets everyone run a new function, and so does a restore without privileges. Those that
-- write with their owner's rights are granted role by role, and never follow their caller's search path.
DO $$
DECLARE
    writing regprocedure;
BEGIN
    FOR writing IN SELECT oid FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace AND prosecdef LOOP
        EXECUTE 'REVOKE EXECUTE ON FUNCTION ' || writing || ' FROM PUBLIC';
        EXECUTE 'ALTER FUNCTION ' || writing || ' SET search_path = pg_catalog, pg_temp SET jit = off';
        -- if distributed: with one connection to each node, a transaction sees its own writes and has its own locks
        EXECUTE 'ALTER FUNCTION ' || writing || ' SET citus.multi_shard_modify_mode = sequential';
        -- end if
    END LOOP;
END $$;
