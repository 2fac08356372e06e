-- A task's payloads. The empty task stands for a context's events without one.
CREATE OR REPLACE FUNCTION eventstore.payloads_of(of_owner bytea, of_context text, task text) RETURNS SETOF eventstore.payloads
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM eventstore.payloads WHERE (task_id, context_id, owner) = (task, of_context, of_owner);
END;

-- The payloads that use a file.
CREATE OR REPLACE FUNCTION eventstore.uses_of(id bytea, of_owner bytea) RETURNS TABLE (task_id text, sequence bigint)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT task_id, sequence FROM eventstore.payloads WHERE files IS NOT NULL AND files @> ARRAY[id]
    -- if distributed: it finds the node. On one machine it could only lead to a worse index
      AND owner = of_owner
    -- end if
    ;
END;

CREATE OR REPLACE FUNCTION eventstore.is_file_used(id bytea, of_owner bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM eventstore.uses_of(id, of_owner));

-- Whether it is used, and only by tasks that have moved to the archive.
CREATE OR REPLACE FUNCTION eventstore.is_file_archivable(id bytea, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN (
        SELECT coalesce(bool_and(EXISTS (
            SELECT FROM eventstore.moves m WHERE m.task_id = p.task_id AND m.owner = of_owner AND p.sequence = ANY (m.whole)
        )), false)
        FROM eventstore.uses_of(id, of_owner) p
    );
END $$;

-- The bucket or the folder that has a file, or may have a copy. NULL if only Postgres has it.
CREATE OR REPLACE FUNCTION eventstore.file_place(bucket text, segment bigint) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF bucket IS NOT NULL OR segment IS NULL THEN
        RETURN bucket;
    END IF;
    RETURN (SELECT location || '/files' FROM eventstore.segments WHERE first_position = segment AND stage <> 'abandoned');
END $$;

-- An upload that is still under way after a day has died.
CREATE OR REPLACE FUNCTION eventstore.is_file_abandoned(id bytea, of_owner bytea, sha256 bytea, created_at timestamptz)
RETURNS boolean
LANGUAGE sql STABLE
RETURN (sha256 IS NOT NULL OR created_at < now() - interval '1 day') AND NOT eventstore.is_file_used(id, of_owner);
