-- The search index: the words of each task, and of each context's events without a task. It follows
-- the ledger, off the write path. It only finds candidates: a hit is confirmed in the content.
-- Disposable.
CREATE TABLE eventstore.search (
    -- When its first event was recorded.
    began_at   timestamptz NOT NULL,
    owner      bytea NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    -- Empty for the events without a task.
    task_id    text COLLATE "C" NOT NULL,
    words      tsvector NOT NULL,
    PRIMARY KEY (task_id, context_id, owner)
);

CREATE INDEX search_by_word ON eventstore.search USING gin (words);

CREATE INDEX search_by_time ON eventstore.search (began_at) WHERE began_at > '-infinity';

-- How much of the ledger the index has seen. No row is none of it.
CREATE TABLE eventstore.search_progress (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    indexed  bigint NOT NULL DEFAULT 0
);
