-- Delete what these moves say has left. One that another archiver has made already is passed over.
CREATE OR REPLACE FUNCTION eventstore.move_events(given json) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
AS $$
DECLARE
    -- if distributed: see below
    m eventstore.moves;
    -- else
    made eventstore.moves[];
    -- end if
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.archive_lock());
    -- if distributed: a statement that is for one owner goes to one node
    FOR m IN SELECT * FROM json_populate_recordset(NULL::eventstore.moves, given) LOOP
        PERFORM FROM eventstore.moves WHERE task_id = m.task_id AND owner = m.owner AND last_sequence >= m.first_sequence;
        CONTINUE WHEN FOUND;
        INSERT INTO eventstore.moves VALUES (m.*);
        DELETE FROM eventstore.payloads WHERE task_id = m.task_id AND context_id = m.context_id AND owner = m.owner
          AND sequence BETWEEN m.first_sequence AND m.last_sequence AND sequence <> ALL (m.whole);
        DELETE FROM eventstore.events WHERE context_id = m.context_id AND owner = m.owner
          AND sequence BETWEEN m.first_sequence AND m.last_sequence AND task_id || '' = m.task_id AND sequence <> ALL (m.kept);
    END LOOP;
    -- else
    WITH entered AS (
        INSERT INTO eventstore.moves SELECT * FROM json_populate_recordset(NULL::eventstore.moves, given) m
        WHERE NOT EXISTS (SELECT FROM eventstore.moves WHERE task_id = m.task_id AND owner = m.owner AND last_sequence >= m.first_sequence)
        RETURNING moves
    )
    SELECT array_agg(moves) INTO made FROM entered;
    DELETE FROM eventstore.payloads p USING unnest(made) m
    WHERE p.task_id = m.task_id AND p.context_id = m.context_id AND p.owner = m.owner
      AND p.sequence BETWEEN m.first_sequence AND m.last_sequence AND p.sequence <> ALL (m.whole);
    DELETE FROM eventstore.events e USING unnest(made) m
    WHERE e.context_id = m.context_id AND e.owner = m.owner AND e.sequence BETWEEN m.first_sequence AND m.last_sequence
      AND e.task_id || '' = m.task_id AND e.sequence <> ALL (m.kept);
    -- end if
END $$;

-- After a segment's last move. The ledger's rows go too, and the tree's, as far as they may.
CREATE OR REPLACE FUNCTION eventstore.end_moves(its_name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
SET enable_hashjoin = off
SET enable_mergejoin = off
AS $$
DECLARE
    s record;
    until bigint;
BEGIN
    UPDATE eventstore.segments SET stage = 'moved' WHERE name = its_name AND stage = 'filed';
    SELECT first_position, end_position INTO s FROM eventstore.segments WHERE name = its_name;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    until := least(s.end_position, eventstore.block_start(eventstore.ledger_size() - 1));
    DELETE FROM eventstore.ledger WHERE position < until;
    DELETE FROM eventstore.tree USING generate_series(8, 62) height
    WHERE level = height::smallint AND index >= s.first_position >> height AND index < s.end_position >> height
      AND eventstore.is_within_segment(level, index);
END $$;

-- A large file leaves in two steps: before its upload, and once that is checked. It may only while every
-- payload that uses it is of a task that has moved. False if it does not, or is gone.
CREATE OR REPLACE FUNCTION eventstore.move_file(its_id bytea, of_owner bytea, to_segment bigint, is_uploaded boolean)
RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    -- An append that holds the file commits first.
    PERFORM FROM eventstore.files WHERE id = its_id AND owner = of_owner FOR UPDATE;
    IF NOT eventstore.is_file_archivable(its_id, of_owner) THEN
        RETURN false;
    END IF;
    UPDATE eventstore.files
    SET segment = coalesce(segment, to_segment), bytes = CASE WHEN NOT is_uploaded THEN bytes END
    WHERE id = its_id AND owner = of_owner AND bucket IS NULL;
    RETURN FOUND;
END $$;
