-- One row: who this log is, and which code may use it.
CREATE TABLE eventstore.log (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Every context's hash chain starts from this id.
    id             bytea   NOT NULL DEFAULT uuid_send(gen_random_uuid()),
    -- Keys the notifications, which any role can listen to, and the digests of requests.
    hint_secret    bytea   NOT NULL DEFAULT uuid_send(gen_random_uuid()),
    -- Set when the functions are applied. Only code of that version may use the store.
    schema_version integer NOT NULL,
    -- The releases of schemas 1 and 2 read this, and then say that they are too old.
    oldest_code    integer NOT NULL DEFAULT 3
);

INSERT INTO eventstore.log (schema_version) VALUES (0);
