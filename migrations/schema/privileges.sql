-- Postgres lets everyone run a new function, and so does a restore without privileges. Those that
-- write with their owner's rights are granted role by role.
DO $$
DECLARE
    writing regprocedure;
BEGIN
    FOR writing IN SELECT oid FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace AND prosecdef LOOP
        EXECUTE 'REVOKE EXECUTE ON FUNCTION ' || writing || ' FROM PUBLIC';
    END LOOP;
END $$;
