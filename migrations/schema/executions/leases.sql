CREATE OR REPLACE VIEW eventstore.lease_states AS
SELECT l.*, greatest(l.taken_at, r.beat_at) + l.duration AS expires_at,
       -- For lists. After a restart of Postgres, everyone has a whole lease to come back.
       l.lost_at IS NULL
           AND greatest(l.taken_at, r.beat_at, pg_postmaster_start_time()) + l.duration > now() AS is_alive
FROM eventstore.leases l LEFT JOIN eventstore.replicas r ON r.id = l.holder;

CREATE OR REPLACE VIEW eventstore.orphans AS
SELECT task_id, owner FROM eventstore.lease_states GROUP BY task_id, owner HAVING NOT bool_or(is_alive);
