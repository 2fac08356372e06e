-- The legal holds that are in force. They are read from the record itself, so none can be lifted
-- without a trace. One with neither a context nor a subject is on its whole owner.
CREATE OR REPLACE VIEW eventstore.holds AS
SELECT facts ->> 'hold' AS id, decode(facts ->> 'owner', 'hex') AS owner, facts ->> 'contextId' AS context_id,
       decode(facts ->> 'subject', 'hex') AS subject, facts ->> 'reason' AS reason,
       recorded_at, actor_kind, actor, database_role, placed.context_id AS recorded_in
FROM eventstore.acts placed
WHERE type = 'hold.placed' AND NOT EXISTS (
    SELECT FROM eventstore.acts released
    WHERE released.context_id = placed.context_id AND released.type = 'hold.released'
      AND released.facts ->> 'hold' = placed.facts ->> 'hold'
);

-- Redactions share this advisory lock, and placing a hold takes it alone.
CREATE OR REPLACE FUNCTION eventstore.hold_lock(of_owner bytea) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(of_owner, 'hex'), 7);

-- A hold that keeps this name from being erased.
CREATE OR REPLACE FUNCTION eventstore.hold_on_name(of_owner bytea, erased bytea) RETURNS text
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

CREATE OR REPLACE FUNCTION eventstore.is_anothers(e eventstore.events, person bytea) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN (e.subject IS NOT NULL OR e.actor_kind = 'client') AND (person IN (e.subject, e.actor)) IS NOT TRUE;

-- Whether a message that names nobody follows one of this subject's. Only its content can say that
-- it is the agent's reply, so a hold keeps all that may be.
CREATE OR REPLACE FUNCTION eventstore.may_answer(e eventstore.events, person bytea) RETURNS boolean
LANGUAGE sql STABLE
RETURN e.type = 'context.message' AND e.subject IS NULL AND e.actor_kind <> 'client' AND (
    SELECT person IN (b.subject, b.actor) FROM eventstore.events b
    WHERE b.context_id = e.context_id AND b.owner = e.owner AND b.sequence < e.sequence
      AND (b.type = 'context.message' AND person IN (b.subject, b.actor) OR eventstore.is_anothers(b, person))
    ORDER BY b.sequence DESC LIMIT 1
);

-- A hold that a redaction with this scope would touch.
CREATE OR REPLACE FUNCTION eventstore.hold_on(of_owner bytea, of_context text, task text, scope json) RETURNS text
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

CREATE OR REPLACE FUNCTION eventstore.refuse_if_held(hold text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    RAISE EXCEPTION 'this is under legal hold %, and cannot be redacted', hold USING ERRCODE = 'ES006';
END $$;
