-- These hold for every role, the tables' owner too. The other guards say what may be deleted.

CREATE OR REPLACE FUNCTION eventstore.refuse_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'ES001', HINT = 'Record a correction as a later event.';
END $$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.events
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.ledger
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.tree
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.payloads
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON eventstore.names
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF id, owner, bucket OR TRUNCATE ON eventstore.files
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OF id OR DELETE OR TRUNCATE ON eventstore.log
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();
