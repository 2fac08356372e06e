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

-- if distributed: see above
CREATE OR REPLACE FUNCTION eventstore.has_unsettled() RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (SELECT size > settled FROM eventstore.ledger_head);
END $$;
-- end if
