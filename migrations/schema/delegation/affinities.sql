CREATE OR REPLACE FUNCTION eventstore.set_affinity(owner_name text, task text, its_settings text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
    t record;
BEGIN
    SELECT context_id, agent INTO t FROM eventstore.tasks WHERE task_id = task AND owner = of_owner AND NOT redacted;
    IF FOUND THEN
        INSERT INTO eventstore.affinities VALUES (now(), of_owner, task, t.context_id, t.agent, its_settings)
        ON CONFLICT (task_id, owner) DO UPDATE SET set_at = excluded.set_at, settings = excluded.settings;
    END IF;
END $$;
