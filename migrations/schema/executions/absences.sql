-- A client that has left since `began` has an absence of its own, which stays.
CREATE OR REPLACE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamptz) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.absences
    WHERE task_id = task AND left_at = began
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name);
END;
