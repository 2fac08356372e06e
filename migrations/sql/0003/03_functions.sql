-- Agents by their cards' names, a delegation's intent, and requests that never reached the agent.

CREATE FUNCTION eventstore.agent_of(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT agent FROM eventstore.events
        WHERE task_id = task AND owner = of_owner
          AND agent = '(unnamed)' AND (version IS NOT NULL OR type = 'request.received')
        LIMIT 1
    ), (
        SELECT more -> 'agentCard' ->> 'name' FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
          AND more -> 'agentCard' ->> 'name' <> ''
        ORDER BY sequence LIMIT 1
    ), '');
END $$;

CREATE FUNCTION eventstore.is_same_agent(d eventstore.draft, of_owner bytea, stored text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    its_agent text := eventstore.agent_of(of_owner, d.task_id);
BEGIN
    IF its_agent = '' THEN
        its_agent := CASE
            WHEN d.type = 'client.disconnected' OR d.agent = '(unnamed)' THEN d.agent
            ELSE coalesce(d.more::json -> 'agentCard' ->> 'name', '')
        END;
    END IF;
    RETURN stored IN ('', its_agent) AND d.agent IN ('', its_agent);
END $$;

CREATE OR REPLACE FUNCTION eventstore.is_writable_unversioned(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.hidden', 'context.message', 'note', 'request.retried', 'execution.lost', 'client.disconnected')
    OR type IN ('delegation.requested', 'delegation.started', 'delegation.ended')
    OR eventstore.opens_request(type) OR eventstore.closes_request(type);

CREATE OR REPLACE FUNCTION eventstore.needs_open_task(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.changes_task(type) OR type IN ('request.received', 'request.answered', 'delegation.requested');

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
        WHEN head.agent <> d.agent AND NOT eventstore.is_same_agent(d, of_owner, head.agent)
            THEN 'other_agent'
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
    -- Any other late write is put on record.
    ELSIF verdict = 'finished' AND earlier.sequence IS NULL THEN
        IF eventstore.has_room_for_refusal(d, of_owner) THEN
            verdict := 'refuse';
        END IF;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION eventstore.read_tasks(
    owner_name text, task_ids text[], after integer, up_to integer, until timestamptz
) RETURNS TABLE (
    task_id text, context_id text, agent text, version integer, state text, status_at timestamptz,
    hidden boolean, redacted boolean, format smallint, bodies text
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET enable_sort = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    of_owner bytea;
    marks text[];
    last_sequence bigint;
    first_sequence bigint := 0;
BEGIN
    SELECT n.digest INTO of_owner FROM eventstore.owners n WHERE n.name = owner_name;
    FOREACH task_id IN ARRAY task_ids LOOP
        SELECT e.context_id, e.agent, e.version, e.state, e.status_at, e.format, e.sequence, ARRAY(
            SELECT h.type FROM eventstore.events h
            WHERE h.task_id = read_tasks.task_id AND h.owner = of_owner AND h.version IS NULL
              AND h.type = ANY ('{redaction, task.hidden}')
        ) INTO context_id, agent, version, state, status_at, format, last_sequence, marks
        FROM eventstore.events e
        WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner
          AND e.version <= coalesce(up_to, 2147483647) AND e.recorded_at <= coalesce(until, 'infinity')
        ORDER BY e.version DESC LIMIT 1;
        CONTINUE WHEN NOT FOUND;
        IF agent = '' THEN
            agent := eventstore.agent_of(of_owner, task_id);
        END IF;
        hidden := 'task.hidden' = ANY (marks);
        redacted := 'redaction' = ANY (marks);

        IF after > 0 THEN
            SELECT e.sequence INTO first_sequence FROM eventstore.events e
            WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner AND e.version <= after
            ORDER BY e.version DESC LIMIT 1;
        END IF;
        IF after IS NOT NULL THEN
            SELECT array_to_string(ARRAY(
                SELECT p.body FROM eventstore.payloads p
                WHERE p.task_id = read_tasks.task_id AND p.context_id = read_tasks.context_id
                  AND p.owner = of_owner AND p.version IS NOT NULL
                  AND p.sequence > first_sequence AND p.sequence <= last_sequence
                ORDER BY p.sequence
            ), E'\x01') INTO bodies;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION eventstore.track_execution(e eventstore.events, execution jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    step text := execution ->> 'lease';
    its_request text := execution ->> 'request';
BEGIN
    IF step IN ('take', 'resume') THEN
        INSERT INTO eventstore.leases VALUES (
            e.recorded_at, e.recorded_at, NULL, make_interval(secs => (execution ->> 'seconds')::float),
            (execution ->> 'holder')::uuid, (execution ->> 'attempt')::integer, e.owner, e.task_id,
            its_request, e.context_id, e.agent, execution ->> 'replica'
        )
        ON CONFLICT (task_id, owner, request) DO UPDATE
        SET (taken_at, lost_at, duration, holder, attempt, replica)
          = (excluded.taken_at, NULL, excluded.duration, excluded.holder, excluded.attempt, excluded.replica);
    ELSIF step = 'release' THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND request = its_request;
    ELSIF step = 'lose' THEN
        UPDATE eventstore.leases SET lost_at = e.recorded_at
        WHERE task_id = e.task_id AND owner = e.owner AND request = its_request;
    END IF;
    -- Where nobody fails or resumes an orphan, its client may carry on with a new message.
    IF execution ? 'replaces_lost' THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND lost_at IS NOT NULL;
    END IF;
    IF execution ? 'digest' THEN
        INSERT INTO eventstore.request_digests VALUES (
            e.recorded_at + make_interval(secs => (execution ->> 'window')::float),
            decode(execution ->> 'digest', 'hex'), e.owner, e.task_id, its_request
        )
        ON CONFLICT (digest, owner) DO UPDATE
        SET (expires_at, task_id, request) = (excluded.expires_at, excluded.task_id, excluded.request);
    END IF;
    IF execution ? 'unreached' THEN
        DELETE FROM eventstore.request_digests WHERE task_id = e.task_id AND owner = e.owner AND request = its_request;
    END IF;
    IF execution ? 'webhook' THEN
        PERFORM eventstore.put_webhook(e.owner, e.task_id, e.agent, execution -> 'webhook');
    END IF;
    IF execution ? 'child' THEN
        PERFORM eventstore.track_remote_child(e, execution);
    END IF;
    IF execution ? 'absence' THEN
        INSERT INTO eventstore.absences VALUES (
            e.recorded_at, make_interval(secs => (execution ->> 'absence')::float), e.owner, e.task_id, e.agent
        )
        ON CONFLICT (task_id, owner) DO UPDATE SET (left_at, allowed) = (excluded.left_at, excluded.allowed);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION eventstore.next_task(t eventstore.tasks, e eventstore.events)
RETURNS eventstore.tasks
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF t.task_id IS NULL THEN
        t.owner := e.owner;
        t.task_id := e.task_id;
        t.context_id := e.context_id;
        t.agent := e.agent;
        t.subject := e.subject;
        t.first_sequence := e.sequence;
        t.created_at := e.recorded_at;
        t.active_at := e.recorded_at;
        t.version := 0;
        t.open_requests := 0;
        t.refused_writes := 0;
        t.hidden := false;
        t.redacted := false;
    END IF;
    IF t.agent = '' AND (e.version IS NOT NULL OR e.type = 'request.received') THEN
        t.agent := e.agent;
    END IF;
    IF e.links IS NOT NULL AND t.delegated_from IS NULL THEN
        t.delegated_from := e.links -> 'delegatedFrom' ->> 'taskId';
    END IF;
    IF e.version IS NOT NULL THEN
        IF eventstore.sets_status(e.type) THEN
            t.requested_at := NULL;
            t.open_requests := 0;
        END IF;
        t.version := e.version;
        t.state := e.state;
        t.status_at := e.status_at;
        t.active_at := e.recorded_at;
        IF eventstore.is_terminal(e.state) THEN
            t.ended_at := e.recorded_at;
            t.ended_by_kind := e.actor_kind;
            t.ended_by := e.actor;
        END IF;
    ELSIF eventstore.opens_request(e.type) AND t.ended_at IS NULL THEN
        -- One that waited its turn was counted on arrival, unless a status has come since.
        t.open_requests := greatest(t.open_requests + (e.type = 'request.received')::integer, 1);
        t.requested_at := e.recorded_at;
        t.active_at := e.recorded_at;
    ELSIF eventstore.closes_request(e.type) THEN
        t.open_requests := greatest(t.open_requests - 1, 0);
        t.requested_at := CASE WHEN t.open_requests > 0 THEN t.requested_at END;
    ELSIF e.type = 'write.refused' THEN
        t.refused_writes := t.refused_writes + 1;
    ELSIF e.type = 'task.hidden' THEN
        t.hidden := true;
    ELSIF e.type = 'redaction' THEN
        t.redacted := true;
    END IF;
    RETURN t;
END $$;

CREATE OR REPLACE FUNCTION eventstore.project(run eventstore.events[], task_is_known boolean) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    opening eventstore.events := run[1];
    e eventstore.events;
    t eventstore.tasks;
    c eventstore.contexts;
    task_is_new boolean;
    context_is_new boolean;
BEGIN
    IF opening.sequence > 1 THEN
        SELECT * INTO c FROM eventstore.contexts
        WHERE context_id = opening.context_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    IF task_is_known THEN
        SELECT * INTO t FROM eventstore.tasks
        WHERE task_id = opening.task_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    task_is_new := t.task_id IS NULL;
    context_is_new := c.context_id IS NULL;

    FOREACH e IN ARRAY run LOOP
        c := eventstore.next_context(c, e);
        t := eventstore.next_task(t, e);
    END LOOP;

    IF context_is_new THEN
        INSERT INTO eventstore.contexts VALUES (c.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.contexts
        SET (events, updated_at, tasks, completed, canceled, failed, rejected)
          = (c.events, c.updated_at, c.tasks, c.completed, c.canceled, c.failed, c.rejected)
        WHERE context_id = c.context_id AND owner = c.owner;
    END IF;

    IF opening.task_id IS NULL THEN
        NULL;
    ELSIF task_is_new THEN
        INSERT INTO eventstore.tasks VALUES (t.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.tasks
        SET (version, state, status_at, active_at, ended_at, ended_by_kind, ended_by,
             refused_writes, hidden, redacted, requested_at, open_requests, delegated_from, agent)
          = (t.version, t.state, t.status_at, t.active_at, t.ended_at, t.ended_by_kind, t.ended_by,
             t.refused_writes, t.hidden, t.redacted, t.requested_at, t.open_requests,
             t.delegated_from, t.agent)
        WHERE task_id = t.task_id AND owner = t.owner;
    END IF;
    RETURN true;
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
    is_others boolean;
BEGIN
    SELECT * INTO head FROM eventstore.read_tasks(owner_name, ARRAY[of_task], NULL, NULL, NULL);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    latest := head.version;
    is_others := head.agent NOT IN ('', of_agent);
    is_over := head.hidden OR eventstore.is_terminal(head.state) OR is_others;
    IF is_others OR latest <= after THEN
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
    -- NULL for a change that is left to the general path.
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
            -- Only a caller's own key may have been used for another change.
            WHEN d.fingerprint IS NULL AND d.idle_for IS NULL AND d.needs_open_request IS NULL AND CASE
                -- A new task in a new context.
                WHEN d.type = 'task.created' THEN head.sequence IS NULL AND d.expected_version = 0
                 AND eventstore.is_unused_task_id(d.task_id, owners[d.ordinality])
                -- If the context's last event is the version that this one follows, nothing has
                -- hidden the task since, and this is no retry.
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
        -- What `next_task` and `next_context` make of a change. Each header is found on its own:
        -- a join that was planned while the tables were tiny would read them whole.
        WITH changed AS (
            UPDATE eventstore.tasks t
            SET version = e.version, state = e.state, status_at = e.status_at, active_at = e.recorded_at,
                requested_at = CASE WHEN NOT eventstore.sets_status(e.type) THEN t.requested_at END,
                open_requests = CASE WHEN eventstore.sets_status(e.type) THEN 0 ELSE t.open_requests END,
                ended_at = CASE WHEN eventstore.is_terminal(e.state) THEN e.recorded_at END,
                ended_by_kind = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor_kind END,
                ended_by = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor END,
                delegated_from = coalesce(t.delegated_from, e.links -> 'delegatedFrom' ->> 'taskId'),
                agent = coalesce(nullif(t.agent, ''), e.agent)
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
            -- A header was lost.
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

CREATE OR REPLACE FUNCTION eventstore.put_webhook(of_owner bytea, task text, its_agent text, webhook jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM eventstore.webhooks
    WHERE (task_id, owner, id) = (task, of_owner, webhook ->> 'id') AND agent NOT IN ('', its_agent);
    INSERT INTO eventstore.webhooks AS w VALUES (
        clock_timestamp(), now(), NULL, NULL, NULL, (webhook ->> 'endpoint')::bigint,
        coalesce((
            SELECT version - eventstore.is_terminal(state)::integer FROM eventstore.events
            WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1
        ), 0),
        0, of_owner, task, webhook ->> 'id', its_agent, webhook ->> 'site', NULL
    )
    ON CONFLICT (task_id, owner, id) DO UPDATE
    SET endpoint = excluded.endpoint, site = excluded.site, agent = excluded.agent,
        failing_since = NULL, given_up_at = NULL, failures = 0, last_error = NULL,
        due_at = CASE WHEN w.claim IS NULL THEN now() ELSE w.due_at END;
    INSERT INTO eventstore.webhook_secrets VALUES (of_owner, task, webhook ->> 'id', webhook ->> 'settings')
    ON CONFLICT (task_id, owner, id) DO UPDATE SET settings = excluded.settings;
END $$;
