-- Remove those of these files that no payload uses. Those in a bucket or the archive keep a row, with no
-- hash, until `forget_file` is told that the object is gone.
CREATE OR REPLACE FUNCTION eventstore.drop_unused_files(ids bytea[], OUT id bytea, OUT bucket text) RETURNS SETOF record
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    its_owner bytea;
    file record;
BEGIN
    FOR id, its_owner IN
        SELECT f.id, f.owner FROM eventstore.files f
        WHERE f.id = ANY (ids) AND eventstore.is_file_abandoned(f.id, f.owner, f.sha256, f.created_at) ORDER BY f.id
    LOOP
        SELECT f.bucket, f.segment, f.sha256, f.created_at INTO file FROM eventstore.files f
        WHERE f.id = drop_unused_files.id AND f.owner = its_owner FOR UPDATE;
        -- An append that held the file may have committed while we waited for it.
        CONTINUE WHEN NOT FOUND OR NOT eventstore.is_file_abandoned(id, its_owner, file.sha256, file.created_at);
        bucket := eventstore.file_place(file.bucket, file.segment);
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
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    DELETE FROM eventstore.files WHERE id = gone AND created_at = '-infinity';
END $$;
