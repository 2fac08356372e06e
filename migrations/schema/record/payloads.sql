CREATE OR REPLACE FUNCTION eventstore.is_file_used(id bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM eventstore.payloads WHERE files IS NOT NULL AND files @> ARRAY[id]);

-- An upload that is still under way after a day has died.
CREATE OR REPLACE FUNCTION eventstore.is_file_abandoned(id bytea, sha256 bytea, created_at timestamptz) RETURNS boolean
LANGUAGE sql STABLE
RETURN (sha256 IS NOT NULL OR created_at < now() - interval '1 day') AND NOT eventstore.is_file_used(id);
