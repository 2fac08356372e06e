-- These hold for every role, the tables' owner too, and rest on `events` alone.

CREATE FUNCTION eventstore.refuse_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'ES001', HINT = 'Record a correction as a later event.';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON eventstore.events
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON eventstore.ledger
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON eventstore.tree
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.payloads
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON eventstore.names
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OF id, owner, bucket, bytes OR TRUNCATE ON eventstore.files
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

CREATE TRIGGER append_only BEFORE UPDATE OF id OR DELETE OR TRUNCATE ON eventstore.log
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();

-- A payload, a name or a file can go, but only once a redaction says so.
CREATE FUNCTION eventstore.require_redaction() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    is_allowed boolean;
BEGIN
    IF TG_TABLE_NAME = 'payloads' THEN
        is_allowed := EXISTS (
            SELECT FROM eventstore.events r, eventstore.events e
            WHERE r.owner = OLD.owner AND r.context_id = OLD.context_id AND r.type = 'redaction'
              AND coalesce(r.task_id, '') = OLD.task_id AND r.sequence > OLD.sequence
              AND (e.context_id, e.owner, e.sequence) = (OLD.context_id, OLD.owner, OLD.sequence)
              AND eventstore.covers(r.links -> 'redacts', e)
        );
    ELSIF TG_TABLE_NAME = 'names' THEN
        is_allowed := (NEW.digest, NEW.scope, NEW.name) = (OLD.digest, OLD.scope, eventstore.erased_name(OLD.digest))
            AND NEW.salt IS NULL AND EXISTS (
                SELECT FROM eventstore.events r
                WHERE r.owner IN (OLD.digest, OLD.scope) AND r.type = 'redaction'
                  AND decode(r.links -> 'redacts' ->> 'erases', 'hex') IN (OLD.digest, OLD.scope)
            );
    ELSE
        is_allowed := NOT eventstore.is_file_used(OLD.id);
    END IF;
    IF NOT is_allowed THEN
        RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
        USING ERRCODE = 'ES001', HINT = 'Content goes only by `eventstore redact`.';
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;

CREATE TRIGGER only_by_redaction BEFORE DELETE ON eventstore.payloads
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

CREATE TRIGGER only_by_redaction BEFORE UPDATE ON eventstore.names
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

CREATE TRIGGER only_by_redaction BEFORE UPDATE OR DELETE ON eventstore.files
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

-- A version must follow the one before it, and that one must not be terminal. With the unique
-- index on versions, the first terminal event is the task's last, whoever writes.
CREATE FUNCTION eventstore.require_open_task() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    latest record;
BEGIN
    -- Not in a WHEN clause, which Postgres would parse again for each statement.
    IF NEW.version IS NULL THEN
        RETURN NEW;
    END IF;
    SELECT version, state INTO latest FROM eventstore.events
    WHERE task_id = NEW.task_id AND owner = NEW.owner AND version IS NOT NULL
    ORDER BY version DESC LIMIT 1;
    IF eventstore.is_terminal(latest.state) THEN
        RAISE EXCEPTION 'task % has ended as % and cannot change', NEW.task_id, latest.state
        USING ERRCODE = 'ES002', HINT = 'Start a new task in the same context.';
    ELSIF NEW.version <> coalesce(latest.version, 0) + 1 THEN
        RAISE EXCEPTION 'task % is at version %, so % cannot be next',
            NEW.task_id, coalesce(latest.version, 0), NEW.version
        USING ERRCODE = 'ES003';
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER terminal_is_final BEFORE INSERT ON eventstore.events
FOR EACH ROW EXECUTE FUNCTION eventstore.require_open_task();
