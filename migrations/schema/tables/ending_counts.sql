-- For monitoring: the tasks that ended in the ledger's whole blocks, by how long they took. The sealer
-- adds a block at a time, so no append waits for these rows.
CREATE TABLE eventstore.ending_counts (
    agent   text COLLATE "C" NOT NULL,
    state   text COLLATE "C" NOT NULL,
    at_most double precision NOT NULL,
    tasks   bigint  NOT NULL,
    seconds numeric NOT NULL,
    PRIMARY KEY (agent, state, at_most)
);
