-- name: is_distributed
-- Whether `distribute` has spread the store over a cluster. Citus puts this trigger on its tables.
SELECT EXISTS (
    SELECT FROM pg_trigger WHERE tgrelid = to_regclass('eventstore.events') AND tgfoid = to_regproc('citus_truncate_trigger')
)

-- name: is_restored_from_cluster
-- A dump has the tables of a distributed store, and not where they lay.
SELECT to_regclass('eventstore.ledger_head') IS NOT NULL AND NOT ({is_distributed})

-- name: log
-- Who this log is, and which code may use it.
SELECT id, hint_secret, schema_version FROM eventstore.log

-- name: layout
SELECT ({is_distributed}), ({is_restored_from_cluster})

-- name: homes
-- The shard and the node of each of these owners, who are given by name or by digest. An unknown name
-- gets the empty digest, which nobody has.
SELECT name, digest, shard, groupid FROM (
    SELECT name, coalesce(digest, '') FROM unnest(%(names)s::text[]) name LEFT JOIN eventstore.owners_named(%(names)s) USING (name)
    UNION ALL SELECT NULL, unnest(%(digests)s::bytea[])
) given (name, digest), get_shard_id_for_distribution_column('eventstore.events'::regclass, digest) shard
JOIN pg_dist_placement ON shardid = shard

-- name: entered_names
-- Those of these names that have a digest, each under an owner or under none.
SELECT * FROM unnest(%s::text[], %s::text[]) wanted (owner, name)
WHERE EXISTS (
    SELECT FROM eventstore.names WHERE name = wanted.name AND scope = CASE
        WHEN wanted.owner IS NULL THEN '\x00' ELSE (SELECT digest FROM eventstore.names WHERE name = wanted.owner AND scope = '')
    END
)

-- name: greet_workers
-- It waits for one that hangs, and not for one that refuses.
SELECT citus_check_connection_to_node(nodename, nodeport)
FROM set_config('citus.node_connection_timeout', '1min', true), pg_dist_node WHERE isactive AND noderole = 'primary'

-- name: one_connection_per_node
-- For a transaction that reads a snapshot. Each connection would have its own.
SET LOCAL citus.multi_shard_modify_mode = sequential

-- name: needed_settings
-- An append reads after it has its lock, which a snapshot taken before the lock would defeat. And Citus only
-- warns of a commit that a worker has not confirmed, and by default waits long for one that does not answer.
SELECT set_config('default_transaction_isolation', 'read committed', false)
WHERE current_setting('default_transaction_isolation') <> 'read committed'
UNION ALL
SELECT set_config('client_min_messages', 'warning', false) WHERE current_setting('client_min_messages') = 'error'
UNION ALL
SELECT set_config('citus.node_connection_timeout', '5s', false) WHERE current_setting('citus.node_connection_timeout', true) = '30s'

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
), eventstore.log_id(), {which_server}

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

-- name: time_out
-- For the rest of the transaction, in milliseconds. A shorter limit that the role has stays.
SELECT set_config('statement_timeout', %(limit)s::bigint::text, true)
WHERE current_setting('statement_timeout')::interval NOT BETWEEN '1 ms' AND %(limit)s::bigint * interval '1 ms'

-- Migrations.

-- name: server
-- What a migration needs to know first.
SELECT current_setting('server_version_num')::integer, current_setting('server_encoding'),
       to_regclass('eventstore.log') IS NOT NULL

-- name: whole_log
-- Whatever columns it has.
SELECT to_jsonb(log) FROM eventstore.log

-- name: revision
-- The last one that Alembic has run.
SELECT coalesce(max(version_num), '0001') FROM eventstore.alembic_version

-- name: try_lock_upgrade
-- One process migrates at a time.
SELECT pg_try_advisory_xact_lock(hashtextextended('eventstore upgrades', 0))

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

-- name: begin_migrating
-- For each transaction of a migration. Writers queue behind a statement that waits for a table, and
-- give up on a lock after 200 ms. If this process freezes while it holds one, Postgres frees it. What an
-- administrator's upgrade creates must belong to the tables' owner. Where there is Citus, a store stays on the
-- coordinator until it is distributed.
SELECT set_config('lock_timeout', '100ms', true), set_config('idle_in_transaction_session_timeout', '10s', true),
       set_config('citus.enable_ddl_propagation', 'off', true), (
    SELECT set_config('role', pg_get_userbyid(relowner), true) FROM pg_class
    WHERE oid = to_regclass('eventstore.events') AND pg_has_role(relowner, 'USAGE')
)

-- name: lock_store
-- A vacuum of a large table would outlast any number of short tries. The first locks make it give way
-- after `deadlock_timeout`, and hold up no reader or writer. Nearly every statement begins with `log` or
-- `owners`, so once those are locked, the rest come free.
DO $$
DECLARE
    short text := current_setting('lock_timeout');
    everything text := (
        SELECT string_agg(oid::regclass::text, ', ') FROM pg_class
        WHERE relnamespace = 'eventstore'::regnamespace AND relkind IN ('r', 'v') AND pg_has_role(relowner, 'USAGE')
    );
BEGIN
    SET LOCAL lock_timeout = '5s';
    EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', everything);
    PERFORM set_config('lock_timeout', short, true);
    EXECUTE format('LOCK eventstore.log, eventstore.owners, %s', everything);
END $$

-- name: set_version
-- With the functions.
UPDATE eventstore.log SET schema_version = %s

