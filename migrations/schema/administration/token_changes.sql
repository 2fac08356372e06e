-- A trigger, so that no change goes unrecorded. The statement can say who it is by.
CREATE OR REPLACE FUNCTION eventstore.record_token_change() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' OR OLD.revoked_at IS NULL AND NEW.revoked_at IS NOT NULL THEN
        PERFORM eventstore.record_act(
            coalesce(nullif(current_setting('eventstore.actor', true), ''), '{"actor_kind": "operator"}')::jsonb
            || jsonb_build_object(
                'type', CASE WHEN TG_OP = 'INSERT' THEN 'token.created' ELSE 'token.revoked' END,
                'facts', jsonb_strip_nulls(jsonb_build_object(
                    'token', NEW.name, 'role', NEW.role, 'owner', encode(NEW.owner, 'hex'),
                    'subject', encode(NEW.subject, 'hex')
                ))
            ),
            '^token$'
        );
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER on_record AFTER INSERT OR UPDATE OF revoked_at ON eventstore.tokens
FOR EACH ROW EXECUTE FUNCTION eventstore.record_token_change();
