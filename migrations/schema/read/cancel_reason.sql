-- A payload, if it is the one that was recorded. jsonb cannot hold NUL, so NUL becomes U+0001 U+0002,
-- and U+0001 becomes U+0001 U+0003. Escaped backslashes are set aside first.
CREATE OR REPLACE FUNCTION eventstore.payload_json(body text, salt bytea, digest bytea) RETURNS jsonb
LANGUAGE sql STABLE
RETURN CASE WHEN eventstore.digest('payload', salt, eventstore.bytes(body)) = digest THEN
    replace(replace(replace(body, E'\\\\', E'\\u005c'), E'\\u0001', E'\\u0001\\u0003'), E'\\u0000', E'\\u0001\\u0002')::jsonb
END;

CREATE OR REPLACE FUNCTION eventstore.status_message(payload jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE
RETURN coalesce(
    jsonb_path_query_first(payload, '$.patch[*] ? (@.path.size() == 1 && @.path[0] == "status").set'),
    jsonb_path_query_first(payload, '$.frame.*.status')
) -> 'message';

-- The last status before a version that had a message.
CREATE OR REPLACE FUNCTION eventstore.said_before(of_owner bytea, task text, of_version integer)
RETURNS TABLE (sequence bigint, message jsonb)
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT * FROM (
        SELECT e.sequence, (
            SELECT eventstore.status_message(eventstore.payload_json(body, salt, e.payload_digest))
            FROM eventstore.payloads p
            WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, of_owner, e.sequence)
        ) AS message FROM eventstore.events e
        WHERE task_id = task AND owner = of_owner AND version < of_version AND eventstore.sets_status(type)
        ORDER BY version DESC OFFSET 0
    ) earlier WHERE message IS NOT NULL LIMIT 1;
END;

-- Why a task was canceled, or NULL if it was not. Lists filter by it and the report groups by it, so
-- the two agree. tests/audit/test_task_list.py holds it to what a branch says.
CREATE OR REPLACE FUNCTION eventstore.cancel_reason(of_owner bytea, task text) RETURNS text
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
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, of_owner, e.sequence)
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
    SELECT before.message INTO inherited FROM eventstore.said_before(of_owner, task, ending.version) before;
    RETURN CASE WHEN said ~ visible AND message IS DISTINCT FROM inherited THEN said ELSE '(not given)' END;
END $$;
