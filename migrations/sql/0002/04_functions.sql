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
          AND (f.sha256 IS NOT NULL OR f.created_at < now() - interval '1 day')
        ORDER BY f.id FOR UPDATE
    LOOP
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

CREATE OR REPLACE FUNCTION eventstore.opens_request(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('request.received', 'request.dequeued', 'execution.resumed');

CREATE OR REPLACE FUNCTION eventstore.closes_request(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('request.answered', 'request.dropped', 'execution.failed', 'execution.stopped');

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
RETURN type IN ('task.hidden', 'context.message', 'note', 'request.retried', 'execution.lost', 'client.disconnected')
    OR type IN ('delegation.started', 'delegation.ended')
    OR eventstore.opens_request(type) OR eventstore.closes_request(type);

CREATE OR REPLACE FUNCTION eventstore.has_room_for_refusal(d eventstore.draft, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN d.body IS NOT NULL AND NOT EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = d.task_id AND owner = of_owner AND version IS NULL AND type = 'write.refused'
        OFFSET 99
    );
END $$;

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
        SELECT e.state, CASE e.type WHEN 'write.unchanged' THEN (e.more ->> 'basedOn')::integer END
        INTO state, version FROM eventstore.events e
        WHERE e.context_id = earlier.context_id AND e.owner = of_owner
          AND e.sequence = earlier.sequence AND e.type <> 'write.refused';
        IF FOUND THEN
            verdict := CASE WHEN version IS NULL THEN 'repeated' ELSE 'unchanged' END;
            sequence := earlier.sequence;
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

    IF verdict = 'finished' AND state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) = state THEN
        sequence := head.sequence;
    ELSIF verdict = 'finished' AND earlier.sequence IS NULL THEN
        IF eventstore.has_room_for_refusal(d, of_owner) THEN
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
    execution jsonb;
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
        execution := drafts -> i -> 'execution';
        IF execution IS NOT NULL AND judged.sequence IS NULL THEN
            judged.verdict := eventstore.judge_execution(d, e.owner, execution, judged.verdict, wait);
        END IF;
        IF drafts -> i ? 'is_invalid' AND judged.verdict IN ('store', 'unchanged') AND judged.sequence IS NULL THEN
            judged.verdict := 'invalid';
        END IF;
        IF drafts -> i ? 'follows' AND judged.verdict = 'store' AND answers[i] ->> 0 NOT IN ('stored', 'repeated') THEN
            judged.verdict := 'stale';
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
            AND (eventstore.is_writable_unversioned(d.type) OR may_redact AND (d.type = 'redaction' OR eventstore.is_administrative(d.type)))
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
            answers := answers || json_build_array(
                CASE WHEN eventstore.is_terminal(judged.state) THEN 'finished' ELSE 'lost' END,
                judged.version, judged.state
            );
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
        IF eventstore.is_terminal(e.state) OR e.type = 'task.hidden' THEN
            PERFORM eventstore.track_ending(e);
        END IF;
        IF execution IS NOT NULL AND judged.verdict = 'store' THEN
            PERFORM eventstore.track_execution(e, execution);
        END IF;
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

CREATE FUNCTION eventstore.is_unused_task_id(task text, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL)
       AND NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NULL);
END $$;

CREATE OR REPLACE FUNCTION eventstore.append_changes(changes jsonb, rest jsonb) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
SET lock_timeout = '200ms'
AS $$
DECLARE
    owner_name text;
    of_owner bytea;
    owners bytea[];
    stored eventstore.events[];
    numbers bigint[];
    answers text;
    beginnings bigint;
    endings bigint;
    projected bigint;
    change jsonb;
