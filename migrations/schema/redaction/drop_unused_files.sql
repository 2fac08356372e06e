-- Remove the files, of one owner or of all, that no payload uses. Those in a bucket keep a row, with
-- no hash, until `forget_file` is told that the object is gone.
CREATE OR REPLACE FUNCTION eventstore.drop_unused_files(of_owner bytea) RETURNS TABLE (id bytea, bucket text)
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    its_owner bytea;
BEGIN
    FOR id, its_owner, bucket IN
        SELECT f.id, f.owner, f.bucket FROM eventstore.files f
        WHERE f.owner = coalesce(of_owner, f.owner) AND NOT eventstore.is_file_used(f.id)
          -- An upload that is still under way after a day has died.
          AND (f.sha256 IS NOT NULL OR f.created_at < now() - interval '1 day')
        ORDER BY f.id FOR UPDATE
    LOOP
        -- An append that held the file may have committed while we waited for it.
        CONTINUE WHEN eventstore.is_file_used(id);
        IF bucket IS NULL THEN
            DELETE FROM eventstore.files f WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        ELSE
            UPDATE eventstore.files f SET sha256 = NULL, created_at = '-infinity'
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
