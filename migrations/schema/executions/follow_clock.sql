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
    one record;
    due timestamptz;
BEGIN
    -- if distributed: the nodes' clocks always differ a little
    IF latest < at + interval '1 second' THEN
        RETURN;
    END IF;
    -- end if
    IF latest IS NULL OR latest <= at OR NOT pg_try_advisory_xact_lock(hashtextextended('follow_clock', 3)) THEN
        RETURN;
    END IF;
    -- A heartbeat waits for no lock. A row that is skipped is found at the next beat.
    FOR one IN SELECT id FROM eventstore.replicas WHERE beat_at > clock_timestamp() FOR UPDATE SKIP LOCKED LOOP
        UPDATE eventstore.replicas SET beat_at = at WHERE id = one.id;
    END LOOP;
    FOR one IN SELECT task_id, owner, request FROM eventstore.leases WHERE taken_at > clock_timestamp() LOOP
        PERFORM FROM eventstore.leases WHERE (task_id, owner, request) = (one.task_id, one.owner, one.request) FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;
        UPDATE eventstore.leases SET taken_at = at WHERE (task_id, owner, request) = (one.task_id, one.owner, one.request);
    END LOOP;
    FOR one IN SELECT task_id, owner FROM eventstore.absences WHERE left_at > clock_timestamp() LOOP
        PERFORM FROM eventstore.absences WHERE (task_id, owner) = (one.task_id, one.owner) FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;
        UPDATE eventstore.absences SET left_at = at WHERE (task_id, owner) = (one.task_id, one.owner);
    END LOOP;
    -- These are rightly ahead, by a claim or a pause, so they move by as much as the clock did.
    FOR one IN SELECT task_id, owner, id FROM eventstore.webhooks WHERE due_at > at LOOP
        SELECT greatest(due_at - (latest - at), at) INTO due FROM eventstore.webhooks
        WHERE (task_id, owner, id) = (one.task_id, one.owner, one.id) FOR NO KEY UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;
        UPDATE eventstore.webhooks SET due_at = due WHERE (task_id, owner, id) = (one.task_id, one.owner, one.id);
    END LOOP;
END $$;
