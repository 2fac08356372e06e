-- A payload, a name or a file can go, but only once a redaction says so.
CREATE OR REPLACE FUNCTION eventstore.require_redaction() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    is_allowed boolean;
BEGIN
    IF TG_TABLE_NAME = 'payloads' THEN
        -- The redaction is the context's last event: it is recorded under the context's lock, just before.
        is_allowed := EXISTS (
            SELECT FROM eventstore.events e, (
                SELECT type, task_id, links FROM eventstore.events
                WHERE context_id = OLD.context_id AND owner = OLD.owner ORDER BY sequence DESC LIMIT 1
            ) r
            WHERE (e.context_id, e.owner, e.sequence) = (OLD.context_id, OLD.owner, OLD.sequence)
              AND r.type = 'redaction' AND coalesce(r.task_id, '') = OLD.task_id
              AND eventstore.covers(r.links -> 'redacts', e)
        );
    ELSIF TG_TABLE_NAME = 'names' THEN
        is_allowed := (NEW.digest, NEW.scope, NEW.name) = (OLD.digest, OLD.scope, eventstore.erased_name(OLD.digest))
            AND NEW.salt IS NULL AND CASE
                WHEN (SELECT salt IS NULL FROM eventstore.names WHERE digest = OLD.scope) THEN true
                WHEN EXISTS (
                    SELECT FROM eventstore.events r
                    WHERE r.owner IN (OLD.digest, OLD.scope) AND r.type = 'redaction' AND r.task_id IS NULL
                      AND decode(r.links -> 'redacts' ->> 'erases', 'hex') IN (OLD.digest, OLD.scope)
                ) THEN true
                -- An owner without events has no context in which to say so.
                ELSE OLD.scope = '' AND NOT EXISTS (SELECT FROM eventstore.events WHERE owner = OLD.digest)
            END;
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
