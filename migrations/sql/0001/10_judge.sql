-- An event as a writer offers it.
CREATE TYPE eventstore.draft AS (
    owner text, context_id text, task_id text, agent text,
    type text, format smallint, state text, status_at timestamptz, source_at timestamptz,
    actor_kind text, actor text, subject text,
    files text, links text, more text,
    body text, idempotency_key bytea, fingerprint bytea, expected_version integer
);

CREATE FUNCTION eventstore.changes_task(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.created', 'task.status', 'task.artifact', 'task.message', 'task.snapshot');

-- The events without a version that a writer may append. Refusals are written by `append` itself.
CREATE FUNCTION eventstore.stands_beside(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN ('task.hidden', 'context.message');

-- A chunk or a message only carries the state along.
CREATE FUNCTION eventstore.state_asked(d eventstore.draft) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN (d).type NOT IN ('task.artifact', 'task.message') THEN (d).state END;

-- What is to become of a draft, and the task's version and state as they stand. It reads events and
-- never the views, which may be empty. The caller holds the context's lock.
CREATE FUNCTION eventstore.judge(
    d eventstore.draft, of_owner bytea, OUT verdict text, OUT version integer, OUT state text
)
LANGUAGE plpgsql AS $$
DECLARE
    earlier record;
    head record;
BEGIN
    SELECT * INTO earlier FROM eventstore.payloads WHERE idempotency_key = d.idempotency_key;
    IF FOUND THEN
        IF earlier.fingerprint IS DISTINCT FROM d.fingerprint THEN
            verdict := 'key_reused';
            RETURN;
        END IF;
        IF earlier.version IS NOT NULL OR NOT eventstore.changes_task(d.type) THEN
            verdict := 'repeated';
            version := earlier.version;
            RETURN;
        END IF;
        -- The first attempt was refused, and this one will be, below.
    END IF;
    IF d.task_id IS NULL THEN
        verdict := 'store';
        RETURN;
    END IF;

    SELECT e.version, e.state, e.context_id, e.agent, EXISTS (
        SELECT FROM eventstore.events h
        WHERE h.task_id = d.task_id AND h.owner = of_owner AND h.version IS NULL
          AND h.type = 'task.hidden'
    ) AS hidden INTO head
    FROM eventstore.events e
    WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1;
    version := coalesce(head.version, 0);
    state := head.state;

    verdict := CASE
        WHEN head.version IS NULL AND d.type <> 'task.created' THEN 'missing'
        WHEN head.agent <> d.agent THEN 'other_agent'
        WHEN head.context_id <> d.context_id THEN 'other_context'
        WHEN d.type = 'task.hidden' AND head.hidden THEN 'unchanged'
        WHEN NOT eventstore.changes_task(d.type) THEN 'store'
        WHEN eventstore.is_terminal(state) THEN 'finished'
        WHEN head.hidden THEN 'hidden'
        WHEN d.type = 'task.created' AND version > 0 THEN 'stale'
        WHEN d.expected_version <> version THEN 'stale'
        WHEN d.body IS NULL THEN 'unchanged'
        ELSE 'store'
    END;

    -- A late write is put on record, unless it says nothing new or the task has had 100 already.
    IF verdict = 'finished' AND d.body IS NOT NULL AND earlier.sequence IS NULL
        AND NOT (state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) IS NOT DISTINCT FROM state)
    THEN
        PERFORM FROM eventstore.events r
        WHERE r.task_id = d.task_id AND r.owner = of_owner AND r.version IS NULL
          AND r.type = 'write.refused'
        OFFSET 99 LIMIT 1;
        IF NOT FOUND THEN
            verdict := 'refuse';
        END IF;
    END IF;
END $$;
