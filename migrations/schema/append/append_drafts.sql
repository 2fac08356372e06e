CREATE OR REPLACE FUNCTION eventstore.insert_events(new_events eventstore.events[], new_payloads eventstore.payloads[])
RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    -- if distributed: Citus takes one INSERT at a time
    INSERT INTO eventstore.events SELECT * FROM unnest(new_events);
    -- else
    WITH envelopes AS (INSERT INTO eventstore.events SELECT * FROM unnest(new_events))
    -- end if
    INSERT INTO eventstore.payloads SELECT * FROM unnest(new_payloads);
END $$;

-- Takes a JSON array of drafts, those of one context next to each other, and answers each with
-- [verdict, version, state, sequence]. A refusal is an answer, not an error, so one draft cannot
-- fail its neighbours. Unless `wait` is set, neither can a locked context or owner: it answers "busy".
--
-- Each read is its own statement, so that it sees what committed before the lock. A write costs more to
-- start than to run, so the events wait and are inserted together, unless the next draft must see them.
CREATE OR REPLACE FUNCTION eventstore.append_drafts(drafts jsonb, wait boolean, may_redact boolean) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    d eventstore.draft;
    before eventstore.draft;
    e eventstore.events;
    waiting eventstore.events[];
    waiting_payloads eventstore.payloads[];
    waiting_tasks text[];
    stored eventstore.events[];
    known boolean[];
    judged record;
    answers json[] := '{}';
    i integer := 0;
    has_owner_lock boolean;
    is_new_owner boolean;
    locked boolean;
    is_withheld boolean;
    runs_on boolean;
    salt bytea;
    verdict eventstore.verdict;
    -- The type of the event that the draft leaves, if it leaves one.
    recorded text;
    earlier eventstore.verdict;