BEGIN
    FOR i IN 0 .. jsonb_array_length(changes) - 1 LOOP
        change := changes -> i;
        IF owner_name IS DISTINCT FROM change ->> 'owner' THEN
            owner_name := change ->> 'owner';
            of_owner := CASE WHEN pg_try_advisory_xact_lock_shared(eventstore.owner_lock(owner_name))
                THEN eventstore.enter_name(owner_name, '') END;
        END IF;
        owners := array_append(owners, CASE
            WHEN pg_try_advisory_xact_lock(eventstore.context_lock(of_owner, change ->> 'context_id'))
            THEN of_owner
        END);
        CONTINUE WHEN NOT change ? 'execution';
        IF change -> 'execution' ? 'lease'
            OR eventstore.was_lost(of_owner, change ->> 'task_id', change -> 'execution')
        THEN
            owners[i + 1] := NULL;
        END IF;
    END LOOP;

    WITH accepted AS (
        SELECT d.ordinality AS number, coalesce(head.sequence, 0) + 1 AS sequence,
               greatest(clock_timestamp(), head.recorded_at) AS recorded_at, d.status_at, d.source_at,
               d.expected_version + 1 AS version, octet_length(d.body) AS payload_size, d.format,
               owners[d.ordinality] AS owner, d.context_id, d.task_id, d.agent, d.type, d.state,
               d.actor_kind, d.links::json, d.more::json, d.body, d.idempotency_key, d.fingerprint,
               eventstore.enter_actor(d.actor_kind, d.actor, d.owner, owners[d.ordinality]) AS actor,
               eventstore.enter_subject(d.subject, d.owner, owners[d.ordinality]) AS subject,
               uuid_send(gen_random_uuid()) AS salt, coalesce(head.hash, eventstore.log_id()) AS previous
        FROM jsonb_populate_recordset(NULL::eventstore.draft, changes) WITH ORDINALITY d
        LEFT JOIN LATERAL (
            SELECT sequence, recorded_at, hash, task_id, version, agent, state FROM eventstore.events
            WHERE context_id = d.context_id AND owner = owners[d.ordinality]
            ORDER BY sequence DESC LIMIT 1
        ) head ON true
        WHERE CASE
            WHEN owners[d.ordinality] IS NULL OR d.files IS NOT NULL OR d.body IS NULL
              OR d.expected_version IS NULL OR NOT eventstore.changes_task(d.type) THEN false
            WHEN d.fingerprint IS NULL AND d.idle_for IS NULL AND d.needs_open_request IS NULL AND CASE
                WHEN d.type = 'task.created' THEN head.sequence IS NULL AND d.expected_version = 0
                 AND eventstore.is_unused_task_id(d.task_id, owners[d.ordinality])
                ELSE head.task_id = d.task_id AND head.version = d.expected_version
                 AND head.agent = d.agent AND NOT eventstore.is_terminal(head.state)
            END THEN true
            ELSE eventstore.is_to_be_stored(changes -> d.ordinality::integer - 1, owners[d.ordinality])
        END
    ), new_payloads AS (
        INSERT INTO eventstore.payloads
        SELECT sequence, version, owner, context_id, task_id, salt, idempotency_key, fingerprint, NULL, body
        FROM accepted
    ), queued AS (
        INSERT INTO eventstore.unsealed (first_sequence, last_sequence, owner, context_id)
        SELECT sequence, sequence, owner, context_id FROM accepted
    ), new_events AS (
        INSERT INTO eventstore.events AS e
        SELECT sequence, recorded_at, status_at, source_at, version, payload_size, format, owner,
               context_id, task_id, agent, type, state, actor_kind, actor, database_role, subject,
               NULL, links, more, payload_digest,
               eventstore.event_hash(previous, ROW(
                   sequence, recorded_at, status_at, source_at, version, payload_size, format, owner,
                   context_id, task_id, agent, type, state, actor_kind, actor, database_role, subject,
                   NULL, links, more, payload_digest, NULL
               ))
        FROM (
            SELECT *, session_user::text AS database_role,
                   eventstore.digest('payload', salt, eventstore.bytes(body)) AS payload_digest
            FROM accepted OFFSET 0
        ) a
        RETURNING e
    )
    SELECT ARRAY(SELECT e FROM new_events), array_agg(number), count(*) FILTER (WHERE version = 1),
           count(*) FILTER (WHERE eventstore.is_terminal(state)),
           json_agg(json_build_array('stored', version, state, sequence))::text
    INTO stored, numbers, beginnings, endings, answers FROM accepted;

    IF beginnings < cardinality(stored) THEN
        WITH changed AS (
            UPDATE eventstore.tasks t
            SET version = e.version, state = e.state, status_at = e.status_at, active_at = e.recorded_at,
                requested_at = CASE WHEN NOT eventstore.sets_status(e.type) THEN t.requested_at END,
                open_requests = CASE WHEN eventstore.sets_status(e.type) THEN 0 ELSE t.open_requests END,
                ended_at = CASE WHEN eventstore.is_terminal(e.state) THEN e.recorded_at END,
                ended_by_kind = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor_kind END,
                ended_by = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor END,
                delegated_from = coalesce(t.delegated_from, e.links -> 'delegatedFrom' ->> 'taskId')
            FROM unnest(stored) e
            WHERE e.version > 1
              AND t.ctid = (SELECT ctid FROM eventstore.tasks WHERE task_id = e.task_id AND owner = e.owner)
            RETURNING e.owner, e.context_id, e.sequence, e.recorded_at, e.state
        )
        UPDATE eventstore.contexts c
        SET events = e.sequence, updated_at = e.recorded_at,
            completed = c.completed + (e.state = 'TASK_STATE_COMPLETED')::integer,
            canceled = c.canceled + (e.state = 'TASK_STATE_CANCELED')::integer,
            failed = c.failed + (e.state = 'TASK_STATE_FAILED')::integer,
            rejected = c.rejected + (e.state = 'TASK_STATE_REJECTED')::integer
        FROM changed e
        WHERE c.ctid = (SELECT ctid FROM eventstore.contexts WHERE context_id = e.context_id AND owner = e.owner);
        GET DIAGNOSTICS projected = ROW_COUNT;
        IF projected + beginnings < cardinality(stored) THEN
            PERFORM eventstore.refold_context(owner, context_id) FROM unnest(stored) WHERE version > 1;
        END IF;
    END IF;
    IF beginnings > 0 THEN
        PERFORM eventstore.project_beginnings(stored);
    END IF;

    IF endings > 0 THEN
        PERFORM eventstore.track_ending(e) FROM unnest(stored) e WHERE eventstore.is_terminal(e.state);
    END IF;

    IF rest = '[]' AND cardinality(stored) = jsonb_array_length(changes) THEN
        RETURN answers;
    END IF;
    RETURN eventstore.append_remainder(changes || rest, coalesce(numbers, '{}'), answers::json);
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

