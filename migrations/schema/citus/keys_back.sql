-- Undoes keys.sql, in a store that was restored from a dump of a distributed one.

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
