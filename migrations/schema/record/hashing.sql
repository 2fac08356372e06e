-- These small functions have no SET clause so that Postgres can inline them. Their bodies are
-- parsed now, so a caller's search_path cannot change what they mean.

-- SHA-256 of the fields, each behind its length in four bytes, with -1 for NULL. That is what
-- follows the 20-byte header in an array's binary form.
CREATE OR REPLACE FUNCTION eventstore.digest(VARIADIC fields bytea[]) RETURNS bytea
LANGUAGE sql STABLE
RETURN sha256(substring(array_send(fields) FROM 21));

CREATE OR REPLACE FUNCTION eventstore.bytes(value text) RETURNS bytea
LANGUAGE sql STABLE
RETURN convert_to(value, 'UTF8');

CREATE OR REPLACE FUNCTION eventstore.bytes(value bigint) RETURNS bytea
LANGUAGE sql IMMUTABLE
RETURN int8send(value);

CREATE OR REPLACE FUNCTION eventstore.bytes(value timestamptz) RETURNS bytea
LANGUAGE sql STABLE
RETURN int8send((extract(epoch FROM value) * 1000000)::bigint);
