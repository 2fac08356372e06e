-- The task view: one small header per task, folded from envelopes. Disposable.
CREATE TABLE eventstore.tasks (
    first_sequence bigint      NOT NULL CHECK (first_sequence > 0),
    created_at     timestamptz NOT NULL,
    -- The last progress: a change to the task, or a request. Nothing else beside it counts.
    active_at      timestamptz NOT NULL,
    status_at      timestamptz,
    ended_at       timestamptz,
    -- Set while the agent owes a request its status or its reply.
    requested_at   timestamptz,
    -- 0, and no state, while there is a request and no task yet.
    version        integer     NOT NULL,
    open_requests  integer     NOT NULL,
    refused_writes integer     NOT NULL,
    hidden         boolean     NOT NULL,
    redacted       boolean     NOT NULL,
    owner          bytea       NOT NULL,
    task_id        text COLLATE "C" NOT NULL,
    context_id     text COLLATE "C" NOT NULL,
    agent          text COLLATE "C" NOT NULL,
    state          text COLLATE "C",
    subject        bytea,
    ended_by_kind  text COLLATE "C",
    ended_by       bytea,
    delegated_from text COLLATE "C",
    PRIMARY KEY (task_id, owner)
) WITH (fillfactor = 80);

-- No index has a column that changes with each chunk, so those updates stay on their page. All are
-- partial, so that no cached plan can choose one for a lookup by key.
CREATE INDEX tasks_for_servers
ON eventstore.tasks (owner, agent, coalesce(status_at, '-infinity'), task_id)
WHERE state IS NOT NULL AND NOT hidden;

CREATE INDEX tasks_in_context ON eventstore.tasks (context_id, owner) WHERE first_sequence > 0;

CREATE INDEX tasks_by_creation ON eventstore.tasks (created_at) WHERE first_sequence > 0;

CREATE INDEX tasks_of_owner ON eventstore.tasks (owner, created_at) WHERE created_at > '-infinity';

CREATE INDEX tasks_open ON eventstore.tasks (created_at)
WHERE ended_at IS NULL AND (state IS NOT NULL OR requested_at IS NOT NULL);

CREATE INDEX tasks_delegated ON eventstore.tasks (delegated_from, owner)
WHERE delegated_from IS NOT NULL;

-- The header after one more event. Appends and rebuilds both use it.
CREATE FUNCTION eventstore.next_task(t eventstore.tasks, e eventstore.events)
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

CREATE AGGREGATE eventstore.fold_task(eventstore.events) (
    SFUNC = eventstore.next_task, STYPE = eventstore.tasks
);

-- What the header would say of the task's requests, from the events alone: when the last one came
-- that the agent has not answered, or NULL.
CREATE FUNCTION eventstore.requested_at(of_owner bytea, task text) RETURNS timestamptz
LANGUAGE sql STABLE
RETURN (
    SELECT (eventstore.fold_task(e ORDER BY e.sequence)).requested_at FROM eventstore.events e
    WHERE e.task_id = task AND e.owner = of_owner AND e.version IS NULL
      AND e.sequence + 0 > coalesce((
          SELECT s.sequence FROM eventstore.events s
          WHERE s.task_id = task AND s.owner = of_owner AND s.version IS NOT NULL
            AND eventstore.sets_status(s.type)
          ORDER BY s.version DESC LIMIT 1
      ), 0)
);
