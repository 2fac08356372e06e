-- Each keeps its signature. `migrations/schema/` says what they do.

CREATE OR REPLACE FUNCTION eventstore.put_file(
    new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea
) RETURNS bytea
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
AS $$
DECLARE
    of_owner bytea := eventstore.enter_name(owner_name, '');
    known bytea;
BEGIN
    IF hash IS NOT NULL THEN
        PERFORM pg_advisory_xact_lock(hashtextextended(encode(of_owner || hash, 'hex'), 1));
        SELECT id INTO known FROM eventstore.files WHERE sha256 = hash AND owner = of_owner;
        IF FOUND THEN
            RETURN known;
        END IF;
    END IF;
    IF in_bucket IS NULL AND sha256(content) IS DISTINCT FROM hash THEN
        RAISE EXCEPTION 'the file does not have the hash that was given' USING ERRCODE = 'ES004';
    END IF;
    INSERT INTO eventstore.files AS f (id, owner, sha256, bucket, bytes)
    VALUES (new_id, of_owner, hash, in_bucket, content)
    ON CONFLICT (id, owner) DO UPDATE SET sha256 = hash
    WHERE f.sha256 IS NULL AND f.created_at > '-infinity';
    RETURN new_id;
END $$;

CREATE OR REPLACE FUNCTION eventstore.drop_unused_files(of_owner bytea) RETURNS TABLE (id bytea, bucket text)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    its_owner bytea;
BEGIN
    FOR id, its_owner, bucket IN
        SELECT f.id, f.owner, f.bucket FROM eventstore.files f
        WHERE f.owner = coalesce(of_owner, f.owner) AND NOT eventstore.is_file_used(f.id)
          -- An upload that is still under way after a day has died.
          AND (f.sha256 IS NOT NULL OR f.created_at < now() - interval '1 day')
        ORDER BY f.id FOR UPDATE
    LOOP
        -- An append that held the file may have committed while we waited for it.
        CONTINUE WHEN eventstore.is_file_used(id);
        IF bucket IS NULL THEN
            DELETE FROM eventstore.files f WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        ELSE
            UPDATE eventstore.files f SET sha256 = NULL, created_at = '-infinity'
            WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION eventstore.requested_at(of_owner bytea, task text) RETURNS timestamptz
LANGUAGE sql STABLE
RETURN (
    WITH last_status AS (
        SELECT s AS event, s.sequence FROM eventstore.events s
        WHERE s.task_id = task AND s.owner = of_owner AND s.version IS NOT NULL
          AND eventstore.sets_status(s.type)
        ORDER BY s.version DESC LIMIT 1
    )
    SELECT (eventstore.fold_task(event ORDER BY sequence)).requested_at FROM (
        SELECT event, sequence FROM last_status
        UNION ALL
        SELECT e, e.sequence FROM eventstore.events e
        WHERE e.task_id = task AND e.owner = of_owner AND e.version IS NULL
          AND e.sequence + 0 > coalesce((SELECT sequence FROM last_status), 0)
    ) since
);

