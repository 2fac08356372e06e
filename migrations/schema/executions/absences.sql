CREATE OR REPLACE FUNCTION eventstore.begin_absence(of_owner bytea, task text, its_agent text, how_long interval)
RETURNS void
LANGUAGE sql
BEGIN ATOMIC
    INSERT INTO eventstore.absences VALUES (clock_timestamp(), how_long, of_owner, task, its_agent)
    ON CONFLICT (task_id, owner) DO UPDATE SET (left_at, allowed) = (excluded.left_at, excluded.allowed);
END;

-- A client that has left since `began` has an absence of its own, which stays.
CREATE OR REPLACE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamptz) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.absences
    WHERE task_id = task AND left_at = began
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name);
END;
