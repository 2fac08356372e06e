-- Undoes keys.sql, in a store that was restored from a dump of a distributed one.

-- A dump reads the coordinator's own tables first, and each other node at a later moment. So the ledger
-- is kept only as far as it has no gap, and the tree has its full tiles. That is all that could be read
-- when the dump began. Later events wait for positions again, ahead of the others.
WITH tiled AS (
    SELECT coalesce(max((index + 1) << level), 0) AS size FROM eventstore.tree
), unsettled AS (
    DELETE FROM eventstore.ledger WHERE position >= (
        SELECT min(next) FROM tiled, generate_series(size, size + 255) next
        WHERE next = size + 255 OR NOT EXISTS (SELECT FROM eventstore.ledger WHERE position = next)
    ) RETURNING *
)
INSERT INTO eventstore.unsealed SELECT position - 9223372036854775807, sequence, sequence, owner, context_id FROM unsettled;

-- It may be ahead of the index, too.
DELETE FROM eventstore.search_progress;

DROP TABLE eventstore.ledger_head, eventstore.erased_tasks;

ALTER TABLE eventstore.ledger DROP CONSTRAINT ledger_pkey, ADD PRIMARY KEY (position);

ALTER TABLE eventstore.unsealed DROP CONSTRAINT unsealed_pkey;

-- Below all that will be drawn, in the same order.
UPDATE eventstore.unsealed u SET id = numbered.id FROM (
    SELECT owner, context_id, first_sequence, row_number() OVER (ORDER BY id, first_sequence) AS id FROM eventstore.unsealed
) numbered
WHERE (u.owner, u.context_id, u.first_sequence) = (numbered.owner, numbered.context_id, numbered.first_sequence);

ALTER TABLE eventstore.unsealed ADD PRIMARY KEY (id), ALTER id ADD GENERATED ALWAYS AS IDENTITY;

SELECT setval(pg_get_serial_sequence('eventstore.unsealed', 'id'), max(id)) FROM eventstore.unsealed;

DELETE FROM eventstore.sealer_mark;