CREATE OR REPLACE FUNCTION eventstore.is_writable_unversioned(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.hidden', 'context.message', 'note')
    OR eventstore.opens_request(type) OR eventstore.closes_request(type);

CREATE OR REPLACE FUNCTION eventstore.judge(
    d eventstore.draft, of_owner bytea,
    OUT verdict text, OUT version integer, OUT state text, OUT is_known boolean,
    OUT sequence bigint
)
LANGUAGE plpgsql AS $$
DECLARE
    earlier record;
    head record;
    requested timestamptz;
BEGIN
    SELECT p.version, p.sequence, p.context_id, p.fingerprint INTO earlier
    FROM eventstore.payloads p WHERE p.idempotency_key = d.idempotency_key AND p.owner = of_owner;
    IF FOUND THEN
        IF earlier.fingerprint IS DISTINCT FROM d.fingerprint THEN
            verdict := 'key_reused';
            RETURN;
        END IF;
        -- If the first attempt was refused, this one will be too, below.
        SELECT e.state, CASE e.type WHEN 'write.unchanged' THEN (e.more ->> 'basedOn')::integer END
        INTO state, version FROM eventstore.events e
        WHERE e.context_id = earlier.context_id AND e.owner = of_owner
          AND e.sequence = earlier.sequence AND e.type <> 'write.refused';
        IF FOUND THEN
            verdict := CASE WHEN version IS NULL THEN 'repeated' ELSE 'unchanged' END;
            sequence := earlier.sequence;
            -- The first attempt may not have reached a synchronous standby. A lock is written to
            -- the WAL, so this commit waits for the standby too.
            PERFORM FROM eventstore.log WHERE only_row FOR KEY SHARE;
            version := coalesce(version, earlier.version, (
                SELECT max(e.version) FROM eventstore.events e
                WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
            ));
            RETURN;
        END IF;
    END IF;
    IF d.task_id IS NULL THEN
        verdict := 'store';
        RETURN;
    END IF;

    SELECT e.version, e.state, e.context_id, e.agent, e.recorded_at, e.sequence, EXISTS (
        SELECT FROM eventstore.events h
        WHERE h.task_id = d.task_id AND h.owner = of_owner AND h.version IS NULL
          AND h.type = 'task.hidden'
    ) AS hidden INTO head
    FROM eventstore.events e
    WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1;
    version := coalesce(head.version, 0);
    state := head.state;

    IF version = 0 THEN
        SELECT e.context_id, e.agent INTO head.context_id, head.agent FROM eventstore.events e
        WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NULL
          AND e.type = 'request.received'
        LIMIT 1;
        IF FOUND THEN
            -- A task that was made under a redacted request's id would read as redacted.
            head.hidden := EXISTS (
                SELECT FROM eventstore.events e
                WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NULL
                  AND e.type = 'redaction'
            );
        END IF;
    END IF;
    IF d.idle_for IS NOT NULL OR d.needs_open_request THEN
        requested := eventstore.requested_at(of_owner, d.task_id);
        verdict := CASE
            WHEN d.needs_open_request AND requested IS NULL AND version = 0 THEN 'missing'
            WHEN greatest(head.recorded_at, requested) > clock_timestamp() - d.idle_for THEN 'active'
            -- The agent has answered, and the task waits for a person again.
            WHEN d.needs_open_request AND requested IS NULL AND d.idle_for IS NOT NULL THEN 'active'
        END;
    END IF;
    is_known := head.context_id IS NOT NULL;

    verdict := coalesce(verdict, CASE
        WHEN NOT is_known AND d.type NOT IN ('task.created', 'request.received') THEN 'missing'
        WHEN version = 0 AND d.type <> 'task.created' AND eventstore.changes_task(d.type)
            THEN 'missing'
        WHEN head.agent <> d.agent THEN 'other_agent'
        WHEN head.context_id <> d.context_id THEN 'other_context'
        WHEN d.type = 'task.hidden' AND head.hidden THEN 'unchanged'
        WHEN NOT eventstore.needs_open_task(d.type)
            THEN CASE WHEN d.expected_version <> version THEN 'stale' ELSE 'store' END
        WHEN eventstore.is_terminal(state) THEN 'finished'
        WHEN head.hidden THEN 'hidden'
        WHEN d.type = 'task.created' AND version > 0 THEN 'stale'
        WHEN d.expected_version <> version THEN 'stale'
        WHEN d.body IS NULL THEN CASE WHEN d.keeps_key THEN 'keep_key' ELSE 'unchanged' END
        ELSE 'store'
    END);

    -- To cancel twice is no error and no event: the answer has the first cancel's sequence number.
    -- The verdict stays 'finished', which is what the first release's code goes by.
    IF verdict = 'finished' AND state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) = state THEN
        sequence := head.sequence;
    -- Any other late write is put on record, unless the task has had 100 already.
    ELSIF verdict = 'finished' AND d.body IS NOT NULL AND earlier.sequence IS NULL THEN
        PERFORM FROM eventstore.events r
        WHERE r.task_id = d.task_id AND r.owner = of_owner AND r.version IS NULL
          AND r.type = 'write.refused'
        OFFSET 99 LIMIT 1;
        IF NOT FOUND THEN
            verdict := 'refuse';
        END IF;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION eventstore.append_drafts(drafts jsonb, wait boolean, may_redact boolean) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    d eventstore.draft;
    before eventstore.draft;
    e eventstore.events;
    run eventstore.events[];
    judged record;
    answers json[] := '{}';
    locked boolean;
    task_is_known boolean;
    projected boolean;
    salt bytea;