BEGIN
    WHILE i < jsonb_array_length(drafts) LOOP
        before := d;
        earlier := verdict;
        d := jsonb_populate_record(NULL::eventstore.draft, drafts -> i);
        i := i + 1;

        -- The next of a task's run needs only the event before it, which `e` is, and was fenced with it.
        runs_on := d.follows AND earlier = 'stored' AND d.fingerprint IS NULL
            AND (d.owner, d.context_id, d.task_id, d.agent) = (before.owner, e.context_id, e.task_id, e.agent)
            AND d.expected_version = e.version AND NOT eventstore.is_terminal(e.state);
        IF runs_on IS NOT TRUE AND waiting IS NOT NULL
            AND (d.context_id = before.context_id OR d.task_id = ANY (waiting_tasks))
            AND (earlier = 'stored' AND eventstore.tells_of_work(before.type) AND d.idle_for IS NULL
                 AND (d.owner, d.context_id, d.task_id) = (before.owner, before.context_id, before.task_id)) IS NOT TRUE
        THEN
            PERFORM eventstore.insert_events(waiting, waiting_payloads);
            waiting := NULL;
            waiting_payloads := NULL;
            waiting_tasks := NULL;
        END IF;

        IF d.owner IS DISTINCT FROM before.owner THEN
            -- if distributed: the name leads to the node that has its lock. It is read again under that lock
            e.owner := eventstore.owner_named(d.owner);
            -- end if
            has_owner_lock := eventstore.take_lock(e.owner, eventstore.owner_lock(d.owner), true, wait) IS NOT FALSE;
            SELECT digest INTO e.owner FROM eventstore.names WHERE name = d.owner AND scope = ''
            -- if distributed: one that was entered since has not been locked. It is found again below
              AND digest = e.owner
            -- end if
            ;
            is_new_owner := NOT FOUND;
            IF is_new_owner THEN
                -- A digest that has nothing. The name is entered only once there is an event for it.
                e.owner := uuid_send(gen_random_uuid());
            END IF;
        END IF;
        IF d.owner IS DISTINCT FROM before.owner OR d.context_id <> before.context_id THEN
            locked := has_owner_lock AND eventstore.lock_context(e.owner, d.context_id, wait);
            -- From here on, `e` is the context's last event, as far as the judge and the chain need it.
            SELECT h.sequence, h.recorded_at, h.hash, h.context_id, h.task_id, h.version, h.state, h.agent
            INTO e.sequence, e.recorded_at, e.hash, e.context_id, e.task_id, e.version, e.state, e.agent
            FROM eventstore.events h WHERE h.context_id = d.context_id AND h.owner = e.owner
            ORDER BY h.sequence DESC LIMIT 1;
            IF NOT FOUND THEN
                e.sequence := 0;
                e.hash := eventstore.log_id();
            END IF;
        END IF;
        IF NOT locked THEN
            answers := answers || json_build_array('busy'::eventstore.verdict, NULL, NULL, NULL);
            CONTINUE;
        END IF;

        judged := eventstore.judge_draft(d, e);
        verdict := judged.verdict;
        recorded := NULL;
        IF judged.sequence IS NULL THEN
            IF verdict = 'stored' AND (NOT judged.is_known OR d.type = 'context.message') THEN
                verdict := eventstore.judge_beginning(d, e.owner, wait);
            END IF;
            IF runs_on IS NOT TRUE AND NOT d.terms IS NULL THEN
                verdict := coalesce(eventstore.judge_terms(d, e.owner, verdict, wait), verdict);
            END IF;
            IF d.is_invalid AND verdict IN ('stored', 'unchanged') THEN
                verdict := 'invalid';
            ELSIF d.follows AND verdict = 'stored' AND earlier NOT IN ('stored', 'repeated') THEN
                verdict := 'stale';
            ELSIF verdict = 'stored' THEN
                recorded := d.type;
            ELSIF verdict = 'unchanged' AND d.keeps_key AND d.body IS NULL THEN
                recorded := 'write.unchanged';
            ELSIF verdict IN ('finished', 'lost') AND eventstore.has_room_for_refusal(d, e.owner) THEN
                recorded := 'write.refused';
            END IF;
        END IF;

        -- A redacted task is over, so only what a finished task takes can come to it.
        is_withheld := judged.is_known AND NOT eventstore.needs_open_task(recorded) AND recorded NOT IN ('note', 'redaction')
            AND (judged.version = 0 OR judged.is_hidden OR eventstore.is_terminal(judged.state));
        IF is_withheld THEN
            is_withheld := eventstore.redacted_at(e.owner, d.task_id) > 0;
        END IF;
        IF is_withheld THEN
            d := eventstore.without_content(d);
        END IF;
        IF recorded IS NOT NULL AND d.files IS NOT NULL AND NOT eventstore.hold_files(d.files, e.owner) THEN
            verdict := 'needs_file';
            recorded := NULL;
        END IF;
        IF recorded IS NOT NULL AND is_new_owner THEN
            -- The draft is judged again, since another writer may have entered the name first.
            PERFORM eventstore.enter_name(d.owner, '');
            i := i - 1;
            d.owner := NULL;
            verdict := earlier;
            CONTINUE;
        END IF;

        IF verdict <> 'stored' THEN
            answers := answers || json_build_array(verdict, judged.version, judged.state, judged.sequence);
            CONTINUE WHEN recorded IS NULL;
            e.version := NULL;
            d.more := (coalesce(d.more, '{}')::jsonb || CASE
                WHEN verdict = 'unchanged' THEN jsonb_build_object('basedOn', judged.version)
                ELSE jsonb_strip_nulls(jsonb_build_object(
                    'attempted', d.type, 'attemptedState', eventstore.state_asked(d), 'basedOn', d.expected_version
                ))
            END)::text;
            d.body := coalesce(d.body, '{}');
            d.links := CASE WHEN verdict = 'unchanged' THEN d.links END;
        ELSIF eventstore.changes_task(d.type) THEN
            e.version := judged.version + 1;
            answers := answers || json_build_array(verdict, e.version, d.state, e.sequence + 1);
        ELSIF eventstore.is_writable_unversioned(d.type)
            OR may_redact AND (d.type = 'redaction' OR eventstore.is_administrative(d.type))
        THEN
            e.version := NULL;
            answers := answers || json_build_array(verdict, judged.version, judged.state, e.sequence + 1);
        ELSE
            RAISE EXCEPTION 'events of type % cannot be appended', d.type USING ERRCODE = 'ES004';
        END IF;

        e.actor := eventstore.enter_actor(d.actor_kind, d.actor, d.owner, e.owner);
        e.subject := eventstore.enter_subject(d.subject, d.owner, e.owner);
        salt := uuid_send(gen_random_uuid());
        e.context_id := d.context_id;
        e.sequence := e.sequence + 1;
        e.task_id := d.task_id;
        e.agent := d.agent;
        e.type := recorded;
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

        waiting := waiting || e;
        waiting_tasks := waiting_tasks || e.task_id;
        waiting_payloads := waiting_payloads || ROW(
            e.sequence, e.version, e.owner, e.context_id, coalesce(e.task_id, ''),
            salt, d.idempotency_key, d.fingerprint, d.files, d.body
        )::eventstore.payloads;
        stored := stored || e;
        known := known || judged.is_known;
        IF eventstore.is_terminal(e.state) OR e.type = 'task.hidden' THEN
            PERFORM eventstore.track_ending(e);
        END IF;
        IF verdict = 'stored' AND NOT d.terms IS NULL AND (runs_on IS NOT TRUE OR (d.terms).lease IS NOT NULL) THEN
            PERFORM eventstore.track_terms(e, d.terms);
        END IF;
    END LOOP;

    IF stored IS NOT NULL THEN
        PERFORM eventstore.insert_events(waiting, waiting_payloads);
        PERFORM eventstore.project(stored, known);
    END IF;
    RETURN array_to_json(answers)::text;
END $$;