CREATE OR REPLACE FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    d jsonb;
    task text;
    scope json;
    doomed bigint[];
    answer text;
    removed bigint := 0;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM pg_advisory_xact_lock(eventstore.context_lock(of_owner, of_context));
    FOR d IN SELECT jsonb_array_elements(drafts) LOOP
        task := d ->> 'task_id';
        scope := (d ->> 'links')::json -> 'redacts';
        IF task IS NOT NULL AND NOT eventstore.is_over(of_owner, task) THEN
            RAISE EXCEPTION 'task % has not ended', task USING ERRCODE = 'ES005';
        END IF;
        IF task IS NOT NULL AND (scope -> 'subject' IS NOT NULL OR scope -> 'only' IS NOT NULL OR EXISTS (
            SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner
              AND version IS NOT NULL AND sequence > (scope ->> 'through')::bigint
        )) THEN
            RAISE EXCEPTION 'task % cannot be redacted in part', task USING ERRCODE = 'ES005';
        END IF;

        doomed := ARRAY(
            SELECT p.sequence FROM eventstore.payloads p
            WHERE p.task_id = coalesce(task, '') AND p.context_id = of_context AND p.owner = of_owner
              AND (SELECT eventstore.covers(scope, e) FROM eventstore.events e
                   WHERE (e.context_id, e.owner, e.sequence) = (of_context, of_owner, p.sequence))
        );
        CONTINUE WHEN cardinality(doomed) = 0 AND (scope -> 'erases' IS NULL OR (
            SELECT links -> 'redacts' ->> 'erases' FROM eventstore.events
            WHERE context_id = of_context AND owner = of_owner ORDER BY sequence DESC LIMIT 1
        ) = scope ->> 'erases');
        PERFORM eventstore.refuse_if_held(eventstore.hold_on(of_owner, of_context, task, scope));

        answer := eventstore.append_drafts(jsonb_build_array(d || jsonb_build_object(
            'type', 'redaction', 'context_id', of_context,
            'owner', (SELECT name FROM eventstore.owners WHERE digest = of_owner)
        )), true, true)::json -> 0 ->> 0;
        IF answer <> 'stored' THEN
            RAISE EXCEPTION 'the redaction was not recorded: %', answer USING ERRCODE = 'ES005';
        END IF;
        DELETE FROM eventstore.payloads
        WHERE task_id = coalesce(task, '') AND context_id = of_context AND owner = of_owner
          AND sequence = ANY (doomed);
        PERFORM pg_advisory_xact_lock(eventstore.search_lock());
        DELETE FROM eventstore.search
        WHERE task_id = coalesce(task, '') AND context_id = of_context AND owner = of_owner;
        DELETE FROM eventstore.request_digests WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.webhooks WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.parked WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.absences WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.remote_children WHERE task_id = task AND owner = of_owner;
        removed := removed + cardinality(doomed);
    END LOOP;
    RETURN removed;
END $$;

CREATE OR REPLACE FUNCTION eventstore.read_versions(
    owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer
) RETURNS TABLE (latest integer, is_over boolean, version integer, state text, body text, request text)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_sort = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    head record;
BEGIN
    SELECT * INTO head FROM eventstore.read_tasks(owner_name, ARRAY[of_task], NULL, NULL, NULL);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    latest := head.version;
    is_over := head.hidden OR eventstore.is_terminal(head.state) OR head.agent <> of_agent;
    IF head.agent <> of_agent OR latest <= after THEN
        RETURN NEXT;
        RETURN;
    END IF;
    FOR version, state, body, request IN
        SELECT e.version, e.state, (
            SELECT p.body FROM eventstore.payloads p
            WHERE p.task_id = e.task_id AND p.context_id = e.context_id AND p.owner = e.owner
              AND p.sequence = e.sequence
        ), e.more ->> 'request'
        FROM eventstore.events e
        WHERE e.task_id = of_task AND e.version > after
          AND e.owner = (SELECT n.digest FROM eventstore.owners n WHERE n.name = owner_name)
        ORDER BY e.version LIMIT count
    LOOP
        RETURN NEXT;
        bytes := bytes - coalesce(octet_length(body), 0);
        EXIT WHEN bytes <= 0;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION eventstore.read_changes(
    owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer
) RETURNS TABLE (latest integer, is_over boolean, version integer, state text, body text)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT latest, is_over, version, state, body
    FROM eventstore.read_versions(owner_name, of_task, of_agent, after, count, bytes);
END;

CREATE FUNCTION eventstore.version_hash(owner_name text, of_task text, of_version integer) RETURNS bytea
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
    RETURN (
        SELECT e.hash FROM eventstore.events e
        WHERE e.task_id = of_task AND e.version = of_version
          AND e.owner = (SELECT n.digest FROM eventstore.owners n WHERE n.name = owner_name)
    );
END $$;
