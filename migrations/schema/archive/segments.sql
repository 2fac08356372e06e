-- The stages of a segment. Each call can be repeated. The caller has the archive's turn, but may have
-- lost it, so each checks the stage that it finds.

-- Before any file is written, so that none is ever unaccounted for. False if it is not the next one.
CREATE OR REPLACE FUNCTION eventstore.begin_segment(its_name text, its_location text, since bigint, until bigint, size bigint)
RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.archive_lock());
    IF since <> eventstore.archived_size() OR until <= since OR until % 256 <> 0
        OR until > eventstore.ledger_size()
    THEN
        RETURN false;
    END IF;
    INSERT INTO eventstore.segments (first_position, end_position, payload_bytes, stage, name, location)
    VALUES (since, until, size, 'writing', its_name, its_location) ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RETURN EXISTS (SELECT FROM eventstore.segments WHERE name = its_name AND stage = 'writing');
    END IF;
    INSERT INTO eventstore.segment_contexts
    SELECT since, c.first_sequence, c.last_sequence, c.first_position, c.last_position, e.recorded_at,
           sum(c.events) OVER (ORDER BY c.owner, c.context_id) - c.events, c.owner, c.context_id, e.hash
    FROM (
        SELECT owner, context_id, min(sequence) AS first_sequence, max(sequence) AS last_sequence,
               min(position) AS first_position, max(position) AS last_position, count(*) AS events
        FROM eventstore.ledger WHERE position >= since AND position < until GROUP BY owner, context_id
    ) c, LATERAL (
        SELECT recorded_at, hash FROM eventstore.events
        WHERE (context_id, owner, sequence) = (c.context_id, c.owner, c.last_sequence) LIMIT 1
    ) e;
    RETURN true;
END $$;

-- Give up the segment that was being written. Gives those whose files are to be deleted. Each is given
-- for an hour, since an upload may still have been under way.
CREATE OR REPLACE FUNCTION eventstore.abandon_segments() RETURNS SETOF eventstore.segments
LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.archive_lock());
    UPDATE eventstore.segments SET stage = 'abandoned', begun_at = now() WHERE stage = 'writing';
    RETURN QUERY SELECT * FROM eventstore.segments WHERE stage = 'abandoned';
END $$;

-- Once their files are gone. Until then, a redaction of their contexts has to wait for that.
CREATE OR REPLACE FUNCTION eventstore.forget_segments(names text[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    kept bigint[];
BEGIN
    DELETE FROM eventstore.segments WHERE name = ANY (names) AND stage = 'abandoned' AND begun_at < now() - interval '1 hour';
    DELETE FROM eventstore.segment_contexts
    WHERE last_position >= eventstore.archived_size() AND NOT EXISTS (SELECT FROM eventstore.segments WHERE stage = 'writing');
    kept := ARRAY(SELECT first_position FROM eventstore.segments WHERE stage <> 'abandoned');
    DELETE FROM eventstore.rewrites_due WHERE segment <> ALL (kept);
END $$;

-- Put the files' hashes on the ledger: those of a segment that was read back, or that of a payload file
-- which is about to take another's place. False if the segment is not at that stage.
CREATE OR REPLACE FUNCTION eventstore.file_segment(act jsonb) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    digest constant bytea := decode(act -> 'facts' ->> 'payloadsSha256', 'hex');
    segment eventstore.segments;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.archive_lock());
    SELECT * INTO segment FROM eventstore.segments WHERE name = act -> 'facts' ->> 'segment' FOR UPDATE;
    IF segment.payloads_sha256 = digest THEN
        RETURN true;
    END IF;
    IF (CASE act ->> 'type' WHEN 'archive.written' THEN segment.stage = 'writing' ELSE segment.stage IN ('filed', 'moved') END) IS NOT TRUE THEN
        RETURN false;
    END IF;
    PERFORM eventstore.record_act(act, '^archive$');
    UPDATE eventstore.segments SET payloads_sha256 = digest WHERE name = segment.name;
    UPDATE eventstore.segments SET stage = 'filed' WHERE name = segment.name AND stage = 'writing';
    RETURN true;
END $$;

-- The payload file with this hash is in place, and the older ones are gone. If another was put on the
-- ledger meanwhile, this one may have undone it, so the rewrite is due again.
CREATE OR REPLACE FUNCTION eventstore.end_rewrite(its_name text, digest bytea, done bigint[]) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    DELETE FROM eventstore.rewrites_due WHERE id = ANY (done);
    INSERT INTO eventstore.rewrites_due (segment)
    SELECT first_position FROM eventstore.segments WHERE name = its_name AND payloads_sha256 <> digest;
END $$;

-- After a restore, any payload file that a redaction concerns may be older or newer than the database.
CREATE OR REPLACE FUNCTION eventstore.doubt_segments() RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    INSERT INTO eventstore.rewrites_due (segment) SELECT DISTINCT c.segment
    FROM eventstore.events r JOIN eventstore.segment_contexts c USING (context_id, owner) WHERE r.type = 'redaction';
END $$;
