-- if distributed: Citus cannot feed an INSERT from a DELETE that runs on every node
CREATE OR REPLACE FUNCTION eventstore.assign_positions(since bigint, highest bigint) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    taken eventstore.unsealed[];
    added bigint;
BEGIN
    WITH gone AS (DELETE FROM eventstore.unsealed WHERE id <= highest RETURNING *)
    SELECT array_agg(ROW(gone.*)::eventstore.unsealed ORDER BY id, first_sequence) INTO taken FROM gone;
    INSERT INTO eventstore.ledger (position, sequence, owner, context_id)
    SELECT since + row_number() OVER (ORDER BY ordinality, sequence) - 1, sequence, owner, context_id
    FROM unnest(taken) WITH ORDINALITY, generate_series(first_sequence, last_sequence) sequence;
    GET DIAGNOSTICS added = ROW_COUNT;
    UPDATE eventstore.ledger_head SET size = since + added;
    RETURN coalesce(cardinality(taken), 0);
END $$;
-- end if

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
    highest bigint;
    -- if distributed: see below
    assigned bigint;
    -- else
    mark eventstore.sealer_mark;
    is_settled boolean;
    -- end if
BEGIN
    IF NOT eventstore.lock_here(sealing, false, wait) THEN
        RETURN NULL;
    END IF;
    size := eventstore.ledger_size();

    -- if distributed: the nodes commit at different moments, so positions can be read only from the next call on
    -- The nodes are read at different moments too. What committed before any of these runs began is
    -- there by the time of the DELETE, and has a lower id.
    SELECT max(id) INTO highest FROM (SELECT id FROM eventstore.unsealed ORDER BY id LIMIT most) oldest;
    IF highest IS NULL AND size = (SELECT h.size FROM eventstore.ledger_head h) THEN
        RETURN 0;
    END IF;
    -- This waits on each node until that has committed the last call's positions.
    UPDATE eventstore.ledger_head h SET settled = h.size RETURNING h.size INTO assigned;
    added := assigned - size;
    runs := 0;
    IF highest IS NOT NULL THEN
        runs := eventstore.assign_positions(assigned, highest);
    END IF;
    -- else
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
    -- end if

    IF (size + added) / 256 > size / 256 THEN
        PERFORM eventstore.grow_tree(size, size + added);
    END IF;
    IF eventstore.block_start(size + added) > size THEN
        INSERT INTO eventstore.ending_counts AS c
        SELECT * FROM eventstore.count_endings(eventstore.block_start(size), eventstore.block_start(size + added))
        ON CONFLICT (agent, state, at_most) DO UPDATE
        SET tasks = c.tasks + excluded.tasks, seconds = c.seconds + excluded.seconds;
    END IF;
    RETURN runs;
END $$;
