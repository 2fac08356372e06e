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

-- Consecutive positions from 0. They are the order of the feed, and the leaves of the tree.
CREATE TABLE eventstore.ledger (
    position   bigint PRIMARY KEY,
    sequence   bigint NOT NULL,
    owner      bytea  NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    UNIQUE (context_id, owner, sequence)
);

-- The RFC 6962 hashes of complete subtrees of 2^level leaves, from 256 leaves up. They only save
-- work: whatever uses one checks the result against a root.
CREATE TABLE eventstore.tree (
    level smallint NOT NULL,
    index bigint   NOT NULL,
    hash  bytea    NOT NULL,
    PRIMARY KEY (level, index)
);

-- Where each named reader of the feed has got to.
CREATE TABLE eventstore.consumers (
    name     text COLLATE "C" PRIMARY KEY,
    position bigint NOT NULL,
    cursor   text   NOT NULL
);

-- Never backwards, or a reader that is being replaced could make its successor repeat events.
-- A NULL cursor forgets the consumer.
CREATE FUNCTION eventstore.save_cursor(consumer text, at_position bigint, its_cursor text)
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.consumers WHERE name = consumer AND its_cursor IS NULL;
    INSERT INTO eventstore.consumers AS c
    SELECT consumer, at_position, its_cursor WHERE its_cursor IS NOT NULL
    ON CONFLICT (name) DO UPDATE SET position = excluded.position, cursor = excluded.cursor
    WHERE excluded.position > c.position;
END;
