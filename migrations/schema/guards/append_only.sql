-- These hold for every role, the tables' owner too. The other guards say what may be deleted.

-- On a cluster, a trigger fires on a shard, whose name is its table's with a number.
CREATE OR REPLACE FUNCTION eventstore.table_of(shard name) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN rtrim(shard::text, '_0123456789');

CREATE OR REPLACE FUNCTION eventstore.refuse_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'eventstore.% is append-only: % is refused', eventstore.table_of(TG_TABLE_NAME), TG_OP
    USING ERRCODE = 'ES001', HINT = 'Record a correction as a later event.';
END $$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON eventstore.events
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON eventstore.ledger
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON eventstore.tree
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE ON eventstore.payloads
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE DELETE ON eventstore.names
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF id, owner, bucket ON eventstore.files
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF id OR DELETE ON eventstore.log
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

-- These stand apart, since Citus puts no trigger on the shards that is for TRUNCATE too.
DO $$
DECLARE
    guarded text;
BEGIN
    FOREACH guarded IN ARRAY '{events, ledger, tree, payloads, names, files, log, moves, segment_contexts, segments}'::text[] LOOP
        EXECUTE format(
            'CREATE OR REPLACE TRIGGER never_emptied BEFORE TRUNCATE ON eventstore.%I FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change()',
            guarded
        );
    END LOOP;
END $$;
