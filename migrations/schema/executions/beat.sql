-- Renew a replica's heartbeat, and say whether its agent has anything for it to look at.
CREATE OR REPLACE FUNCTION eventstore.beat(its_id uuid, its_agent text, its_lease interval, its_pace interval)
RETURNS TABLE (
    at timestamptz, shortest_lease interval, pace interval, next_expiry timestamptz,
    has_lost boolean, has_absences boolean, has_canceled boolean, has_remote_children boolean
)
LANGUAGE plpgsql SECURITY DEFINER
AS $$
BEGIN
    PERFORM eventstore.follow_clock();
    at := clock_timestamp();
    INSERT INTO eventstore.replicas VALUES (at, its_lease, its_pace, its_id, its_agent)
    ON CONFLICT (id) DO UPDATE SET beat_at = excluded.beat_at;
    SELECT min(r.lease), min(r.pace) INTO shortest_lease, pace FROM eventstore.replicas r
    WHERE r.agent = its_agent AND r.beat_at > at - interval '1 minute';
    SELECT min(l.expires_at) FILTER (WHERE l.lost_at IS NULL AND l.holder <> its_id), count(l.lost_at) > 0
    INTO next_expiry, has_lost FROM eventstore.lease_states l WHERE l.agent = its_agent;
    has_absences := EXISTS (SELECT FROM eventstore.absences a WHERE a.agent = its_agent);
    has_canceled := EXISTS (SELECT FROM eventstore.parked p WHERE p.agent = its_agent AND p.is_canceled);
    has_remote_children := EXISTS (SELECT FROM eventstore.remote_children c WHERE c.agent = its_agent AND c.is_due);
    RETURN NEXT;
END $$;

CREATE OR REPLACE FUNCTION eventstore.forget_replica(its_id uuid) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.replicas WHERE id = its_id;
END;

-- Remove working state that has outlived its use. True if there may be more.
CREATE OR REPLACE FUNCTION eventstore.remove_expired() RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
AS $$
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtextextended('remove_expired', 3)) THEN
        RETURN false;
    END IF;
    DELETE FROM eventstore.replicas WHERE beat_at + lease < now() - interval '1 day';
    DELETE FROM eventstore.webhooks WHERE given_up_at < now() - interval '7 days';
    -- A request that made no task has no ending to take these with it.
    DELETE FROM eventstore.remote_children WHERE NOT is_due AND eventstore.is_over(owner, task_id);
    DELETE FROM eventstore.affinities WHERE set_at < now() - interval '30 days' AND eventstore.is_over(owner, task_id);
    -- A retry that was just recognized still has to read its row.
    DELETE FROM eventstore.request_digests WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM eventstore.request_digests WHERE expires_at < now() - interval '1 minute'
        LIMIT 5000 FOR UPDATE SKIP LOCKED
    ));
    RETURN FOUND;
END $$;
