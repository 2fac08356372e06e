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

-- A hold of its own owner's that is on what a redaction takes of a context's events without a task. A
-- subject's is on the messages that name nobody and follow one of theirs, too. Only its content can say
-- that such a message is the agent's reply, so a hold keeps all that may be.
CREATE OR REPLACE FUNCTION eventstore.hold_on_messages(of_owner bytea, of_context text, scope json) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_sort = off
AS $$
BEGIN
    RETURN (
        WITH since_somebody_spoke AS NOT MATERIALIZED (
            SELECT e, e.* FROM eventstore.events e
            WHERE context_id = of_context AND owner = of_owner AND sequence BETWEEN coalesce((
                SELECT sequence FROM eventstore.events
                WHERE context_id = of_context AND owner = of_owner AND sequence <= (SELECT eventstore.covers_from(scope))
                  AND type = 'context.message' AND (subject IS NOT NULL OR actor_kind = 'client')
                ORDER BY sequence DESC LIMIT 1
            ), 1) AND (scope ->> 'through')::bigint
        )
        SELECT h.id FROM eventstore.holds h
        WHERE h.recorded_in = eventstore.holds_context(of_owner) AND CASE
            WHEN h.subject IS NULL THEN coalesce(h.context_id = of_context, true)
            WHEN h.subject = ANY (ARRAY(SELECT DISTINCT unnest(ARRAY[subject, actor]) FROM since_somebody_spoke)) THEN EXISTS (
                SELECT FROM (
                    SELECT *, max(sequence) FILTER (WHERE type = 'context.message' AND h.subject IN (subject, actor)) OVER so_far
                        > coalesce(max(sequence) FILTER (WHERE eventstore.is_anothers(e, h.subject)) OVER so_far, 0) AS spoke_last
                    FROM since_somebody_spoke WINDOW so_far AS (ORDER BY sequence)
                ) said
                WHERE task_id IS NULL AND CASE
                    WHEN h.subject IN (subject, actor) OR type = 'context.message' AND spoke_last THEN eventstore.covers(scope, e)
                END
            )
        END
        LIMIT 1
    );
END $$;

-- A hold of its own owner's that is on a task. Its events are read once, however many holds there are.
CREATE OR REPLACE FUNCTION eventstore.hold_on_task(of_owner bytea, of_context text, task text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT h.id FROM eventstore.holds h
        WHERE h.recorded_in = eventstore.holds_context(of_owner) AND CASE
            WHEN h.subject IS NULL THEN coalesce(h.context_id = of_context, true)
            ELSE h.subject = ANY (ARRAY(
                SELECT unnest(ARRAY[subject, actor]) FROM (
                    -- Past its delegations, which may be many, and name nobody whom its requests do not.
                    SELECT subject, actor FROM (VALUES ('', 'delegation.'), ('delegation/', '~')) types (first, last), LATERAL (
                        SELECT subject, actor FROM eventstore.events
                        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type BETWEEN first AND last OFFSET 0
                    ) unversioned
                    UNION
                    SELECT subject, actor FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL
                ) people
            ))
        END
        LIMIT 1
    );
END $$;

-- A hold on anything that a task works for.
CREATE OR REPLACE FUNCTION eventstore.hold_above(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT hold FROM eventstore.ancestors_of(of_owner, task) a, eventstore.hold_on_task(a.owner, a.context_id, a.task_id) hold
        WHERE hold IS NOT NULL LIMIT 1
    );
END $$;

-- Whether a redaction takes a message without a task, or any of the agent's that follow it.
CREATE OR REPLACE FUNCTION eventstore.covers_exchange(scope json, of_owner bytea, of_context text, asked_at bigint) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    e eventstore.events;
BEGIN
    FOR e IN
        SELECT * FROM eventstore.events
        WHERE context_id = of_context AND owner = of_owner AND sequence >= asked_at AND type = 'context.message' ORDER BY sequence
    LOOP
        EXIT WHEN e.sequence > asked_at AND eventstore.role_of(of_owner, of_context, e.sequence, e.payload_digest) = 'ROLE_USER';
        IF eventstore.covers(scope, e) THEN
            RETURN true;
        END IF;
    END LOOP;
    RETURN false;
END $$;

-- A hold that a redaction with this scope would touch.
CREATE OR REPLACE FUNCTION eventstore.hold_on(of_owner bytea, of_context text, task text, scope json) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    hold text;
BEGIN
    PERFORM FROM eventstore.events WHERE context_id > '[administration]/hold/' AND context_id < '[administration]/hold0' LIMIT 1;
    IF NOT FOUND THEN
        RETURN NULL;
    ELSIF task IS NOT NULL THEN
        RETURN coalesce(eventstore.hold_on_task(of_owner, of_context, task), eventstore.hold_above(of_owner, task));
    END IF;

    hold := eventstore.hold_on_name(of_owner, decode(scope ->> 'erases', 'hex'));
    hold := coalesce(hold, eventstore.hold_on_messages(of_owner, of_context, scope), (
        SELECT held FROM eventstore.events e, eventstore.parents_by(of_owner, NULL, e.links -> 'delegatedFrom') p,
            coalesce(eventstore.hold_on_task(p.owner, p.context_id, p.task_id), eventstore.hold_above(p.owner, p.task_id)) held
        WHERE e.context_id = of_context AND e.owner = of_owner AND e.type = 'context.message'
          -- The redaction may begin among the replies, so from the question before it.
          AND e.sequence BETWEEN coalesce((
              SELECT q.sequence FROM eventstore.events q
              WHERE q.context_id = of_context AND q.owner = of_owner AND q.type = 'context.message'
                AND q.sequence <= (SELECT eventstore.covers_from(scope)) AND (
                    q.links -> 'delegatedFrom' IS NOT NULL OR q.actor_kind = 'client'
                    OR eventstore.role_of(of_owner, of_context, q.sequence, q.payload_digest) = 'ROLE_USER'
                )
              ORDER BY q.sequence DESC LIMIT 1
          ), 1) AND (scope ->> 'through')::bigint
          AND e.links -> 'delegatedFrom' IS NOT NULL AND p.is_confirmed
          AND CASE WHEN held IS NOT NULL THEN eventstore.covers_exchange(scope, of_owner, of_context, e.sequence) END
        LIMIT 1
    ));
    IF hold IS NULL AND (scope ->> 'through')::bigint > 0 THEN
        -- A context whose tasks all do held work is kept whole, as an erasure would take it whole.
        FOR task IN
            SELECT task_id FROM eventstore.tasks WHERE context_id = of_context AND owner = of_owner AND first_sequence > 0
        LOOP
            hold := eventstore.hold_above(of_owner, task);
            EXIT WHEN hold IS NULL;
        END LOOP;
    END IF;
    RETURN hold;
END $$;

CREATE OR REPLACE FUNCTION eventstore.refuse_if_held(hold text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    RAISE EXCEPTION 'this is under legal hold %, and cannot be redacted', hold USING ERRCODE = 'ES006';
END $$;
