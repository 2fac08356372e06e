-- What administrators do is recorded as events of one reserved owner, so that it is on the ledger,
-- and in no customer's data. The facts are in `more`, where no redaction reaches them. They name
-- owners and subjects by their digests.

CREATE OR REPLACE FUNCTION eventstore.is_administrative(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN (
    'token.created', 'token.revoked', 'hold.placed', 'hold.released', 'retention.set', 'retention.removed',
    'key.added', 'key.rotated', 'key.restarted', 'export.context', 'export.history',
    'erasure.begun', 'erasure.ended', 'erasure.refused', 'archive.written', 'archive.rewritten'
);

-- Each owner's holds have a context of their own, so that a redaction reads only those.
CREATE OR REPLACE FUNCTION eventstore.holds_context(of_owner bytea) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN '[administration]/hold/' || encode(of_owner, 'hex');

-- if distributed: as a constant, their owner's digest takes a query to one node. That name is never erased
SELECT eventstore.enter_name('[administration]', '');

CREATE OR REPLACE FUNCTION eventstore.administration() RETURNS bytea
LANGUAGE sql IMMUTABLE
RETURN eventstore.owner_named('[administration]');
-- end if

-- Writers cannot append these types, so the type alone says that an event is one of these.
CREATE OR REPLACE VIEW eventstore.acts AS
SELECT context_id, sequence, type, recorded_at, actor_kind,
       (SELECT name FROM eventstore.names WHERE digest = e.actor) AS actor, database_role, more::jsonb AS facts
FROM eventstore.events e
WHERE context_id > '[administration]/' AND context_id < '[administration]0' AND eventstore.is_administrative(type)
-- if distributed: as above
  AND owner = eventstore.administration()
-- end if
;

-- `act` has a draft's `type`, `actor_kind`, `actor` and `idempotency_key`, and its `facts`.
CREATE OR REPLACE FUNCTION eventstore.record_act(act jsonb, allowed text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    topic constant text := split_part(act ->> 'type', '.', 1);
    concerned constant bytea := decode(act -> 'facts' ->> 'owner', 'hex');
BEGIN
    IF (topic ~ allowed AND eventstore.is_administrative(act ->> 'type')) IS NOT TRUE THEN
        RAISE EXCEPTION 'events of type % cannot be recorded here', act ->> 'type' USING ERRCODE = 'ES004';
    END IF;
    IF (jsonb_typeof(act -> 'facts') = 'object' AND length(act::text) < 20000
        AND coalesce(act -> 'facts' ->> 'subject', '') ~ '^([0-9a-f]{32})?$'
        AND act ->> 'actor_kind' IN ('client', 'agent', 'operator', 'reaper', 'token', 'person', 'import')
        AND coalesce(length(act ->> 'actor'), 0) <= 255) IS NOT TRUE
    THEN
        RAISE EXCEPTION 'an act of that form cannot be recorded' USING ERRCODE = 'ES004';
    END IF;
    IF topic = 'hold' THEN
        PERFORM pg_advisory_xact_lock(eventstore.hold_lock(concerned));
    END IF;
    PERFORM eventstore.append_drafts(jsonb_build_array(jsonb_build_object(
        'owner', '[administration]',
        'context_id', CASE WHEN topic = 'hold' THEN eventstore.holds_context(concerned) ELSE '[administration]/' || topic END,
        'agent', '', 'type', act -> 'type', 'format', 1, 'actor_kind', act -> 'actor_kind', 'actor', act -> 'actor',
        'more', (act -> 'facts')::text, 'body', '{}',
        'idempotency_key', coalesce(act ->> 'idempotency_key', uuid_send(gen_random_uuid())::text)
    )), true, true);
END $$;

-- For whoever may redact.
CREATE OR REPLACE FUNCTION eventstore.record_policy(act jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    PERFORM eventstore.record_act(act, '^(hold|retention|erasure)$');
END $$;

-- For whoever may sign.
CREATE OR REPLACE FUNCTION eventstore.record_signing(act jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
BEGIN
    PERFORM eventstore.record_act(act, '^(key|export)$');
END $$;
