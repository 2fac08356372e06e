-- name: log
-- Who this log is, and which code may use it.
SELECT id, hint_secret, schema_version, oldest_code FROM eventstore.log

-- name: read_committed
-- An append reads after it has its lock, which a snapshot taken before the lock would defeat.
SELECT set_config('default_transaction_isolation', 'read committed', false)
WHERE current_setting('default_transaction_isolation') <> 'read committed'

-- name: no_jit
-- Index lookups gain nothing from it, and compiling one that the planner overrates takes a second.
SET jit = off

-- name: role
-- Whether a role exists.
SELECT 1 FROM pg_roles WHERE rolname = %s

-- name: which_server
-- Part of the next two. Times are numbers, which no DateStyle changes.
extract(epoch FROM pg_postmaster_start_time())::float, extract(epoch FROM now())::float,
NOT pg_is_in_recovery()

-- name: backend
-- A pooler tells its clients another process id than this.
SELECT pg_backend_pid(), {which_server}

-- name: activity
-- Which of these processes are running a statement, for all that we may know, and who says so.
SELECT ARRAY(
    SELECT pid FROM pg_stat_activity WHERE pid = ANY (%s::integer[]) AND state IS DISTINCT FROM 'idle'
      AND (state = 'idle in transaction' AND state_change < now() - interval '5 seconds') IS NOT TRUE
), (SELECT id FROM eventstore.log), {which_server}

-- name: is_writable
-- A standby is not, nor a session that began while the database was set to be read-only.
SELECT current_setting('transaction_read_only') = 'off'

-- name: may_run
-- Whether this role may run a function, and whether this session can write.
SELECT has_function_privilege(%s::text::regproc, 'EXECUTE'), ({is_writable})

-- name: lift_timeouts
-- For the transaction if the parameter is true, and else for the session. Older servers lack some.
SELECT set_config(name, '0', %s) FROM pg_settings WHERE name IN (
    'statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_session_timeout',
    'idle_in_transaction_session_timeout'
)

-- Migrations.

-- name: server
-- What a migration needs to know first.
SELECT current_setting('server_version_num')::integer, current_setting('server_encoding')

-- name: lock_creation
-- One process creates the schema at a time. The first release's `migrate` takes this lock too.
SELECT pg_advisory_xact_lock(hashtextextended('eventstore migrations', 0))

-- name: try_lock_upgrade
-- One process upgrades at a time.
SELECT pg_try_advisory_xact_lock(hashtextextended('eventstore upgrades', 0))

-- name: has_schema
-- From the catalog's rows: a name that was looked up before the lock could be cached as absent.
SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'eventstore' AND tablename = 'log')

-- name: create_schema
-- IF NOT EXISTS would ask for the right to create one even where an administrator already has.
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'eventstore') THEN
        CREATE SCHEMA eventstore;
    END IF;
END $$

-- name: table_owner
-- Who owns the store's tables, and whether this user has that role's rights.
SELECT pg_get_userbyid(relowner), pg_has_role(relowner, 'USAGE') FROM pg_class
WHERE oid = 'eventstore.events'::regclass

-- name: act_as_owner
-- For this transaction. What an administrator's upgrade creates must belong to the tables' owner.
SELECT set_config('role', pg_get_userbyid(relowner), true) FROM pg_class
WHERE oid = 'eventstore.events'::regclass

-- name: set_version
-- Once all of its steps are done.
UPDATE eventstore.log SET schema_version = %s

-- name: create_progress
-- It exists only while an upgrade is under way.
CREATE TABLE IF NOT EXISTS eventstore.migration_progress (
    step text PRIMARY KEY, is_done boolean NOT NULL DEFAULT false, position text
)

-- name: begin_step
-- How far an earlier run came with it.
INSERT INTO eventstore.migration_progress (step) VALUES (%s)
ON CONFLICT (step) DO UPDATE SET step = excluded.step RETURNING is_done, position

-- name: save_step
-- In the transaction that does the work.
UPDATE eventstore.migration_progress SET is_done = %s, position = %s WHERE step = %s

-- name: drop_progress
-- In the transaction that sets the version.
DROP TABLE eventstore.migration_progress

-- name: set_lock_timeout
-- For this transaction.
SELECT set_config('lock_timeout', %s, true)

-- name: set_idle_timeout
-- For this transaction.
SELECT set_config('idle_in_transaction_session_timeout', %s, true)

-- name: existing_tables
-- A step may alter a table that it has just created.
SELECT tablename FROM pg_tables WHERE schemaname = 'eventstore' AND tablename = ANY (%s::name[])

-- name: lock_out_vacuum
-- It conflicts with maintenance, and not with reads or writes.
LOCK TABLE {} IN SHARE UPDATE EXCLUSIVE MODE

-- name: index_state
-- No row if there is no such index. A build that failed leaves an invalid one.
SELECT CASE
    WHEN indisvalid THEN 'valid'
    WHEN indexrelid IN (SELECT index_relid FROM pg_stat_progress_create_index WHERE datname = current_database())
        THEN 'building'
    ELSE 'invalid'
END FROM pg_index WHERE indexrelid = to_regclass('eventstore.' || %s::text)

-- name: drop_index
-- Before it is built again.
DROP INDEX CONCURRENTLY {}

-- name: open_transactions
-- Those of other applications in this database. Locks can be seen whoever holds them.
SELECT pid, virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'virtualxid' AND granted AND datname = current_database() AND application_name <> %s
