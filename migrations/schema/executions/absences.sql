CREATE OR REPLACE FUNCTION eventstore.begin_absence(of_owner bytea, task text, its_agent text, how_long interval)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO eventstore.absences VALUES (clock_timestamp(), how_long, of_owner, task, its_agent)
    ON CONFLICT (task_id, owner) DO UPDATE SET (left_at, allowed) = (excluded.left_at, excluded.allowed);
END $$;

-- A client that has left since `began` has an absence of its own, which stays.
CREATE OR REPLACE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamptz) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
BEGIN
    DELETE FROM eventstore.absences WHERE task_id = task AND owner = of_owner AND left_at = began;
END $$;
