-- The general path.
--
-- Takes a JSON array of drafts, those of one context next to each other, and answers each with
-- [verdict, version, state, sequence]. A refusal is an answer, not an error, so one draft cannot
-- fail its neighbours. Unless `wait` is set, neither can a locked context: it answers "busy".
--
-- Each read is its own statement, so that it sees what committed before the lock.
CREATE FUNCTION eventstore.append_drafts(drafts jsonb, wait boolean, may_redact boolean) RETURNS text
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
        execution := drafts -> i -> 'execution';
        IF execution IS NOT NULL AND judged.sequence IS NULL THEN
            judged.verdict := eventstore.judge_execution(d, e.owner, execution, judged.verdict, wait);
        END IF;
        -- Its writer found it invalid, and sent it only for the checks that come first.
        IF drafts -> i ? 'is_invalid' AND judged.verdict IN ('store', 'unchanged') AND judged.sequence IS NULL THEN
            judged.verdict := 'invalid';
        END IF;
        -- It builds on the draft before it. Another writer's event may have the version of that one.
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
