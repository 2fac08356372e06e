-- Take a webhook that is due, or renew one's own claim, and save how far delivery has come. It gives
-- no row if someone else has the webhook, or if it is gone.
CREATE OR REPLACE FUNCTION eventstore.claim_webhook(
    of_owner bytea, task text, its_id text, its_claim uuid, duration interval,
    delivered integer, its_frames integer, its_extra integer
) RETURNS TABLE (after integer, frames integer, extra_frames integer, latest integer, is_over boolean, failures integer, settings text)
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    PERFORM FROM eventstore.webhooks w
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id)
      AND (w.claim = its_claim OR delivered IS NULL AND w.given_up_at IS NULL AND w.due_at <= now())
    FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    UPDATE eventstore.webhooks w
    SET claim = its_claim, due_at = now() + duration, position = coalesce(delivered, w.position),
        frames = coalesce(its_frames, w.frames),
        extra_frames = coalesce(its_extra, w.extra_frames, (
            SELECT sum(extra) FROM (
                SELECT (e.more ->> 'frames')::integer - 1 FROM eventstore.events e
                WHERE e.task_id = task AND e.owner = of_owner AND e.version <= w.position
                UNION ALL
                -- For one that is set on an archived task, and is told only of its ending.
                SELECT m.extra_frames FROM eventstore.moves m WHERE m.task_id = task AND m.owner = of_owner AND NOT EXISTS (
                    SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version > w.position + 1
                )
            ) frames (extra)
        ), 0),
        failures = CASE WHEN (delivered, its_frames) > (w.position, w.frames) THEN 0 ELSE w.failures END,
        failing_since = CASE WHEN (delivered, its_frames) > (w.position, w.frames) THEN NULL ELSE w.failing_since END
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id)
    RETURNING w.frames, w.extra_frames INTO frames, extra_frames;
    RETURN QUERY SELECT w.position, frames, extra_frames, w.latest, w.is_over, w.failures, s.settings
    FROM eventstore.webhook_states w JOIN eventstore.webhook_secrets s USING (task_id, owner, id)
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id);
END $$;

-- Give up a claim. With an error, the next try is after `pause`, unless the webhook has been failing
-- for longer than `patience`: then it answers true.
CREATE OR REPLACE FUNCTION eventstore.release_webhook(
    of_owner bytea, task text, its_id text, its_claim uuid, delivered integer, its_frames integer, its_extra integer,
    error text, pause interval, patience interval
) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    at constant timestamptz := now();
    too_long_ago constant timestamptz := at - patience;
    is_given_up boolean;
BEGIN
    UPDATE eventstore.webhooks
    SET claim = NULL, position = delivered, frames = its_frames, extra_frames = its_extra,
        due_at = now() + pause, last_error = error,
        failures = CASE WHEN error IS NULL THEN 0 ELSE failures + 1 END,
        failing_since = CASE WHEN error IS NOT NULL THEN coalesce(failing_since, at) END,
        given_up_at = CASE WHEN error IS NOT NULL AND failing_since <= too_long_ago THEN at END
    WHERE (task_id, owner, id) = (task, of_owner, its_id) AND claim = its_claim
    RETURNING given_up_at IS NOT NULL INTO is_given_up;
    IF FOUND AND error IS NULL THEN
        PERFORM FROM eventstore.webhook_states WHERE (task_id, owner, id) = (task, of_owner, its_id) AND is_over AND position >= latest;
        IF FOUND THEN
            DELETE FROM eventstore.webhooks WHERE (task_id, owner, id) = (task, of_owner, its_id);
        END IF;
    END IF;
    RETURN coalesce(is_given_up, false);
END $$;

-- Make failing webhooks due at once, also those that were given up. NULL stands for any.
CREATE OR REPLACE FUNCTION eventstore.retry_webhooks(owner_name text, its_agent text, task text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
    at constant timestamptz := now();
    retried bigint;
BEGIN
    UPDATE eventstore.webhooks
    SET due_at = CASE WHEN claim IS NULL THEN at ELSE due_at END, given_up_at = NULL,
        failing_since = CASE WHEN given_up_at IS NULL THEN failing_since ELSE at END
    WHERE failing_since IS NOT NULL AND agent = coalesce(its_agent, agent) AND task_id = coalesce(task, task_id)
      AND (owner_name IS NULL OR owner = of_owner);
    GET DIAGNOSTICS retried = ROW_COUNT;
    RETURN retried;
END $$;
