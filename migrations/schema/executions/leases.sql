CREATE OR REPLACE FUNCTION eventstore.is_near_now(at timestamptz, within interval) RETURNS boolean
LANGUAGE sql STABLE
RETURN at > now() - within AND at < now() + within;

CREATE OR REPLACE FUNCTION eventstore.living_replicas() RETURNS SETOF uuid
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT id FROM eventstore.replicas WHERE beat_at + lease > now();
END;

CREATE OR REPLACE FUNCTION eventstore.beats() RETURNS TABLE (id uuid, beat_at timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT id, beat_at FROM eventstore.replicas;
END;

CREATE OR REPLACE VIEW eventstore.lease_states AS
SELECT l.queued_at, l.taken_at, l.lost_at, l.duration, l.holder, l.attempt, l.owner, l.task_id, l.request,
       l.context_id, l.agent, l.replica, greatest(l.taken_at, r.beat_at) + l.duration AS expires_at,
       -- For lists. After a restart of Postgres, everyone has a whole lease to come back. A time that
       -- is well ahead is from before the clock was set back, and is no sign of life.
       l.lost_at IS NULL AND (
           eventstore.is_near_now(l.taken_at, l.duration) OR eventstore.is_near_now(r.beat_at, l.duration)
           OR eventstore.is_near_now(pg_postmaster_start_time(), l.duration)
       ) IS TRUE AS is_alive,
       l.crashes, l.failed_trials, l.is_suspect
FROM eventstore.leases l LEFT JOIN eventstore.beats() r ON r.id = l.holder;

CREATE OR REPLACE VIEW eventstore.orphans AS
SELECT task_id, owner FROM eventstore.lease_states GROUP BY task_id, owner HAVING NOT bool_or(is_alive);

-- It has run for a while, and its replica lives. If that crashes now, the next suspect is to blame.
CREATE OR REPLACE FUNCTION eventstore.clear_suspect(owner_name text, task text, its_request text, its_holder uuid)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
BEGIN
    UPDATE eventstore.leases SET is_suspect = false, failed_trials = 0
    WHERE task_id = task AND owner = of_owner AND request = its_request AND holder = its_holder AND lost_at IS NULL;
END $$;
