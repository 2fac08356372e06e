-- What differs in the tables of a distributed store. Citus wants the owner in every unique key.

ALTER TABLE eventstore.ledger DROP CONSTRAINT ledger_pkey, ADD PRIMARY KEY (position, owner);

-- Each node would draw ids from a range of its own. So a run's id is the time of its last event, in
-- microseconds, which never falls within a context.
ALTER TABLE eventstore.unsealed ALTER id DROP IDENTITY,
    DROP CONSTRAINT unsealed_pkey, ADD PRIMARY KEY (id, first_sequence, context_id, owner);

-- The nodes commit a seal at different moments. Readers go only as far as `settled`: every node has
-- committed the positions below it.
CREATE TABLE eventstore.ledger_head (
    size     bigint NOT NULL,
    settled  bigint NOT NULL,
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row)
);

INSERT INTO eventstore.ledger_head SELECT coalesce(max(position) + 1, 0), coalesce(max(position) + 1, 0) FROM eventstore.ledger;

-- The tasks of owners whose names are erased, so that a new task need not ask every node for one.
CREATE TABLE eventstore.erased_tasks (
    task_id    text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, context_id)
);

INSERT INTO eventstore.erased_tasks
SELECT DISTINCT task_id, context_id FROM eventstore.events
WHERE task_id IS NOT NULL AND owner IN (SELECT digest FROM eventstore.names WHERE salt IS NULL);
