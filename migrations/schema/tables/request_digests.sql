-- The messages that a retry could repeat. A digest is keyed, and goes when its task is redacted.
CREATE TABLE eventstore.request_digests (
    expires_at timestamptz NOT NULL,
    digest     bytea       NOT NULL,
    owner      bytea       NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    request    text COLLATE "C" NOT NULL,
    PRIMARY KEY (digest, owner)
);

CREATE INDEX request_digests_by_task ON eventstore.request_digests (task_id, owner);

CREATE INDEX request_digests_by_expiry ON eventstore.request_digests (expires_at);
