CREATE OR REPLACE FUNCTION eventstore.log_id() RETURNS bytea
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT id FROM eventstore.log WHERE only_row);
END $$;
