-- Renew a replica's heartbeat, and say whether its agent has anything for it to look at.
CREATE OR REPLACE FUNCTION eventstore.beat(its_id uuid, its_agent text, its_lease interval, its_pace interval)
RETURNS TABLE (
    at timestamptz, shortest_lease interval, pace interval, next_expiry timestamptz,
    has_lost boolean, has_absences boolean, has_canceled boolean, has_remote_children boolean
)
LANGUAGE plpgsql SECURITY DEFINER
-- if distributed: a node that does not answer must not make the beat late
SET citus.node_connection_timeout = '1s'
-- end if
AS $$
BEGIN
    BEGIN
        PERFORM eventstore.follow_clock();
        SELECT min(l.expires_at) FILTER (WHERE l.lost_at IS NULL AND l.holder <> its_id), count(l.lost_at) > 0
        INTO next_expiry, has_lost FROM eventstore.lease_states l WHERE l.agent = its_agent;
        SELECT count(*) FILTER (WHERE kind = 1) > 0, count(*) FILTER (WHERE kind = 2) > 0, count(*) FILTER (WHERE kind = 3) > 0
        INTO has_absences, has_canceled, has_remote_children FROM (
            SELECT owner, 1 FROM eventstore.absences WHERE agent = its_agent
            UNION ALL SELECT owner, 2 FROM eventstore.parked WHERE agent = its_agent AND is_canceled
            UNION ALL SELECT owner, 3 FROM eventstore.remote_children WHERE agent = its_agent AND is_due
        ) waiting (owner, kind);
    -- if distributed: while a node is down, the other nodes' tasks must keep their leases
    EXCEPTION WHEN connection_exception OR admin_shutdown OR crash_shutdown OR cannot_connect_now THEN
        SELECT NULL, false, false, false, false INTO next_expiry, has_lost, has_absences, has_canceled, has_remote_children;
    -- end if
    END;
    at := clock_timestamp();
    INSERT INTO eventstore.replicas VALUES (at, its_lease, its_pace, its_id, its_agent)
    ON CONFLICT (id) DO UPDATE SET beat_at = excluded.beat_at;
    SELECT min(r.lease), min(r.pace) INTO shortest_lease, pace FROM eventstore.replicas r
    WHERE r.agent = its_agent AND r.beat_at > at - interval '1 minute';
    RETURN NEXT;
END $$;

CREATE OR REPLACE FUNCTION eventstore.forget_replica(its_id uuid) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
    DELETE FROM eventstore.replicas WHERE id = its_id;
END $$;

-- Remove working state that has outlived its use. True if there may be more.
CREATE OR REPLACE FUNCTION eventstore.remove_expired() RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
AS $$
DECLARE
    one record;
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtextextended('remove_expired', 3)) THEN
        RETURN false;
    END IF;
    FOR one IN SELECT id FROM eventstore.replicas WHERE beat_at + lease < now() - interval '1 day' LOOP
        DELETE FROM eventstore.replicas WHERE id = one.id;
    END LOOP;
    DELETE FROM eventstore.webhooks WHERE given_up_at < now() - interval '7 days';
    -- A request that made no task has no ending to take these with it.
    FOR one IN SELECT task_id, owner FROM eventstore.remote_children WHERE NOT is_due AND eventstore.is_over(owner, task_id) LOOP
        DELETE FROM eventstore.remote_children WHERE task_id = one.task_id AND owner = one.owner AND NOT is_due;
    END LOOP;
    FOR one IN
        SELECT task_id, owner, set_at FROM eventstore.affinities
        WHERE set_at < now() - interval '30 days' AND eventstore.is_over(owner, task_id)
    LOOP
        DELETE FROM eventstore.affinities WHERE (task_id, owner, set_at) = (one.task_id, one.owner, one.set_at);
    END LOOP;
    -- A retry that was just recognized still has to read its row.
    DELETE FROM eventstore.request_digests WHERE
    -- if distributed: Citus cannot lock rows on several nodes, so a batch is the oldest by their time
    expires_at <= (SELECT max(expires_at) FROM (
        SELECT expires_at FROM eventstore.request_digests WHERE expires_at < now() - interval '1 minute' ORDER BY expires_at LIMIT 5000
    ) oldest);
    -- else
    ctid = ANY (ARRAY(
        SELECT ctid FROM eventstore.request_digests WHERE expires_at < now() - interval '1 minute'
        LIMIT 5000 FOR UPDATE SKIP LOCKED
    ));
    -- end if
    RETURN FOUND;
END $$;
