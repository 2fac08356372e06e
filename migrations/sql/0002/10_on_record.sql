CREATE OR REPLACE FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM eventstore.refuse_if_held(eventstore.hold_on_name(of_owner, erased));
    PERFORM pg_advisory_xact_lock(eventstore.owner_lock(name)) FROM eventstore.owners WHERE digest = of_owner;
    PERFORM FROM (
        SELECT context_id, owner, sequence FROM eventstore.ledger WHERE position >= since
        UNION ALL
        SELECT context_id, owner, generate_series(first_sequence, last_sequence) FROM eventstore.unsealed
    ) recent JOIN eventstore.events e USING (context_id, owner, sequence)
    WHERE owner = of_owner AND erased IN (owner, e.subject, e.actor) AND e.type <> 'redaction'
    LIMIT 1;
    IF FOUND THEN
        RETURN false;
    END IF;
    UPDATE eventstore.names SET salt = NULL, name = eventstore.erased_name(digest)
    WHERE (digest = erased OR erased = of_owner AND scope = of_owner) AND salt IS NOT NULL AND name <> '';
    RETURN true;
END $$;

CREATE OR REPLACE VIEW eventstore.audit_tasks AS
SELECT o.name AS owner, t.context_id, t.task_id, t.agent, s.name AS subject,
       coalesce(t.state, 'TASK_STATE_SUBMITTED') AS state, t.version, t.created_at, t.active_at,
       t.ended_at, t.ended_by_kind, a.name AS ended_by, t.refused_writes, t.hidden, t.redacted,
       (SELECT database_role FROM eventstore.events e
        WHERE t.ended_at IS NOT NULL AND e.task_id = t.task_id AND e.owner = t.owner AND e.version = t.version
       ) AS ended_by_role
FROM eventstore.tasks t
JOIN eventstore.names o ON o.digest = t.owner
LEFT JOIN eventstore.names a ON a.digest = t.ended_by
LEFT JOIN eventstore.names s ON s.digest = t.subject
WHERE t.state IS NOT NULL OR t.requested_at IS NOT NULL;

CREATE OR REPLACE VIEW eventstore.audit_contexts AS
SELECT o.name AS owner, c.context_id, c.created_at, c.updated_at, c.events, c.tasks, c.completed,
       c.canceled, c.failed, c.rejected
FROM eventstore.contexts c
JOIN eventstore.names o ON o.digest = c.owner
WHERE o.name <> '[administration]';

CREATE FUNCTION eventstore.record_token_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' OR OLD.revoked_at IS NULL AND NEW.revoked_at IS NOT NULL THEN
        PERFORM eventstore.record_act(
            coalesce(nullif(current_setting('eventstore.actor', true), ''), '{"actor_kind": "operator"}')::jsonb
            || jsonb_build_object(
                'type', CASE WHEN TG_OP = 'INSERT' THEN 'token.created' ELSE 'token.revoked' END,
                'facts', jsonb_strip_nulls(jsonb_build_object(
                    'token', NEW.name, 'role', NEW.role, 'owner', encode(NEW.owner, 'hex')
                ))
            ),
            '^token$'
        );
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER on_record AFTER INSERT OR UPDATE OF revoked_at ON eventstore.tokens
FOR EACH ROW EXECUTE FUNCTION eventstore.record_token_change();
