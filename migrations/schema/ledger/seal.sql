-- Give positions to the oldest committed runs, `most` of them at most, and answer with how many
-- there were. Unless `wait` is set, the answer is NULL while another sealer is at work.
CREATE OR REPLACE FUNCTION eventstore.seal(most integer, wait boolean) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
SET enable_bitmapscan = off
AS $$
DECLARE
    sealing constant bigint := hashtextextended('eventstore sealer', 0);
    size bigint;
    runs integer;
    added bigint;
BEGIN
    IF wait THEN
        PERFORM pg_advisory_xact_lock(sealing);
    ELSIF NOT pg_try_advisory_xact_lock(sealing) THEN
        RETURN NULL;
    END IF;
    SELECT coalesce(max(position) + 1, 0) INTO size FROM eventstore.ledger;

    WITH taken AS (
        DELETE FROM eventstore.unsealed
        WHERE id = ANY (ARRAY(SELECT id FROM eventstore.unsealed ORDER BY id LIMIT most))
        RETURNING *
    ), entered AS (
        INSERT INTO eventstore.ledger (position, sequence, owner, context_id)
        SELECT size + row_number() OVER (ORDER BY id, sequence) - 1, sequence, owner, context_id
        FROM taken, generate_series(first_sequence, last_sequence) sequence
        RETURNING position
    )
    SELECT (SELECT count(*) FROM taken), (SELECT count(*) FROM entered) INTO runs, added;

    FOR tile IN size / 256 .. (size + added) / 256 - 1 LOOP
        PERFORM eventstore.grow_tree(tile);
    END LOOP;
    RETURN runs;
END $$;
