-- A segment is a range of the ledger's positions, as two Parquet files: its envelopes, and its payloads.
CREATE TABLE eventstore.segments (
    first_position  bigint NOT NULL,
    end_position    bigint NOT NULL,
    payload_bytes   bigint NOT NULL,
    begun_at        timestamptz NOT NULL DEFAULT now(),
    -- 'writing', and then 'abandoned' or else 'filed': checked, and on the ledger. 'moved' once what
    -- may leave Postgres has left.
    stage           text COLLATE "C" NOT NULL,
    -- It has a random part, so that no two attempts write to one file.
    name            text COLLATE "C" PRIMARY KEY,
    location        text NOT NULL,
    -- Of the payload file that was put on the ledger last.
    payloads_sha256 bytea
);

CREATE UNIQUE INDEX segments_in_order ON eventstore.segments (first_position) WHERE stage <> 'abandoned';

-- A context's events in one segment. They are next to each other in its files.
CREATE TABLE eventstore.segment_contexts (
    -- Its first position.
    segment          bigint NOT NULL,
    first_sequence   bigint NOT NULL,
    last_sequence    bigint NOT NULL,
    first_position   bigint NOT NULL,
    last_position    bigint NOT NULL,
    last_recorded_at timestamptz NOT NULL,
    first_row        integer NOT NULL,
    owner            bytea  NOT NULL,
    context_id       text COLLATE "C" NOT NULL,
    last_hash        bytea  NOT NULL,
    PRIMARY KEY (context_id, owner, last_sequence)
);

CREATE INDEX segment_contexts_in_order ON eventstore.segment_contexts (last_position);

-- A task's events between two sequence numbers, which have left Postgres. `eventstore.model.landmarks`
-- says which of them stay, and `verify` works each row out again from the files.
CREATE TABLE eventstore.moves (
    first_sequence bigint  NOT NULL,
    last_sequence  bigint  NOT NULL,
    -- Of the payloads that left and had content: the last one's sequence number, their size and their number.
    last_content   bigint  NOT NULL,
    bytes          bigint  NOT NULL,
    payloads       integer NOT NULL,
    -- Of the envelopes that left. `usage` has what each said of model calls.
    refused_writes integer NOT NULL,
    extra_frames   integer NOT NULL,
    owner          bytea   NOT NULL,
    context_id     text COLLATE "C" NOT NULL,
    task_id        text COLLATE "C" NOT NULL,
    -- The envelopes that stay, and those of them whose payloads stay too.
    kept           bigint[] NOT NULL,
    whole          bigint[] NOT NULL,
    usage          json,
    PRIMARY KEY (task_id, owner, last_sequence)
);

CREATE INDEX moves_in_context ON eventstore.moves (context_id, owner, last_sequence) WHERE first_sequence > 0;

-- A segment whose payload file may still have what was redacted of this owner's. NULL is any owner.
CREATE TABLE eventstore.rewrites_due (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    segment bigint NOT NULL,
    owner   bytea
);
