-- Agents by their cards' names, a delegation's intent, and requests that never reached the agent.

CREATE FUNCTION eventstore.card_of(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT more -> 'agentCard' ->> 'name' FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
          AND more -> 'agentCard' IS NOT NULL
        ORDER BY sequence LIMIT 1
    ), '');
END $$;

CREATE FUNCTION eventstore.is_same_agent(d eventstore.draft, of_owner bytea, stored text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    card text := eventstore.card_of(of_owner, d.task_id);
BEGIN
    IF card = '' AND d.type = 'client.disconnected' THEN
        RETURN stored = '';
    ELSIF card = '' THEN
        card := coalesce(d.more::json -> 'agentCard' ->> 'name', '');
    END IF;
    RETURN stored IN ('', card) AND d.agent IN ('', card);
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
            agent := eventstore.card_of(of_owner, task_id);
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
    IF t.agent = '' AND e.type = 'request.received' THEN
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
