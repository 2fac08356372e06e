-- The tasks whose streaming client has left, and that are to be canceled unless someone comes back.
CREATE TABLE eventstore.absences (
    left_at timestamptz NOT NULL,
    allowed interval    NOT NULL,
    owner   bytea       NOT NULL,
    task_id text COLLATE "C" NOT NULL,
    agent   text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, owner)
);

-- A client that has left since `began` has an absence of its own, which stays.
CREATE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamptz) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.absences
    WHERE task_id = task AND left_at = began
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name);
END;
