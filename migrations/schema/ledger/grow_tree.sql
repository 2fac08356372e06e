-- Store the subtrees of the tiles of 256 leaves that have become full between two sizes, and those above them
-- that they complete.
CREATE OR REPLACE FUNCTION eventstore.grow_tree(since bigint, until bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    tile bigint;
    hashes bytea[];
    top bytea;
    height smallint;
BEGIN
    FOR tile, hashes IN
        SELECT position / 256, array_agg(sha256('\x00'::bytea || (
            SELECT e.hash FROM eventstore.events e
            WHERE e.context_id = l.context_id AND e.owner = l.owner AND e.sequence = l.sequence
        )) ORDER BY position)
        FROM eventstore.ledger l WHERE position >= since / 256 * 256 AND position < until / 256 * 256
        GROUP BY 1 ORDER BY 1
    LOOP
        FOR halving IN REVERSE 7 .. 0 LOOP
            FOR i IN 1 .. 1 << halving LOOP
                hashes[i] := sha256('\x01'::bytea || hashes[2 * i - 1] || hashes[2 * i]);
            END LOOP;
        END LOOP;
        top := hashes[1];
        height := 8;
        -- It is NULL only where someone removed a leaf. Writers go on, and `verify` will say so.
        WHILE top IS NOT NULL LOOP
            INSERT INTO eventstore.tree VALUES (height, tile, top) ON CONFLICT DO NOTHING;
            EXIT WHEN tile % 2 = 0;
            SELECT sha256('\x01'::bytea || hash || top) INTO top FROM eventstore.tree
            WHERE level = height AND index = tile - 1;
            height := height + 1;
            tile := tile / 2;
        END LOOP;
    END LOOP;
END $$;
