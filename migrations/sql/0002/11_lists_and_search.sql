-- A payload, if it is the one that was recorded. jsonb cannot hold NUL, so NUL becomes U+0001 U+0002,
-- and U+0001 becomes U+0001 U+0003. Escaped backslashes are set aside first.
CREATE FUNCTION eventstore.payload_json(body text, salt bytea, digest bytea) RETURNS jsonb
LANGUAGE sql STABLE
RETURN CASE WHEN eventstore.digest('payload', salt, eventstore.bytes(body)) = digest THEN
    replace(replace(replace(body, E'\\\\', E'\\u005c'), E'\\u0001', E'\\u0001\\u0003'), E'\\u0000', E'\\u0001\\u0002')::jsonb
END;

CREATE FUNCTION eventstore.status_message(payload jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN coalesce(
    jsonb_path_query_first(payload, '$.patch[*] ? (@.path.size() == 1 && @.path[0] == "status").set'),
    jsonb_path_query_first(payload, '$.frame.*.status')
) -> 'message';

-- Why a task was canceled, or NULL if it was not. Lists filter by it and the report groups by it, so
-- the two agree. tests/audit/test_task_list.py holds it to what a branch says.
CREATE FUNCTION eventstore.cancel_reason(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE STRICT
SET enable_seqscan = off
AS $$
DECLARE
    ending record;
    payload jsonb;
    message jsonb;
    inherited jsonb;
    said text;
    -- Not white space, in any locale.
    visible constant text := '[^\t-\r\u001c- \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]';
BEGIN
    SELECT state, version, (
        SELECT eventstore.payload_json(body, salt, e.payload_digest) FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
    ) AS payload INTO ending FROM eventstore.events e
    WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1;
    IF ending.state IS DISTINCT FROM 'TASK_STATE_CANCELED' THEN
        RETURN NULL;
    END IF;
    payload := ending.payload;
    IF payload IS NULL THEN
        PERFORM FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'redaction';
        RETURN CASE WHEN FOUND THEN '(redacted)' ELSE '(damaged)' END;
    END IF;
    IF payload ->> 'reason' ~ visible THEN
        RETURN payload ->> 'reason';
    END IF;
    message := eventstore.status_message(payload);
    IF message IS NULL THEN
        RETURN '(not given)';
    END IF;
    SELECT string_agg(part #>> '{}', E'\n') INTO said FROM jsonb_path_query(message, '$.parts[*].text') part;
    -- A message that the cancel merely inherited from an earlier status is no reason.
    IF ending.version > 1 THEN
        SELECT before INTO inherited FROM (
            SELECT (
                SELECT eventstore.status_message(eventstore.payload_json(body, salt, e.payload_digest))
                FROM eventstore.payloads p
                WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
            ) AS before FROM eventstore.events e
            WHERE task_id = task AND owner = of_owner AND version < ending.version AND eventstore.sets_status(type)
            ORDER BY version DESC OFFSET 0
        ) earlier WHERE before IS NOT NULL LIMIT 1;
    END IF;
    RETURN CASE WHEN said ~ visible AND message IS DISTINCT FROM inherited THEN said ELSE '(not given)' END;
END $$;

-- The original of a task that `rerun` made, or of the rerun that it works for. The link comes with the
-- task's request, or with the first version that has the user's message.
CREATE FUNCTION eventstore.rerun_of(of_owner bytea, task text) RETURNS json
LANGUAGE plpgsql STABLE STRICT
SET enable_seqscan = off
AS $$
DECLARE
    seen text[] := '{}';
    original json;
BEGIN
    WHILE task IS NOT NULL AND task <> ALL (seen) LOOP
        seen := seen || task;
        SELECT links -> 'rerunOf' INTO original FROM (
            SELECT links FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version <= 2
            UNION ALL
            (SELECT links FROM eventstore.events
             WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
             ORDER BY sequence LIMIT 1)
        ) opening WHERE links -> 'rerunOf' IS NOT NULL LIMIT 1;
        EXIT WHEN FOUND;
        SELECT delegated_from INTO task FROM eventstore.tasks WHERE task_id = task AND owner = of_owner;
    END LOOP;
    RETURN original;
END $$;

-- It starts at 0, so the whole log is indexed again by the new rules for words.
ALTER TABLE eventstore.search_progress ADD COLUMN indexed bigint NOT NULL DEFAULT 0;

CREATE OR REPLACE FUNCTION eventstore.index_words(start bigint, finish bigint, threads json) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    r record;
    is_first_release boolean := json_typeof(threads) = 'array';
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.search_lock());
    IF start <> coalesce((
        SELECT CASE WHEN is_first_release THEN position ELSE indexed END FROM eventstore.search_progress WHERE only_row
    ), 0) THEN
        RETURN;
    END IF;
    FOR r IN SELECT * FROM json_to_recordset(CASE WHEN is_first_release THEN threads ELSE threads -> 'rows' END) AS (
        owner bytea, context_id text, task_id text, began_at timestamptz, through bigint, words text[],
        adds boolean
    ) LOOP
        r.adds := r.adds OR is_first_release;
        IF (cardinality(r.words) = 0 AND r.adds IS NOT TRUE) OR EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.owner = r.owner AND e.context_id = r.context_id AND e.type = 'redaction'
              AND e.sequence + 0 > r.through AND coalesce(e.task_id, '') = r.task_id
        ) THEN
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
    IF is_first_release THEN
        INSERT INTO eventstore.search_progress VALUES (true, finish, 0)
        ON CONFLICT (only_row) DO UPDATE SET position = finish;
    ELSE
        INSERT INTO eventstore.search_progress VALUES (true, 0, finish)
        ON CONFLICT (only_row) DO UPDATE SET indexed = finish;
    END IF;
END $$;
