CREATE OR REPLACE FUNCTION eventstore.set_affinity(owner_name text, task text, its_settings text) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    INSERT INTO eventstore.affinities
    SELECT now(), t.owner, t.task_id, t.context_id, t.agent, its_settings FROM eventstore.tasks t
    WHERE t.task_id = task AND t.owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name)
      AND NOT t.redacted
    ON CONFLICT (task_id, owner) DO UPDATE SET set_at = excluded.set_at, settings = excluded.settings;
END;
