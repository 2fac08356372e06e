-- Whether a name's erasure is on record, or has no context in which to be.
CREATE OR REPLACE FUNCTION eventstore.may_erase(erased bytea, its_scope bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    of_owner constant bytea := coalesce(nullif(its_scope, ''), erased);
BEGIN
    IF (SELECT salt IS NULL FROM eventstore.names WHERE digest = its_scope) THEN
        RETURN true;
    END IF;
    PERFORM FROM eventstore.events r
    WHERE r.owner = of_owner AND r.type = 'redaction' AND r.task_id IS NULL
      AND decode(r.links -> 'redacts' ->> 'erases', 'hex') IN (erased, its_scope)
    LIMIT 1;
    IF FOUND THEN
        RETURN true;
    END IF;
    -- An owner without events has none. Nor has a token's subject without any.
    PERFORM FROM eventstore.events WHERE owner = of_owner AND erased IN (owner, subject, actor) LIMIT 1;
    IF FOUND OR its_scope = '' THEN
        RETURN NOT FOUND;
    END IF;
    -- if distributed: only the coordinator has the tokens, and its copy of the name is changed too
    IF to_regclass('eventstore.tokens') IS NULL THEN
        RETURN true;
    END IF;
    -- end if
    RETURN EXISTS (SELECT FROM eventstore.tokens WHERE subject = erased);
END $$;

-- A payload, a name or a file can go, but only once a redaction says so, or the archive has it.
CREATE OR REPLACE FUNCTION eventstore.require_redaction() RETURNS trigger
LANGUAGE plpgsql AS $$
DECLARE
    its_table constant text := eventstore.table_of(TG_TABLE_NAME);
    is_allowed boolean := true;
    g record;
BEGIN
    IF its_table = 'payloads' THEN
        FOR g IN SELECT owner, context_id, task_id, array_agg(sequence) AS sequences FROM gone GROUP BY 1, 2, 3 LOOP
            -- The redaction is the context's last event: it is recorded under the context's lock, just before.
            is_allowed := NOT EXISTS (
                SELECT FROM unnest(g.sequences) one WHERE CASE WHEN (
                    SELECT context_id = g.context_id AND first_sequence <= one AND one <> ALL (whole) FROM eventstore.moves
                    WHERE task_id = g.task_id AND owner = g.owner AND last_sequence >= one ORDER BY last_sequence LIMIT 1
                ) THEN false ELSE NOT EXISTS (
                    SELECT FROM eventstore.events e, (
                        SELECT type, task_id, links FROM eventstore.events
                        WHERE context_id = g.context_id AND owner = g.owner ORDER BY sequence DESC LIMIT 1
                    ) r
                    WHERE (e.context_id, e.owner, e.sequence) = (g.context_id, g.owner, one)
                      AND r.type = 'redaction' AND coalesce(r.task_id, '') = g.task_id
                      AND eventstore.covers(r.links -> 'redacts', ROW(e.*))
                    OFFSET 0
                ) END
            );
            EXIT WHEN NOT is_allowed;
        END LOOP;
    ELSIF its_table = 'names' THEN
        is_allowed := (NEW.digest, NEW.scope, NEW.name) = (OLD.digest, OLD.scope, eventstore.erased_name(OLD.digest))
            AND NEW.salt IS NULL AND eventstore.may_erase(OLD.digest, OLD.scope);
    ELSIF NOT eventstore.is_file_used(OLD.id, OLD.owner) THEN
        is_allowed := NEW.bytes IS NULL OR NEW.bytes = OLD.bytes OR sha256(NEW.bytes) = OLD.sha256;
    ELSE
        -- Its bytes may leave for the archive, and come back.
        is_allowed := (NEW.sha256, NEW.created_at) = (OLD.sha256, OLD.created_at) AND NEW.bucket IS NULL
            AND NEW.segment = coalesce(OLD.segment, NEW.segment) AND NEW.segment < eventstore.archived_size() AND CASE
                WHEN NEW.bytes IS NULL THEN OLD.segment IS NOT NULL AND eventstore.is_file_archivable(OLD.id, OLD.owner)
                ELSE sha256(NEW.bytes) = OLD.sha256
            END;
    END IF;
    IF is_allowed IS NOT TRUE THEN
        RAISE EXCEPTION 'eventstore.% is append-only: % is refused', its_table, TG_OP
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