BEGIN
    FOR i IN 0 .. jsonb_array_length(drafts) - 1 LOOP
        before := d;
        d := jsonb_populate_record(NULL::eventstore.draft, drafts -> i);

        IF run IS NOT NULL AND (d.owner <> before.owner OR d.context_id <> before.context_id
            OR d.task_id IS DISTINCT FROM before.task_id)
        THEN
            projected := eventstore.finish_run(run, task_is_known);
            run := NULL;
        END IF;

        IF i = 0 OR d.owner <> before.owner THEN
            IF NOT pg_try_advisory_xact_lock_shared(eventstore.owner_lock(d.owner)) THEN
                PERFORM pg_advisory_xact_lock_shared(eventstore.owner_lock(d.owner));
            END IF;
            e.owner := eventstore.enter_name(d.owner, '');
        END IF;
        IF i = 0 OR d.owner <> before.owner OR d.context_id <> before.context_id THEN
            locked := pg_try_advisory_xact_lock(eventstore.context_lock(e.owner, d.context_id));
            IF wait AND NOT locked THEN
                PERFORM pg_advisory_xact_lock(eventstore.context_lock(e.owner, d.context_id));
                locked := true;
            END IF;
            -- From here on, these three fields of `e` are the head of the context's chain.
            SELECT h.sequence, h.recorded_at, h.hash INTO e.sequence, e.recorded_at, e.hash
            FROM eventstore.events h WHERE h.context_id = d.context_id AND h.owner = e.owner
            ORDER BY h.sequence DESC LIMIT 1;
            IF NOT FOUND THEN
                e.sequence := 0;
                e.hash := eventstore.log_id();
            END IF;
        END IF;
        IF NOT locked THEN
            answers := answers || json_build_array('busy', NULL, NULL);
            CONTINUE;
        END IF;

        judged := eventstore.judge(d, e.owner);
        -- Its writer found it invalid, and sent it only for the checks that come first.
        IF drafts -> i ? 'is_invalid' AND judged.verdict IN ('store', 'unchanged') AND judged.sequence IS NULL THEN
            judged.verdict := 'invalid';
        END IF;
        IF d.files IS NOT NULL AND judged.verdict IN ('store', 'refuse') THEN
            IF NOT eventstore.hold_files(d.files, e.owner) THEN
                judged.verdict := 'file_gone';
            END IF;
        END IF;
        IF judged.verdict = 'store' AND eventstore.changes_task(d.type) THEN
            e.version := judged.version + 1;
            answers := answers || json_build_array('stored', e.version, d.state, e.sequence + 1);
        ELSIF judged.verdict = 'store'
            AND (eventstore.is_writable_unversioned(d.type) OR may_redact AND d.type = 'redaction')
        THEN
            e.version := NULL;
            answers := answers || json_build_array('stored', judged.version, judged.state, e.sequence + 1);
        ELSIF judged.verdict = 'store' THEN
            RAISE EXCEPTION 'events of type % cannot be appended', d.type USING ERRCODE = 'ES004';
        ELSIF judged.verdict = 'keep_key' THEN
            e.version := NULL;
            d.more := (coalesce(d.more, '{}')::jsonb || jsonb_build_object('basedOn', judged.version))::text;
            d.type := 'write.unchanged';
            d.body := '{}';
            answers := answers || json_build_array('unchanged', judged.version, judged.state);
        ELSIF judged.verdict = 'refuse' THEN
            e.version := NULL;
            d.more := (coalesce(d.more, '{}')::jsonb || jsonb_strip_nulls(jsonb_build_object(
                'attempted', d.type, 'attemptedState', eventstore.state_asked(d),
                'basedOn', d.expected_version
            )))::text;
            d.type := 'write.refused';
            d.links := NULL;
            answers := answers || json_build_array('finished', judged.version, judged.state);
        ELSE
            answers := answers || json_build_array(judged.verdict, judged.version, judged.state, judged.sequence);
            CONTINUE;
        END IF;

        e.actor := eventstore.enter_actor(d.actor_kind, d.actor, d.owner, e.owner);
        e.subject := eventstore.enter_subject(d.subject, d.owner, e.owner);
        salt := uuid_send(gen_random_uuid());
        e.context_id := d.context_id;
        e.sequence := e.sequence + 1;
        e.task_id := d.task_id;
        e.agent := d.agent;
        e.type := d.type;
        e.format := d.format;
        e.state := CASE WHEN e.version IS NOT NULL THEN d.state END;
        e.status_at := CASE WHEN e.version IS NOT NULL THEN d.status_at END;
        e.payload_size := octet_length(d.body);
        e.payload_digest := eventstore.digest('payload', salt, eventstore.bytes(d.body));
        e.files := NULL;
        IF d.files IS NOT NULL THEN
            SELECT json_agg(encode(id, 'hex')) INTO e.files FROM unnest(d.files) id;
        END IF;
        e.recorded_at := greatest(clock_timestamp(), e.recorded_at);
        e.source_at := d.source_at;
        e.actor_kind := d.actor_kind;
        e.database_role := session_user;
        e.links := d.links::json;
        e.more := d.more::json;
        e.hash := eventstore.event_hash(e.hash, e);

        INSERT INTO eventstore.events VALUES (e.*);
        INSERT INTO eventstore.payloads VALUES (
            e.sequence, e.version, e.owner, e.context_id, coalesce(e.task_id, ''),
            salt, d.idempotency_key, d.fingerprint, d.files, d.body
        );
        IF run IS NULL THEN
            task_is_known := judged.is_known;
        END IF;
        run := run || e;
    END LOOP;

    IF run IS NOT NULL THEN
        projected := eventstore.finish_run(run, task_is_known);
    END IF;
    RETURN array_to_json(answers)::text;
END $$;

CREATE OR REPLACE FUNCTION eventstore.append_all(drafts jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    answers text;
BEGIN
    answers := eventstore.append(drafts, true);
    PERFORM FROM json_array_elements(answers::json) answer
    WHERE answer ->> 3 IS NULL AND answer ->> 0 <> 'unchanged';
    IF FOUND THEN
        RAISE SQLSTATE 'ES000';
    END IF;
    RETURN answers;
EXCEPTION WHEN SQLSTATE 'ES000' THEN
    RETURN answers;
END $$;
