-- Store the subtree of one full tile of 256 leaves, and those above it that it completes.
CREATE OR REPLACE FUNCTION eventstore.grow_tree(tile bigint) RETURNS void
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
