-- Events get their place in one global order after they commit, so that no commit takes a global
-- lock. An append leaves a row here for each run of a context's events.
CREATE TABLE eventstore.unsealed (
    -- Drawn under the context's lock, so in each context it follows the order of the events.
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    first_sequence bigint NOT NULL,
    last_sequence  bigint NOT NULL,
    owner          bytea  NOT NULL,
    context_id     text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

-- The id up to which `unsealed` is empty for good. While a snapshot is open, as in pg_dump, its
-- deleted rows stay, and the sealer would read them all each time.
CREATE TABLE eventstore.sealer_mark (
    -- It holds only on the server that set it, since ids of transactions mean nothing elsewhere.
    server_start timestamptz NOT NULL,
    id           bigint      NOT NULL,
    next_id      bigint      NOT NULL,
    next_after   xid8        NOT NULL,
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

-- Consecutive positions from 0. They are the order of the feed, and the leaves of the tree.
CREATE TABLE eventstore.ledger (
    position   bigint PRIMARY KEY,
    sequence   bigint NOT NULL,
    owner      bytea  NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    UNIQUE (context_id, owner, sequence)
);

-- The RFC 6962 hashes of complete subtrees of 2^level leaves, from 256 leaves up. They only save
-- work: whatever uses one checks the result against a root. Of the archive's, few stay.
CREATE TABLE eventstore.tree (
    level smallint NOT NULL,
    index bigint   NOT NULL,
    hash  bytea    NOT NULL,
    PRIMARY KEY (level, index)
);
