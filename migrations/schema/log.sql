-- One row: who this log is, and which code may use it.
CREATE TABLE eventstore.log (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Every context's hash chain starts from this id.
    id             bytea   NOT NULL DEFAULT uuid_send(gen_random_uuid()),
    -- Keys the notifications, which any role can listen to, and the digests of requests.
    hint_secret    bytea   NOT NULL DEFAULT uuid_send(gen_random_uuid()),
    -- The number of the last migration that was run to its end.
    schema_version integer NOT NULL,
    -- Code written for this schema version or a later one may run against the database.
    oldest_code    integer NOT NULL
);

CREATE FUNCTION eventstore.log_id() RETURNS bytea
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT id FROM eventstore.log WHERE only_row);
END $$;
