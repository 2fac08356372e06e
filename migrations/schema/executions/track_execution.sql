-- Bring the working state up to date with an event that was just stored, in the same commit.
CREATE FUNCTION eventstore.track_execution(e eventstore.events, execution jsonb) RETURNS void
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

-- The same for the event that ends or hides a task, whoever writes it.
CREATE FUNCTION eventstore.track_ending(e eventstore.events) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner;
    IF e.state = 'TASK_STATE_CANCELED' THEN
        UPDATE eventstore.parked SET is_canceled = true WHERE task_id = e.task_id AND owner = e.owner;
    ELSE
        DELETE FROM eventstore.parked WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
    DELETE FROM eventstore.remote_children
    WHERE task_id = e.task_id AND owner = e.owner AND NOT eventstore.owes_cancel(e.state, e.more, link);
    IF eventstore.ends_children(e.state) THEN
        UPDATE eventstore.remote_children SET is_due = true WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
    IF e.type = 'task.hidden' THEN
        DELETE FROM eventstore.webhooks WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
END $$;
