-- The content, apart from the envelopes so that it can be removed. So is everything derived from it.
CREATE TABLE eventstore.payloads (
    sequence        bigint NOT NULL,
    version         integer,
    owner           bytea  NOT NULL,
    context_id      text COLLATE "C" NOT NULL,
    -- Empty for an event without a task.
    task_id         text COLLATE "C" NOT NULL,
    salt            bytea  NOT NULL,
    idempotency_key bytea  NOT NULL,
    -- Of the request, when the caller chose the key.
    fingerprint     bytea,
    -- The files that it uses.
    files           bytea[],
    -- The exact JSON text that was hashed. jsonb would refuse NUL, and write numbers its own way.
    body            text   NOT NULL,
    -- A task's payloads lie together in this index, and are read in one range.
    PRIMARY KEY (task_id, context_id, owner, sequence),
    CONSTRAINT payloads_idempotency_key UNIQUE (idempotency_key, owner)
);

CREATE INDEX payloads_by_file ON eventstore.payloads USING gin (files) WHERE files IS NOT NULL;
