CREATE OR REPLACE FUNCTION eventstore.is_file_used(id bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM eventstore.payloads WHERE files IS NOT NULL AND files @> ARRAY[id]);
