CREATE OR REPLACE FUNCTION eventstore.search_lock() RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended('eventstore search', 0);

-- How much of the ledger the index has seen.
CREATE OR REPLACE FUNCTION eventstore.indexed_size() RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((SELECT indexed FROM eventstore.search_progress WHERE only_row), 0);
END $$;

-- Index what was read for the positions from `start` up to `finish`, unless another process has
-- got there first. Each row says `through` which event it was read: one that a redaction has
-- overtaken is left out, and comes again when that redaction's position does. A row that `adds`
-- has only the latest words of a long task.
CREATE OR REPLACE FUNCTION eventstore.index_words(start bigint, finish bigint, threads json) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    r record;
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.search_lock());
    IF start <> eventstore.indexed_size() THEN
        RETURN;
    END IF;
    FOR r IN SELECT * FROM json_to_recordset(threads) AS (
        owner bytea, context_id text, task_id text, began_at timestamptz, through bigint, words text[],
        adds boolean
    ) LOOP
        IF (cardinality(r.words) = 0 AND NOT r.adds) OR (CASE WHEN r.task_id = '' THEN EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.owner = r.owner AND e.context_id = r.context_id AND e.sequence > r.through
              AND e.type || '' = 'redaction' AND e.task_id IS NULL
        ) ELSE eventstore.redacted_at(r.owner, r.task_id) > r.through END) THEN
            DELETE FROM eventstore.search
            WHERE task_id = r.task_id AND context_id = r.context_id AND owner = r.owner;
        ELSIF r.adds THEN
            CONTINUE WHEN cardinality(r.words) = 0;
            BEGIN
                INSERT INTO eventstore.search AS s
                VALUES (r.began_at, r.owner, r.context_id, r.task_id, array_to_tsvector(r.words))
                ON CONFLICT (task_id, context_id, owner) DO UPDATE SET words = s.words || excluded.words
                WHERE length(ts_delete(excluded.words, tsvector_to_array(s.words))) > 0;
            EXCEPTION WHEN program_limit_exceeded THEN
                -- The mark of a task with more words than a tsvector holds.
                UPDATE eventstore.search SET words = array_to_tsvector('{*}')
                WHERE task_id = r.task_id AND context_id = r.context_id AND owner = r.owner;
            END;
        ELSE
            INSERT INTO eventstore.search AS s
            VALUES (r.began_at, r.owner, r.context_id, r.task_id, array_to_tsvector(r.words))
            ON CONFLICT (task_id, context_id, owner) DO UPDATE
            SET began_at = excluded.began_at, words = excluded.words
            WHERE (s.began_at, s.words) <> (excluded.began_at, excluded.words);
        END IF;
    END LOOP;
    INSERT INTO eventstore.search_progress VALUES (true, finish) ON CONFLICT (only_row) DO UPDATE SET indexed = finish;
END $$;
