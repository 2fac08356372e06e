-- Before the functions that call these.

CREATE OR REPLACE FUNCTION eventstore.covers(scope json, e eventstore.events) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN e.type <> 'redaction' AND e.sequence <= (scope ->> 'through')::bigint
   AND (scope ->> 'subject' IS NULL OR (decode(scope ->> 'subject', 'hex') IN (e.subject, e.actor)) IS TRUE)
   AND (scope -> 'only' IS NULL OR (scope -> 'only')::jsonb @> e.sequence::text::jsonb);

CREATE FUNCTION eventstore.is_administrative(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type IN (
    'token.created', 'token.revoked', 'hold.placed', 'hold.released', 'retention.set', 'retention.removed',
    'key.added', 'key.rotated', 'key.restarted', 'export.context', 'export.history'
);
CREATE FUNCTION eventstore.holds_context(of_owner bytea) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN '[administration]/hold/' || encode(of_owner, 'hex');
CREATE VIEW eventstore.acts AS
SELECT context_id, sequence, type, recorded_at, actor_kind,
       (SELECT name FROM eventstore.names WHERE digest = e.actor) AS actor, database_role, more::jsonb AS facts
FROM eventstore.events e
WHERE context_id > '[administration]/' AND context_id < '[administration]0' AND eventstore.is_administrative(type);
CREATE FUNCTION eventstore.record_act(act jsonb, allowed text) RETURNS void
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
        AND act ->> 'actor_kind' IN ('client', 'agent', 'operator', 'reaper', 'token', 'import')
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
CREATE FUNCTION eventstore.record_policy(act jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
    PERFORM eventstore.record_act(act, '^(hold|retention)$');
END $$;
CREATE FUNCTION eventstore.record_signing(act jsonb) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
    PERFORM eventstore.record_act(act, '^(key|export)$');
END $$;

CREATE VIEW eventstore.holds AS
SELECT facts ->> 'hold' AS id, decode(facts ->> 'owner', 'hex') AS owner, facts ->> 'contextId' AS context_id,
       decode(facts ->> 'subject', 'hex') AS subject, facts ->> 'reason' AS reason,
       recorded_at, actor_kind, actor, database_role, placed.context_id AS recorded_in
FROM eventstore.acts placed
WHERE type = 'hold.placed' AND NOT EXISTS (
    SELECT FROM eventstore.acts released
    WHERE released.context_id = placed.context_id AND released.type = 'hold.released'
      AND released.facts ->> 'hold' = placed.facts ->> 'hold'
);
CREATE FUNCTION eventstore.hold_lock(of_owner bytea) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(of_owner, 'hex'), 7);
CREATE FUNCTION eventstore.hold_on_name(of_owner bytea, erased bytea) RETURNS text
LANGUAGE sql STABLE STRICT
RETURN (
    SELECT h.id FROM eventstore.holds h
    WHERE h.recorded_in = eventstore.holds_context(of_owner) AND (
        erased IN (of_owner, h.subject) OR h.context_id IS NULL AND h.subject IS NULL OR EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.context_id = h.context_id AND e.owner = of_owner AND erased IN (e.subject, e.actor)
        )
    )
    LIMIT 1
);
CREATE FUNCTION eventstore.is_anothers(e eventstore.events, person bytea) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN (e.subject IS NOT NULL OR e.actor_kind = 'client') AND (person IN (e.subject, e.actor)) IS NOT TRUE;

CREATE FUNCTION eventstore.may_answer(e eventstore.events, person bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN e.type = 'context.message' AND e.subject IS NULL AND e.actor_kind <> 'client' AND (
    SELECT person IN (b.subject, b.actor) FROM eventstore.events b
    WHERE b.context_id = e.context_id AND b.owner = e.owner AND b.sequence < e.sequence
      AND (b.type = 'context.message' AND person IN (b.subject, b.actor) OR eventstore.is_anothers(b, person))
    ORDER BY b.sequence DESC LIMIT 1
);
CREATE FUNCTION eventstore.hold_on(of_owner bytea, of_context text, task text, scope json) RETURNS text
LANGUAGE sql STABLE
RETURN coalesce(eventstore.hold_on_name(of_owner, decode(scope ->> 'erases', 'hex')), (
    SELECT h.id FROM eventstore.holds h
    WHERE h.recorded_in = eventstore.holds_context(of_owner) AND CASE
        WHEN h.subject IS NULL THEN coalesce(h.context_id = of_context, true)
        ELSE EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.context_id = of_context AND e.owner = of_owner AND e.task_id IS NOT DISTINCT FROM task
              AND CASE WHEN task IS NOT NULL THEN h.subject IN (e.subject, e.actor)
                  ELSE eventstore.covers(scope, e) AND (h.subject IN (e.subject, e.actor) OR eventstore.may_answer(e, h.subject))
              END
        )
    END
    LIMIT 1
));

CREATE FUNCTION eventstore.refuse_if_held(hold text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    RAISE EXCEPTION 'this is under legal hold %, and cannot be redacted', hold USING ERRCODE = 'ES006';
END $$;

CREATE TABLE eventstore.checkpoints (
    size       bigint NOT NULL,
    public_key text COLLATE "C" NOT NULL,
    note       text NOT NULL,
    PRIMARY KEY (public_key, size)
);

CREATE FUNCTION eventstore.keep_checkpoint(its_key text, its_size bigint, its_note text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    INSERT INTO eventstore.checkpoints SELECT its_size, its_key, its_note
    WHERE its_size <= (SELECT coalesce(max(position) + 1, 0) FROM eventstore.ledger) AND length(its_note) < 20000
    ON CONFLICT DO NOTHING;
    DELETE FROM eventstore.checkpoints WHERE public_key = its_key AND size < (
        SELECT size FROM eventstore.checkpoints WHERE public_key = its_key ORDER BY size DESC OFFSET 999 LIMIT 1
    );
END;

-- The events that make a context active. What is said or done about it afterwards does not.
CREATE FUNCTION eventstore.is_progress(type text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.changes_task(type) OR eventstore.opens_request(type)
    OR type IN ('request.answered', 'context.message');

CREATE FUNCTION eventstore.source_times(of_owner bytea, of_context text, task text, first bigint)
RETURNS TABLE (created_at timestamptz, active_at timestamptz)
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT least(min(source_at), min(recorded_at)),
           coalesce(greatest(max(source_at), max(recorded_at) FILTER (WHERE actor_kind <> 'import')), max(recorded_at))
    FROM (
        SELECT source_at, recorded_at, actor_kind FROM eventstore.events
        WHERE task IS NULL AND context_id = of_context AND owner = of_owner AND eventstore.is_progress(type)
        UNION ALL
        SELECT source_at, recorded_at, actor_kind FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NOT NULL
    ) e
    WHERE (SELECT actor_kind FROM eventstore.events
           WHERE (context_id, owner, sequence) = (of_context, of_owner, first)) = 'import'
    HAVING count(*) > 0;
END;

REVOKE EXECUTE ON FUNCTION eventstore.record_policy, eventstore.record_signing, eventstore.keep_checkpoint FROM PUBLIC;
