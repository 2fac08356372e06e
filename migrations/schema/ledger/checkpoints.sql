CREATE OR REPLACE FUNCTION eventstore.keep_checkpoint(its_key text, its_size bigint, its_note text) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    INSERT INTO eventstore.checkpoints SELECT its_size, its_key, its_note
    WHERE its_size <= eventstore.ledger_size() AND length(its_note) < 20000
    ON CONFLICT DO NOTHING;
    DELETE FROM eventstore.checkpoints WHERE public_key = its_key AND size < (
        SELECT size FROM eventstore.checkpoints WHERE public_key = its_key ORDER BY size DESC OFFSET 999 LIMIT 1
    );
END;
