-- A dump reads the coordinator's own tables first, and each other node at a later moment. So it can have
-- half of what was written as it began. All that came before is whole, and is left as it is.

CREATE VIEW eventstore.nameless AS
SELECT owner, context_id, sequence FROM eventstore.events
WHERE EXISTS (
    SELECT FROM unnest(ARRAY[owner, actor, subject]) named
    WHERE named IS NOT NULL AND NOT EXISTS (SELECT FROM eventstore.names WHERE digest = named)
);

-- The ledger is kept only as far as the tree has its full tiles, and each position a whole event. The
-- later events wait for positions again, ahead of the others.
WITH tiled AS (
    SELECT coalesce(max((index + 1) << level), 0) AS size FROM eventstore.tree
), unsettled AS (
    DELETE FROM eventstore.ledger WHERE position >= (
        SELECT min(next) FROM tiled, generate_series(size, size + 255) next
        WHERE next = size + 255 OR NOT EXISTS (
            SELECT FROM eventstore.ledger l WHERE position = next AND NOT EXISTS (
                SELECT FROM eventstore.nameless n
                WHERE (n.context_id, n.owner, n.sequence) = (l.context_id, l.owner, l.sequence)
            )
        )
    ) RETURNING *
)
INSERT INTO eventstore.unsealed SELECT position - 9223372036854775807, sequence, sequence, owner, context_id FROM unsettled;

-- An event whose name came too late for the dump is itself from after its start. Its context ends before
-- it, as in a dump of one machine. `mend_headers.sql` folds the headers of these again.
CREATE TABLE eventstore.cut_contexts AS
SELECT owner, context_id, min(sequence) AS sequence
FROM eventstore.unsealed JOIN eventstore.nameless USING (owner, context_id)
WHERE sequence BETWEEN first_sequence AND last_sequence GROUP BY owner, context_id;

DROP VIEW eventstore.nameless;

DO $$
DECLARE
    cut record;
    tasks text[];
    working text;
BEGIN
    FOR cut IN TABLE eventstore.cut_contexts LOOP
        DELETE FROM eventstore.unsealed WHERE (context_id, owner) = (cut.context_id, cut.owner) AND first_sequence >= cut.sequence;
        UPDATE eventstore.unsealed SET last_sequence = least(last_sequence, cut.sequence - 1) WHERE (context_id, owner) = (cut.context_id, cut.owner);
        WITH gone AS (
            DELETE FROM eventstore.events WHERE (context_id, owner) = (cut.context_id, cut.owner) AND sequence >= cut.sequence
            RETURNING coalesce(task_id, '') AS task_id
        ) SELECT array_agg(DISTINCT task_id) INTO tasks FROM gone;
        DELETE FROM eventstore.payloads WHERE task_id = ANY (tasks) AND (context_id, owner) = (cut.context_id, cut.owner) AND sequence >= cut.sequence;
        DELETE FROM eventstore.search WHERE (context_id, owner) = (cut.context_id, cut.owner);
        -- Of the tasks that have gone altogether.
        tasks := ARRAY(
            SELECT unnest(tasks) EXCEPT SELECT task_id FROM eventstore.events WHERE (context_id, owner) = (cut.context_id, cut.owner)
        );
        FOREACH working IN ARRAY '{absences, affinities, leases, parked, remote_children, request_digests, webhooks}'::text[] LOOP
            EXECUTE format('DELETE FROM eventstore.%I WHERE task_id = ANY ($1) AND owner = $2', working) USING tasks, cut.owner;
        END LOOP;
    END LOOP;
END $$;

-- It may be ahead of the index.
DELETE FROM eventstore.search_progress;
