-- The header after one more event, and the one rule for whether a request is still open. Appends,
-- rebuilds and the audit all use it.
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
        t.backdated := CASE WHEN e.actor_kind = 'import' THEN false END;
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
        t.status_at := CASE WHEN e.version > 1000 AND e.state = 'TASK_STATE_WORKING' THEN 'infinity' ELSE e.status_at END;
        t.active_at := e.recorded_at;
        IF NOT t.backdated AND e.source_at < t.created_at THEN
            t.backdated := true;
        END IF;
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
    ELSIF eventstore.tells_of_work(e.type) AND t.ended_at IS NULL THEN
        t.active_at := e.recorded_at;
    ELSIF e.type = 'write.refused' THEN
        t.refused_writes := t.refused_writes + 1;
    ELSIF e.type = 'task.hidden' THEN
        t.hidden := true;
    ELSIF e.type = 'redaction' THEN
        t.redacted := true;
    END IF;
    RETURN t;
END $$;

CREATE OR REPLACE AGGREGATE eventstore.fold_task(eventstore.events) (
    SFUNC = eventstore.next_task, STYPE = eventstore.tasks
);
