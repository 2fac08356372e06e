-- name: log
-- Who this log is, and which code may use it.
SELECT id, hint_secret, schema_version, oldest_code FROM eventstore.log

-- name: server
-- What a migration needs to know first.
SELECT current_setting('server_version_num')::integer, current_setting('server_encoding')

-- name: lock_migrations
-- One migration at a time, until its transaction ends.
SELECT pg_advisory_xact_lock(hashtextextended('eventstore migrations', 0))

-- name: create_schema
-- IF NOT EXISTS would ask for the right to create one even where an administrator already has.
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'eventstore') THEN
        CREATE SCHEMA eventstore;
    END IF;
END $$

-- name: read_committed
-- An append reads after it has its lock, which a snapshot taken before the lock would defeat.
SELECT set_config('default_transaction_isolation', 'read committed', false)
WHERE current_setting('default_transaction_isolation') <> 'read committed'

-- name: owns_schema
-- Whether this user can grant rights on the store's tables.
SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'eventstore.events'::regclass

-- name: role
-- Whether a role exists.
SELECT 1 FROM pg_roles WHERE rolname = %s

-- name: backend
-- A pooler tells its clients another process id than this.
SELECT pg_backend_pid()

-- name: active
-- Which of these server processes are running a statement, for all that we may know.
SELECT pid FROM pg_stat_activity WHERE pid = ANY (%s::integer[]) AND state IS DISTINCT FROM 'idle'
