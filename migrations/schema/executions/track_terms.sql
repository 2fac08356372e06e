-- Bring the working state up to date with an event that was just stored, in the same commit. Deadlines
-- go by the clock: `recorded_at` is ahead of it for as long as a clock that was set back is behind.
CREATE OR REPLACE FUNCTION eventstore.track_terms(e eventstore.events, t eventstore.terms) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    lost record;
    began_in_trial boolean := false;
BEGIN
    IF t.lease IN ('take', 'resume') THEN
        INSERT INTO eventstore.leases VALUES (
            e.recorded_at, clock_timestamp(), NULL, t.duration, t.holder, t.attempt, e.owner, e.task_id,
            t.request, e.context_id, e.agent, t.replica
        )
        ON CONFLICT (task_id, owner, request) DO UPDATE
        SET (taken_at, lost_at, duration, holder, attempt, replica)
          = (excluded.taken_at, NULL, excluded.duration, excluded.holder, excluded.attempt, excluded.replica);
    ELSIF t.lease = 'release' THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND request = t.request;
    ELSIF t.lease = 'lose' THEN
        -- A replica that stops records its own losses. Those of one that has crashed, another does.
        -- A request that began during another's trial may be the true cause, so it is a suspect at once.
        SELECT holder, taken_at INTO lost FROM eventstore.leases
        WHERE task_id = e.task_id AND owner = e.owner AND request = t.request AND holder <> t.holder AND crashes = 0;
        IF FOUND THEN
            began_in_trial := EXISTS (
                SELECT FROM eventstore.leases
                WHERE holder = lost.holder AND taken_at < lost.taken_at AND is_suspect AND (lost_at IS NULL OR failed_trials > 0)
            );
        END IF;
        UPDATE eventstore.leases
        SET lost_at = e.recorded_at, crashes = crashes + (holder <> t.holder)::integer,
            failed_trials = failed_trials + (holder <> t.holder AND is_suspect)::integer,
            is_suspect = is_suspect OR holder <> t.holder AND (crashes > 0 OR began_in_trial)
        WHERE task_id = e.task_id AND owner = e.owner AND request = t.request;
    END IF;
    IF t.replaces_lost THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND lost_at IS NOT NULL;
    END IF;
    IF t.retry_digest IS NOT NULL THEN
        INSERT INTO eventstore.request_digests
        VALUES (clock_timestamp() + t.retry_window, t.retry_digest, e.owner, e.task_id, t.request)
        ON CONFLICT (digest, owner) DO UPDATE
        SET (expires_at, task_id, request) = (excluded.expires_at, excluded.task_id, excluded.request);
    END IF;
    IF t.is_unreached THEN
        DELETE FROM eventstore.request_digests WHERE task_id = e.task_id AND owner = e.owner AND request = t.request;
    END IF;
    IF t.webhook IS NOT NULL THEN
        PERFORM eventstore.put_webhook(e.owner, e.task_id, e.agent, t.webhook);
    END IF;
    IF t.child IS NOT NULL THEN
        PERFORM eventstore.track_remote_child(e, t);
    END IF;
    IF t.absence IS NOT NULL THEN
        PERFORM eventstore.begin_absence(e.owner, e.task_id, e.agent, t.absence);
    END IF;
END $$;

-- The same for the event that ends or hides a task, whoever writes it.
CREATE OR REPLACE FUNCTION eventstore.track_ending(e eventstore.events) RETURNS void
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
