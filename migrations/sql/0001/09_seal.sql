-- Store the subtree of one full tile of 256 leaves, and those above it that it completes.
CREATE FUNCTION eventstore.grow_tree(tile bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    hashes bytea[] := ARRAY(
        SELECT sha256('\x00'::bytea || (
            SELECT e.hash FROM eventstore.events e
            WHERE e.context_id = l.context_id AND e.owner = l.owner AND e.sequence = l.sequence
        ))
        FROM eventstore.ledger l WHERE l.position >= tile * 256 AND l.position < (tile + 1) * 256
        ORDER BY l.position
    );
    top bytea;
    height smallint := 8;
BEGIN
    FOR halving IN REVERSE 7 .. 0 LOOP
        FOR i IN 1 .. 1 << halving LOOP
            hashes[i] := sha256('\x01'::bytea || hashes[2 * i - 1] || hashes[2 * i]);
        END LOOP;
    END LOOP;
    top := hashes[1];
    -- It is NULL only where someone removed a leaf. Writers go on, and `verify` will say so.
    WHILE top IS NOT NULL LOOP
        INSERT INTO eventstore.tree VALUES (height, tile, top) ON CONFLICT DO NOTHING;
        EXIT WHEN tile % 2 = 0;
        SELECT sha256('\x01'::bytea || hash || top) INTO top FROM eventstore.tree
        WHERE level = height AND index = tile - 1;
        height := height + 1;
        tile := tile / 2;
    END LOOP;
END $$;

-- Give positions to the oldest committed runs, `most` of them at most, and answer with how many
-- there were. Unless `wait` is set, the answer is NULL while another sealer is at work.
CREATE FUNCTION eventstore.seal(most integer, wait boolean) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_bitmapscan = off
SET jit = off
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
