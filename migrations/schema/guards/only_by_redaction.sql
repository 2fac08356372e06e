-- A payload, a name or a file can go, but only once a redaction says so.
CREATE OR REPLACE FUNCTION eventstore.require_redaction() RETURNS trigger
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

CREATE OR REPLACE TRIGGER only_by_redaction BEFORE DELETE ON eventstore.payloads
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

CREATE OR REPLACE TRIGGER only_by_redaction BEFORE UPDATE ON eventstore.names
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

CREATE OR REPLACE TRIGGER only_by_redaction BEFORE UPDATE OR DELETE ON eventstore.files
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();
