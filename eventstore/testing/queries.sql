-- name: stay_connected
SET idle_session_timeout = 0

-- name: may_create_databases
SELECT rolcreatedb OR rolsuper FROM pg_roles WHERE rolname = current_user

-- name: leftovers
-- A run's databases begin with the name of its connection, which it makes first and closes last.
SELECT d.datname FROM pg_database d
WHERE d.datname ~ '^eventstore_throwaway_[0-9a-f]+(_[0-9]+)?$'
  AND pg_has_role(d.datdba, 'USAGE')
  AND NOT EXISTS (
    SELECT FROM pg_stat_activity
    WHERE application_name = substring(d.datname FROM '^eventstore_throwaway_[0-9a-f]+')
  )
