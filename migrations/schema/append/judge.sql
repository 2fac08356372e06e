-- For a type that has a cap. It reads no more index entries than that.
CREATE OR REPLACE FUNCTION eventstore.has_room_for(its_type text, of_owner bytea, task text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN NOT EXISTS (
        SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = its_type
        OFFSET eventstore.most_per_task(its_type) - 1
    );
END $$;

-- A task keeps its first refused writes, each once.
CREATE OR REPLACE FUNCTION eventstore.has_room_for_refusal(d eventstore.draft, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN d.body IS NOT NULL AND NOT EXISTS (
        SELECT FROM eventstore.payloads WHERE idempotency_key = d.idempotency_key AND owner = of_owner
    ) AND eventstore.has_room_for('write.refused', of_owner, d.task_id);
END $$;

-- When a task's executor last did something that changed no task.
CREATE OR REPLACE FUNCTION eventstore.worked_at(of_owner bytea, task text) RETURNS timestamptz
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT max(recorded_at) FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND eventstore.tells_of_work(type)
    );
END $$;

-- Decides what becomes of a draft: this is where a cancel wins or loses. It also gives the task's
-- version and state, whether the log has heard of the task, whether it is hidden, and the sequence number
-- of the earlier event that the draft repeats, if it repeats one. It reads events and never the
-- projections, which may be empty. The caller holds the context's lock, and gives its `last` event.
CREATE OR REPLACE FUNCTION eventstore.judge_draft(
    d eventstore.draft, last eventstore.events,
    OUT verdict eventstore.verdict, OUT version integer, OUT state text, OUT is_known boolean,
    OUT is_hidden boolean, OUT sequence bigint
)
LANGUAGE plpgsql AS $$
DECLARE
    of_owner constant bytea := last.owner;
    -- Then nothing has hidden the task since. It is no retry either, unless its writer keeps its key
    -- for one, and may have read its own first attempt meanwhile.
    follows_last constant boolean := d.fingerprint IS NULL AND (d.task_id, d.expected_version) = (last.task_id, last.version);
    earlier record;
    head eventstore.events := last;
    requested timestamptz;
BEGIN
    is_hidden := false;
    IF follows_last IS NOT TRUE OR d.keeps_key AND d.follows IS NOT TRUE THEN
        SELECT p.version, p.sequence, p.context_id, p.fingerprint INTO earlier
        FROM eventstore.payloads p WHERE p.idempotency_key = d.idempotency_key AND p.owner = of_owner;
    END IF;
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
            PERFORM FROM eventstore.payloads p WHERE p.idempotency_key = d.idempotency_key AND p.owner = of_owner FOR KEY SHARE;
            version := coalesce(version, earlier.version, (
                SELECT max(e.version) FROM eventstore.events e
                WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
            ));
            RETURN;
        END IF;
    END IF;
    IF d.task_id IS NULL THEN
        verdict := 'stored';
        RETURN;
    END IF;

    IF follows_last IS NOT TRUE THEN
        SELECT e.version, e.state, e.context_id, e.agent, e.recorded_at, e.sequence, EXISTS (
            SELECT FROM eventstore.events h
            WHERE h.task_id = d.task_id AND h.owner = of_owner AND h.version IS NULL
              AND h.type = 'task.hidden'
        ) INTO head.version, head.state, head.context_id, head.agent, head.recorded_at, head.sequence, is_hidden
        FROM eventstore.events e
        WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
        ORDER BY e.version DESC LIMIT 1;
    END IF;
    version := coalesce(head.version, 0);
    state := head.state;

    IF version = 0 THEN
        SELECT e.context_id, e.agent INTO head.context_id, head.agent FROM eventstore.events e
        WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NULL
          AND e.type = 'request.received'
        LIMIT 1;
        IF FOUND THEN
            -- A task that was made under a redacted request's id would read as redacted.
            is_hidden := eventstore.redacted_at(of_owner, d.task_id) > 0;
        END IF;
    END IF;
    IF d.idle_for IS NOT NULL OR d.needs_open_request THEN
        requested := eventstore.requested_at(of_owner, d.task_id);
        verdict := CASE
            WHEN d.needs_open_request AND requested IS NULL AND version = 0 THEN 'missing'
            WHEN d.idle_for > '0' AND greatest(head.recorded_at, requested, eventstore.worked_at(of_owner, d.task_id))
                > clock_timestamp() - d.idle_for THEN 'active'
            -- The agent has answered, and the task waits for a person again.
            WHEN d.needs_open_request AND requested IS NULL AND d.idle_for IS NOT NULL THEN 'active'
        END;
    END IF;
    is_known := head.context_id IS NOT NULL;

    verdict := coalesce(verdict, CASE
        WHEN d.is_guess AND version > 0 THEN 'stale'
        WHEN NOT is_known AND d.type NOT IN ('task.created', 'request.received') THEN 'missing'
        WHEN NOT is_known AND (d.terms).was_requested THEN 'missing'
        WHEN version = 0 AND d.type <> 'task.created' AND eventstore.changes_task(d.type)
            THEN 'missing'
        WHEN is_known AND head.agent <> d.agent AND NOT eventstore.is_same_agent(d, of_owner, head.agent)
            THEN 'other_agent'
        WHEN head.context_id <> d.context_id THEN 'other_context'
        WHEN d.type = 'task.hidden' AND is_hidden THEN 'unchanged'
        WHEN eventstore.most_per_task(d.type) IS NOT NULL
            AND (NOT eventstore.needs_open_task(d.type) OR NOT is_hidden AND eventstore.is_terminal(state) IS NOT TRUE)
            AND NOT eventstore.has_room_for(d.type, of_owner, d.task_id) THEN 'full'
        WHEN NOT eventstore.needs_open_task(d.type)
            THEN CASE WHEN d.expected_version <> version THEN 'stale' ELSE 'stored' END
        WHEN eventstore.is_terminal(state) THEN 'finished'
        WHEN is_hidden THEN 'hidden'
        WHEN d.type = 'task.created' AND version > 0 THEN 'stale'
        WHEN d.expected_version <> version THEN 'stale'
        WHEN d.body IS NULL THEN 'unchanged'
        ELSE 'stored'
    END::eventstore.verdict);

    -- To cancel twice is no error and no event: the answer has the first cancel's sequence number.
    IF verdict = 'finished' AND state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) = state THEN
        verdict := 'unchanged';
        sequence := head.sequence;
    END IF;
END $$;
