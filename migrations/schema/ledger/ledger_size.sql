-- The number of positions that can be read.
CREATE OR REPLACE FUNCTION eventstore.ledger_size() RETURNS bigint
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    -- if distributed: some nodes may have later positions, while others have yet to commit theirs
    RETURN (SELECT settled FROM eventstore.ledger_head);
    -- else
    RETURN (SELECT coalesce(max(position) + 1, 0) FROM eventstore.ledger);
    -- end if
END $$;

-- if distributed: for the sealer to see whether it has moved. The one above says what it was when the statement began
CREATE OR REPLACE FUNCTION eventstore.ledger_size_now() RETURNS bigint
LANGUAGE plpgsql AS $$
BEGIN
    RETURN eventstore.ledger_size();
END $$;
-- end if
