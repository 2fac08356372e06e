-- An advisory lock, until the transaction ends. False if another has it, unless `wait` is set.
CREATE OR REPLACE FUNCTION eventstore.lock_here(key bigint, is_shared boolean, wait boolean) RETURNS boolean
LANGUAGE sql
RETURN CASE
    WHEN key IS NULL THEN true
    WHEN wait AND is_shared THEN pg_advisory_xact_lock_shared(key) IS NOT NULL
    WHEN wait THEN pg_advisory_xact_lock(key) IS NOT NULL
    WHEN is_shared THEN pg_try_advisory_xact_lock_shared(key)
    ELSE pg_try_advisory_xact_lock(key)
END;

-- The same for a lock that appends take, which run where their owner's rows are.
-- if distributed: an advisory lock is one node's, so it is taken on the owner's
CREATE OR REPLACE FUNCTION eventstore.take_lock(of_owner bytea, key bigint, is_shared boolean, wait boolean) RETURNS boolean
LANGUAGE plpgsql STRICT
SET plan_cache_mode = auto
AS $$
DECLARE
    shard constant bigint := get_shard_id_for_distribution_column('eventstore.events'::regclass, of_owner);
    here constant integer := (SELECT groupid FROM pg_dist_local_group);
    patience constant text := current_setting('lock_timeout');
BEGIN
    -- In share mode, as a write does. The shard then stays on its node until the transaction ends.
    PERFORM lock_shard_metadata(5, ARRAY[shard]);
    PERFORM FROM pg_dist_placement WHERE shardid = shard AND groupid = here;
    -- A worker's transaction is of its own default level. One with a snapshot would not see past the lock.
    IF FOUND AND (here = 0 OR current_setting('transaction_isolation') = 'read committed') THEN
        RETURN eventstore.lock_here(key, is_shared, wait);
    END IF;
    -- A worker writes only to its own shards. The writer is told "busy", and asks the coordinator.
    IF here <> 0 THEN
        RETURN false;
    END IF;
    -- No task has the empty id, so these conditions only lead to that node. Citus begins a transaction there for a
    -- write alone, and without one the lock would end with its statement.
    DELETE FROM eventstore.absences WHERE task_id = '' AND owner = of_owner;
    RETURN (
        SELECT set_config('lock_timeout', patience, true) || count(*) <> '' AND eventstore.lock_here(key, is_shared, wait)
        FROM eventstore.absences WHERE task_id = '' AND owner = of_owner
    );
END $$;
-- else
CREATE OR REPLACE FUNCTION eventstore.take_lock(of_owner bytea, key bigint, is_shared boolean, wait boolean) RETURNS boolean
LANGUAGE sql
RETURN eventstore.lock_here(key, is_shared, wait);
-- end if

-- A context's events and projections are written under this lock.
CREATE OR REPLACE FUNCTION eventstore.lock_context(of_owner bytea, context_id text, wait boolean) RETURNS boolean
LANGUAGE sql
RETURN eventstore.take_lock(of_owner, eventstore.context_lock(of_owner, context_id), false, wait);
