-- After the clock was set back, or a failover to a server whose clock is behind, working state is
-- dated in the future, and would wait for the clock to catch up. This dates it from now.
CREATE OR REPLACE FUNCTION eventstore.follow_clock() RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    latest timestamptz := greatest(
        (SELECT max(beat_at) FROM eventstore.replicas), (SELECT max(taken_at) FROM eventstore.leases),
        (SELECT max(left_at) FROM eventstore.absences)
    );
    -- Read second, so that it is the later of the two unless the clock has gone back.
    at timestamptz := clock_timestamp();
BEGIN
    IF latest IS NULL OR latest <= at OR NOT pg_try_advisory_xact_lock(hashtextextended('follow_clock', 3)) THEN
        RETURN;
    END IF;
    -- A heartbeat waits for no lock. A row that is skipped is found at the next beat.
    UPDATE eventstore.replicas SET beat_at = at WHERE id IN (
        SELECT id FROM eventstore.replicas WHERE beat_at > clock_timestamp() FOR UPDATE SKIP LOCKED
    );
    UPDATE eventstore.leases SET taken_at = at WHERE (task_id, owner, request) IN (
        SELECT task_id, owner, request FROM eventstore.leases WHERE taken_at > clock_timestamp() FOR UPDATE SKIP LOCKED
    );
    UPDATE eventstore.absences SET left_at = at WHERE (task_id, owner) IN (
        SELECT task_id, owner FROM eventstore.absences WHERE left_at > clock_timestamp() FOR UPDATE SKIP LOCKED
    );
    -- These are rightly ahead, by a claim or a pause, so they move by as much as the clock did.
    UPDATE eventstore.webhooks SET due_at = greatest(due_at - (latest - at), at) WHERE (task_id, owner, id) IN (
        SELECT task_id, owner, id FROM eventstore.webhooks WHERE due_at > at FOR NO KEY UPDATE SKIP LOCKED
    );
END $$;
