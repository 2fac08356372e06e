-- Large file parts, once per owner. Events name a file by its random id, and only payloads and this
-- table have its hash, so that nothing of a redacted file is left to test a guess against.
CREATE TABLE eventstore.files (
    id         bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    owner      bytea NOT NULL,
    -- NULL while an upload to a bucket is under way, and once the file is being removed.
    sha256     bytea,
    -- The object is at `bucket`/`id`. With no bucket, the bytes are here.
    bucket     text,
    bytes      bytea,
    -- Set before it is copied to the archive, where it lies beside that segment. `bytes` is emptied afterwards.
    segment    bigint,
    PRIMARY KEY (id, owner),
    UNIQUE (sha256, owner)
);

-- Files are mostly compressed already.
ALTER TABLE eventstore.files ALTER bytes SET STORAGE EXTERNAL;