-- name: index_state
-- No row if there is no such index. A build that failed leaves an invalid one.
SELECT CASE
    WHEN indisvalid THEN 'valid'
    WHEN indexrelid IN (SELECT index_relid FROM pg_stat_progress_create_index WHERE datname = current_database())
        THEN 'building'
    ELSE 'invalid'
END FROM pg_index WHERE indexrelid = to_regclass('eventstore.' || %s::text)

-- name: open_transactions
-- Those of other applications in this database. Locks can be seen whoever holds them.
SELECT pid, virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'virtualxid' AND granted AND datname = current_database() AND application_name <> %s

-- Distributing.

-- name: citus_version
SELECT max(extversion) FROM pg_extension WHERE extname = 'citus'

-- name: cluster_layout
-- Whether this is a worker, whether the coordinator is listed, and whether any node takes shards. Then the
-- copies that each shard would get, and the nodes that could not run an append.
SELECT (SELECT groupid <> 0 FROM pg_dist_local_group), count(*) FILTER (WHERE groupid = 0) > 0,
       count(*) FILTER (WHERE shouldhaveshards) > 0, current_setting('citus.shard_replication_factor')::integer,
       coalesce(array_agg(nodename || ':' || nodeport) FILTER (WHERE groupid <> 0 AND NOT (hasmetadata AND metadatasynced)), '{}')
FROM pg_dist_node WHERE noderole = 'primary' AND isactive

-- name: node_settings
-- Each node's answer, between two readings of this one's clock.
SELECT extract(epoch FROM statement_timestamp())::float,
       json_agg(json_build_array(nodename || ':' || nodeport, success, result) ORDER BY nodeid),
       extract(epoch FROM clock_timestamp())::float
FROM run_command_on_all_nodes($$
    SELECT json_build_array(current_setting('wal_level'), current_setting('max_prepared_transactions'),
                            current_setting('jit'), current_setting('server_encoding'), extract(epoch FROM now()))
$$) JOIN pg_dist_node USING (nodeid)

-- name: unreachable_nodes
SELECT coalesce(json_agg(json_build_array(from_nodename || ':' || from_nodeport, to_nodename || ':' || to_nodeport)), '[]')
FROM citus_check_cluster_node_health() WHERE result IS NOT TRUE

-- name: in_the_way
-- What others have built on the store's views and functions, and would lose with them. And its servers' connections.
WITH ours AS (
    SELECT 'pg_class'::regclass AS class, oid, relkind = 'v' AS is_remade FROM pg_class WHERE relnamespace = 'eventstore'::regnamespace
    UNION ALL
    SELECT 'pg_proc'::regclass, oid, true FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace
)
SELECT ARRAY(
    SELECT DISTINCT concat(found.type, ' ', found.identity)
    FROM pg_depend d JOIN ours ON (refclassid, refobjid) = (class, ours.oid) AND is_remade AND deptype = 'n'
    LEFT JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid,
    pg_identify_object(CASE WHEN r.oid IS NULL THEN classid ELSE 'pg_class'::regclass END, coalesce(ev_class, objid), 0) found
    WHERE found.identity !~ '(^| on )eventstore\.'
), (SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'a2a-eventstore')

-- name: begin_on_cluster
-- For a transaction that changes a distributed schema. Citus takes triggers only on our word that they are sound.
SELECT set_config('citus.multi_shard_modify_mode', 'sequential', true), set_config('citus.enable_unsafe_triggers', 'on', true),
       set_config('citus.enable_ddl_propagation', 'on', true), set_config('client_min_messages', 'error', true)

-- name: cluster
-- The number of shards that the store has or would get, and the workers that take shards.
SELECT coalesce(nullif((SELECT count(*) FROM pg_dist_shard WHERE logicalrelid = 'eventstore.events'::regclass), 0),
                current_setting('citus.shard_count')::integer),
       ARRAY(SELECT nodename || ':' || nodeport FROM pg_dist_node WHERE noderole = 'primary' AND isactive AND shouldhaveshards ORDER BY nodeid)

-- name: grants
-- The statements that give back what others may do with the views and functions. Whoever may read the
-- ledger may read the tables that a cluster adds.
SELECT coalesce(array_agg(format(
    'GRANT %s ON %s TO %s', privilege_type, what, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
) || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END), '{}')
FROM (
    SELECT format('eventstore.%I', relname), relowner, relacl FROM pg_class WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'v'
    UNION ALL
    SELECT 'eventstore.ledger_head, eventstore.erased_tasks', relowner, relacl FROM pg_class
    WHERE oid = 'eventstore.ledger'::regclass AND to_regclass('eventstore.ledger_head') IS NULL
    UNION ALL
    SELECT 'FUNCTION ' || oid::regprocedure, proowner, proacl FROM pg_proc WHERE pronamespace = 'eventstore'::regnamespace AND prosecdef
) objects (what, its_owner, acl), aclexplode(acl)
WHERE grantee <> its_owner AND NOT (grantee = 0 AND privilege_type = 'EXECUTE')

-- name: drop_functions
-- With the views, the triggers and the types.
DO $$
DECLARE
    statement text;
BEGIN
    FOREACH statement IN ARRAY ARRAY(
        SELECT format('DROP VIEW IF EXISTS eventstore.%I CASCADE', relname) FROM pg_class
        WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'v'
        UNION ALL
        SELECT 'DROP ROUTINE ' || string_agg(oid::regprocedure::text, ', ') || ' CASCADE' FROM pg_proc
        WHERE pronamespace = 'eventstore'::regnamespace
        ORDER BY 1
    ) LOOP
        EXECUTE statement;
    END LOOP;
END $$
