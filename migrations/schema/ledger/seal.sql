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
    mark eventstore.sealer_mark;
    highest bigint;
    is_settled boolean;
BEGIN
    IF wait THEN
        PERFORM pg_advisory_xact_lock(sealing);
    ELSIF NOT pg_try_advisory_xact_lock(sealing) THEN
        RETURN NULL;
    END IF;
    SELECT coalesce(max(position) + 1, 0) INTO size FROM eventstore.ledger;

    SELECT * INTO mark FROM eventstore.sealer_mark WHERE server_start = pg_postmaster_start_time();
    is_settled := pg_snapshot_xmin(pg_current_snapshot()) > mark.next_after
        AND pg_current_xact_id_if_assigned() IS NULL;

    WITH taken AS (
        DELETE FROM eventstore.unsealed
        WHERE id = ANY (ARRAY(
            SELECT id FROM eventstore.unsealed WHERE id > coalesce(mark.id, 0) ORDER BY id LIMIT most
        ))
        RETURNING *
    ), entered AS (
        INSERT INTO eventstore.ledger (position, sequence, owner, context_id)
        SELECT size + row_number() OVER (ORDER BY id, sequence) - 1, sequence, owner, context_id
        FROM taken, generate_series(first_sequence, last_sequence) sequence
        RETURNING position
    )
    SELECT count(*), max(id), (SELECT count(*) FROM entered) INTO runs, highest, added FROM taken;

    -- A run with a lower id than one that is sealed may still be on its way. So the mark moves in two
    -- steps, the second once every transaction has ended that began to write before the first.
    IF is_settled IS NOT FALSE AND highest > coalesce(mark.next_id, 0) + 1000 THEN
        DELETE FROM eventstore.sealer_mark WHERE only_row;
        INSERT INTO eventstore.sealer_mark
        VALUES (pg_postmaster_start_time(), coalesce(mark.next_id, 0), highest, pg_current_xact_id());
    END IF;

    FOR tile IN size / 256 .. (size + added) / 256 - 1 LOOP
        PERFORM eventstore.grow_tree(tile);
    END LOOP;
    IF eventstore.block_start(size + added) > size THEN
        INSERT INTO eventstore.ending_counts AS c
        SELECT * FROM eventstore.count_endings(eventstore.block_start(size), eventstore.block_start(size + added))
        ON CONFLICT (agent, state, at_most) DO UPDATE
        SET tasks = c.tasks + excluded.tasks, seconds = c.seconds + excluded.seconds;
    END IF;
    RETURN runs;
END $$;
