CREATE OR REPLACE FUNCTION eventstore.keep_receipt(its_key bytea, its_fingerprint bytea, its_report text)
RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    INSERT INTO eventstore.receipts VALUES (its_key, its_fingerprint, its_report) ON CONFLICT DO NOTHING;
END;
