-- Where each table of a distributed store lies. It places those that have no place yet, such as one that
-- a revision has made. The tables that it passes over stay on the coordinator, where only it reads them.
DO $$
DECLARE
    -- Every node has a copy, so a write to one needs every node.
    everywhere constant text[] := '{log, names, prices, segments, search_progress, ledger_head, erased_tasks}';
    -- This stays on the coordinator too, but the workers can ask it.
    on_coordinator constant text[] := '{replicas}';
    t record;
BEGIN
    FOR t IN
        SELECT oid::regclass AS name, relname::text, EXISTS (
            SELECT FROM pg_index, pg_attribute
            WHERE indrelid = c.oid AND indisprimary AND attrelid = c.oid AND attnum = ANY (indkey) AND attname = 'owner'
        ) AS is_owned
        FROM pg_class c WHERE relnamespace = 'eventstore'::regnamespace AND relkind = 'r'
          AND oid NOT IN (SELECT logicalrelid FROM pg_dist_partition) AND NOT relation_is_a_known_shard(oid)
        -- The others follow `events`, and the table that their foreign key names.
        ORDER BY relname <> 'events', EXISTS (SELECT FROM pg_constraint WHERE conrelid = c.oid AND contype = 'f'), relname
    LOOP
        IF t.is_owned THEN
            PERFORM create_distributed_table(
                t.name, 'owner', colocate_with => CASE t.relname WHEN 'events' THEN 'none' ELSE 'eventstore.events' END
            );
        ELSIF t.relname = ANY (everywhere) THEN
            PERFORM create_reference_table(t.name);
        ELSIF t.relname = ANY (on_coordinator) THEN
            PERFORM citus_add_local_table_to_metadata(t.name);
        END IF;
    END LOOP;
    -- Citus leaves the coordinator's rows behind, where no redaction would reach them.
    FOR t IN
        SELECT logicalrelid AS name FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid
        WHERE relnamespace = 'eventstore'::regnamespace AND pg_relation_size(oid) > 0
    LOOP
        PERFORM truncate_local_data_after_distributing_table(t.name);
    END LOOP;
END $$;
