-- A payload, a name or a file can go, but only once a redaction says so, or the archive has it.
CREATE OR REPLACE FUNCTION eventstore.require_redaction() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    is_allowed boolean;
BEGIN
    IF TG_TABLE_NAME = 'payloads' THEN
        -- The redaction is the context's last event: it is recorded under the context's lock, just before.
        is_allowed := NOT EXISTS (
            SELECT FROM gone g WHERE CASE WHEN (
                SELECT context_id = g.context_id AND first_sequence <= g.sequence AND g.sequence <> ALL (whole) FROM eventstore.moves
                WHERE task_id = g.task_id AND owner = g.owner AND last_sequence >= g.sequence ORDER BY last_sequence LIMIT 1
            ) THEN false ELSE NOT EXISTS (
                SELECT FROM eventstore.events e, (
                    SELECT type, task_id, links FROM eventstore.events
                    WHERE context_id = g.context_id AND owner = g.owner ORDER BY sequence DESC LIMIT 1
                ) r
                WHERE (e.context_id, e.owner, e.sequence) = (g.context_id, g.owner, g.sequence)
                  AND r.type = 'redaction' AND coalesce(r.task_id, '') = g.task_id
                  AND eventstore.covers(r.links -> 'redacts', e)
                OFFSET 0
            ) END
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
                -- An owner without events has no context in which to say so. Nor has a token's subject without any.
                WHEN OLD.scope = '' THEN NOT EXISTS (SELECT FROM eventstore.events WHERE owner = OLD.digest)
                ELSE EXISTS (SELECT FROM eventstore.tokens WHERE subject = OLD.digest) AND NOT EXISTS (
                    SELECT FROM eventstore.events WHERE owner = OLD.scope AND OLD.digest IN (subject, actor)
                )
            END;
    ELSIF NOT eventstore.is_file_used(OLD.id) THEN
        is_allowed := NEW.bytes IS NULL OR NEW.bytes = OLD.bytes OR sha256(NEW.bytes) = OLD.sha256;
    ELSE
        -- Its bytes may leave for the archive, and come back.
        is_allowed := (NEW.sha256, NEW.created_at) = (OLD.sha256, OLD.created_at) AND NEW.bucket IS NULL
            AND NEW.segment = coalesce(OLD.segment, NEW.segment) AND NEW.segment < eventstore.archived_size() AND CASE
                WHEN NEW.bytes IS NULL THEN OLD.segment IS NOT NULL AND eventstore.is_file_archivable(OLD.id)
                ELSE sha256(NEW.bytes) = OLD.sha256
            END;
    END IF;
    IF is_allowed IS NOT TRUE THEN
        RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
        USING ERRCODE = 'ES001', HINT = 'Content goes only by `eventstore redact`.';
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;

CREATE OR REPLACE TRIGGER only_by_redaction AFTER DELETE ON eventstore.payloads REFERENCING OLD TABLE AS gone
FOR EACH STATEMENT EXECUTE FUNCTION eventstore.require_redaction();

CREATE OR REPLACE TRIGGER only_by_redaction BEFORE UPDATE ON eventstore.names
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();

CREATE OR REPLACE TRIGGER only_by_redaction BEFORE UPDATE OR DELETE ON eventstore.files
FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();
