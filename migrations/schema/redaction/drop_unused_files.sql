-- Remove those of these files that no payload uses. Those in a bucket or the archive keep a row, with no
-- hash, until `forget_file` is told that the object is gone.
CREATE OR REPLACE FUNCTION eventstore.drop_unused_files(ids bytea[], OUT id bytea, OUT bucket text) RETURNS SETOF record
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    its_owner bytea;
BEGIN
    FOR id, its_owner, bucket IN
        SELECT f.id, f.owner, eventstore.file_place(f.bucket, f.segment) FROM eventstore.files f
        WHERE f.id = ANY (ids) AND eventstore.is_file_abandoned(f.id, f.sha256, f.created_at)
        ORDER BY f.id FOR UPDATE
    LOOP
        -- An append that held the file may have committed while we waited for it.
        CONTINUE WHEN eventstore.is_file_used(id);
        IF bucket IS NULL THEN
            DELETE FROM eventstore.files f WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        ELSE
            UPDATE eventstore.files f SET sha256 = NULL, bytes = NULL, created_at = '-infinity'
            WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION eventstore.forget_file(gone bytea) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.files WHERE id = gone AND created_at = '-infinity';
END;
