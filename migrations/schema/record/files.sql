-- Store a file, and answer with the id under which the owner has it. For a bucket it is called
-- twice: without the hash before the upload, so that no object is ever unaccounted for, and with it
-- afterwards. An owner who is `known_as` a digest stays that one, even if the name is erased meanwhile.
CREATE OR REPLACE FUNCTION eventstore.put_file(
    new_id bytea, owner_name text, known_as bytea, hash bytea, in_bucket text, content bytea
) RETURNS bytea
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner bytea := coalesce(known_as, eventstore.enter_name(owner_name, ''));
    known bytea;
BEGIN
    IF hash IS NOT NULL THEN
        PERFORM pg_advisory_xact_lock(hashtextextended(encode(of_owner || hash, 'hex'), 1));
        SELECT id INTO known FROM eventstore.files WHERE sha256 = hash AND owner = of_owner;
        IF FOUND THEN
            -- It comes back from the archive, on which live work must not depend.
            UPDATE eventstore.files SET bytes = content
            WHERE id = known AND owner = of_owner AND segment IS NOT NULL AND bytes IS NULL AND content IS NOT NULL;
            RETURN known;
        END IF;
    END IF;
    IF in_bucket IS NULL AND sha256(content) IS DISTINCT FROM hash THEN
        RAISE EXCEPTION 'the file does not have the hash that was given' USING ERRCODE = 'ES004';
    END IF;
    INSERT INTO eventstore.files AS f (id, owner, sha256, bucket, bytes)
    VALUES (new_id, of_owner, hash, in_bucket, content)
    ON CONFLICT (id, owner) DO UPDATE SET sha256 = hash
    WHERE f.sha256 IS NULL AND f.created_at > '-infinity';
    RETURN new_id;
END $$;

-- Whether all these files are the owner's. If so, none can be removed before this transaction ends.
CREATE OR REPLACE FUNCTION eventstore.hold_files(ids bytea[], of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN cardinality(ids) = (
        SELECT count(*) FROM (
            SELECT FROM eventstore.files
            WHERE id = ANY (ids) AND owner = of_owner AND sha256 IS NOT NULL FOR KEY SHARE
        ) held
    );
END $$;
