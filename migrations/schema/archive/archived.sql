-- What other queries need to know of the archive.

-- The number of positions that are in the archive. The ledger's rows for them may be gone.
CREATE OR REPLACE FUNCTION eventstore.archived_size() RETURNS bigint
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT end_position FROM eventstore.segments WHERE stage <> 'abandoned' AND stage <> 'writing'
        ORDER BY first_position DESC LIMIT 1
    ), 0);
END $$;

-- The last of a context's events that is in the archive, or 0.
CREATE OR REPLACE FUNCTION eventstore.archived_through(of_owner bytea, of_context text) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((
        SELECT last_sequence FROM eventstore.segment_contexts
        WHERE context_id = of_context AND owner = of_owner AND segment < eventstore.archived_size()
        ORDER BY last_sequence DESC LIMIT 1
    ), 0);
END $$;

-- The events that have positions. In the archive, all that a segment has of a context count as being at
-- the position of the last.
CREATE OR REPLACE VIEW eventstore.placed AS
SELECT position, owner, context_id, sequence FROM eventstore.ledger WHERE position >= eventstore.archived_size()
UNION ALL
SELECT last_position, c.owner, c.context_id, e.sequence FROM eventstore.segment_contexts c, LATERAL (
    SELECT sequence FROM eventstore.events
    WHERE context_id = c.context_id AND owner = c.owner AND sequence BETWEEN c.first_sequence AND c.last_sequence OFFSET 0
) e
WHERE last_position < eventstore.archived_size();

-- Whether a move took content that no redaction has reached. The type is given as a range, as in `redacted_at`.
CREATE OR REPLACE FUNCTION eventstore.has_moved_content(of_owner bytea, task text, payloads integer, last_content bigint)
RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN payloads > 0 AND NOT EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type BETWEEN 'redaction' AND 'redaction'
          AND (links -> 'redacts' ->> 'through')::bigint >= last_content
    );
END $$;

CREATE OR REPLACE VIEW eventstore.unredacted_moves AS
SELECT task_id, owner, context_id, first_sequence, last_sequence, last_content, payloads, bytes
FROM eventstore.moves WHERE eventstore.has_moved_content(owner, task_id, payloads, last_content);

-- The sequence number of a task's last payload, here or in the archive. The empty task stands for a
-- context's events without one. As a set, it is planned as part of its caller's query.
CREATE OR REPLACE FUNCTION eventstore.last_payload(of_owner bytea, of_context text, task text) RETURNS SETOF bigint
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT greatest(
        (SELECT max(sequence) FROM eventstore.payloads WHERE (task_id, context_id, owner) = (task, of_context, of_owner)),
        (SELECT max(last_sequence) FROM eventstore.moves
         WHERE task_id = task AND owner = of_owner AND eventstore.has_moved_content(owner, task_id, payloads, last_content))
    );
END;

-- Redactions share this advisory lock, and the archiver takes it alone to begin a segment or to delete
-- rows. So a redaction either is over before a segment is read, or finds that it has to reach it.
CREATE OR REPLACE FUNCTION eventstore.archive_lock() RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended('eventstore archive', 0);

-- Whether the subtree above this one lies in one segment. Then only a proof of that segment's events
-- needs it, and finds it from the segment's file.
CREATE OR REPLACE FUNCTION eventstore.is_within_segment(height integer, place bigint) RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT (place / 2 + 1) << (height + 1) <= end_position FROM eventstore.segments
        WHERE stage <> 'abandoned' AND stage <> 'writing' AND first_position <= (place / 2) << (height + 1)
        ORDER BY first_position DESC LIMIT 1
    ), false);
END $$;
