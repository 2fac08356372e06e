CREATE OR REPLACE FUNCTION eventstore.is_file_used(id bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM eventstore.payloads WHERE files IS NOT NULL AND files @> ARRAY[id]);

-- Whether it is used, and only by tasks that have moved to the archive.
CREATE OR REPLACE FUNCTION eventstore.is_file_archivable(id bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN (
    SELECT coalesce(bool_and(EXISTS (
        SELECT FROM eventstore.moves m WHERE m.task_id = p.task_id AND m.owner = p.owner AND p.sequence = ANY (m.whole)
    )), false)
    FROM eventstore.payloads p WHERE files IS NOT NULL AND files @> ARRAY[id]
);

-- The bucket or the folder that has a file, or may have a copy. NULL if only Postgres has it.
CREATE OR REPLACE FUNCTION eventstore.file_place(bucket text, segment bigint) RETURNS text
LANGUAGE sql STABLE
RETURN coalesce(bucket, (SELECT location || '/files' FROM eventstore.segments WHERE first_position = segment AND stage <> 'abandoned'));

-- An upload that is still under way after a day has died.
CREATE OR REPLACE FUNCTION eventstore.is_file_abandoned(id bytea, sha256 bytea, created_at timestamptz) RETURNS boolean
LANGUAGE sql STABLE
RETURN (sha256 IS NOT NULL OR created_at < now() - interval '1 day') AND NOT eventstore.is_file_used(id);
