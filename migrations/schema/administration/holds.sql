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

CREATE OR REPLACE FUNCTION eventstore.holds_of(of_owner bytea) RETURNS TABLE (id text, context_id text, subject bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT id, context_id, subject FROM eventstore.holds WHERE recorded_in = eventstore.holds_context(of_owner);
END;

-- Redactions share this advisory lock, and placing a hold takes it alone.
CREATE OR REPLACE FUNCTION eventstore.hold_lock(of_owner bytea) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(of_owner, 'hex'), 7);

-- A hold on the owner or the subject whose name this is. Any hold keeps its owner's.
CREATE OR REPLACE FUNCTION eventstore.hold_on_name(of_owner bytea, erased bytea) RETURNS text
LANGUAGE sql STABLE STRICT
RETURN (
    SELECT h.id FROM eventstore.holds_of(of_owner) h
    WHERE erased IN (of_owner, h.subject) OR h.context_id IS NULL AND h.subject IS NULL
    LIMIT 1
);

-- A hold of its own owner's that is on a task. Its events are read once, however many holds there are.
CREATE OR REPLACE FUNCTION eventstore.hold_on_task(of_owner bytea, of_context text, task text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    held record;
BEGIN
    SELECT array_agg(id) AS ids, array_agg(context_id) AS contexts, array_agg(subject) AS subjects
    INTO held FROM eventstore.holds_of(of_owner);
    IF held.ids IS NULL THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT h.id FROM unnest(held.ids, held.contexts, held.subjects) h (id, context_id, subject) WHERE CASE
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

CREATE OR REPLACE FUNCTION eventstore.hold_on_or_above(of_owner bytea, of_context text, task text) RETURNS text
LANGUAGE sql STABLE
RETURN coalesce(eventstore.hold_on_task(of_owner, of_context, task), eventstore.hold_above(of_owner, task));

-- The first and the last sequence number that these redactions may take of the events without a task.
CREATE OR REPLACE FUNCTION eventstore.span_without_tasks(tasks text[], scopes json[], OUT first bigint, OUT last bigint)
LANGUAGE sql IMMUTABLE
BEGIN ATOMIC
    SELECT min(eventstore.covers_from(scope)), max((scope ->> 'through')::bigint) FROM unnest(tasks, scopes) asked (task, scope)
    WHERE task IS NULL;
END;

-- Until this transaction ends, no hold can be placed that `holds_on` would have had to find.
CREATE OR REPLACE FUNCTION eventstore.lock_holds(of_owner bytea, of_context text, tasks text[], scopes json[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(owner)) FROM (
        WITH span AS (SELECT * FROM eventstore.span_without_tasks(tasks, scopes) WHERE last > 0), work (owner, task_id) AS (
            SELECT of_owner, unnest(tasks)
            UNION
            SELECT of_owner, eventstore.tasks_if_all_delegated(of_owner, of_context) FROM span
            UNION
            SELECT parent.owner, named FROM (
                SELECT DISTINCT links -> 'delegatedFrom' ->> 'taskId' FROM span, eventstore.exchanges(of_owner, of_context, first, last)
            ) asked (named), eventstore.tasks_with_id(named) parent
        )
        SELECT owner FROM work UNION SELECT above.owner FROM work, eventstore.ancestors_of(work.owner, work.task_id) above
    ) whose_holds_count;
END $$;

-- For each of these redactions of one context, a hold that it would touch, or NULL. The task is NULL for
-- one of the events without a task. A long chat is redacted in many pieces, and is read once for them all.
CREATE OR REPLACE FUNCTION eventstore.holds_on(of_owner bytea, of_context text, tasks text[], scopes json[]) RETURNS text[]
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    first bigint;
    last bigint;
    on_context text;
    on_notes text;
    on_piece text;
    by_sequence jsonb;
    holds text[] := array_fill(NULL::text, ARRAY[cardinality(tasks)]);
BEGIN
    PERFORM FROM eventstore.acts WHERE context_id > '[administration]/hold/' AND context_id < '[administration]/hold0' LIMIT 1;
    IF NOT FOUND THEN
        RETURN holds;
    END IF;

    SELECT * INTO first, last FROM eventstore.span_without_tasks(tasks, scopes);
    IF last IS NOT NULL THEN
        SELECT h.id INTO on_context FROM eventstore.holds_of(of_owner) h
        WHERE h.subject IS NULL AND coalesce(h.context_id = of_context, true);
    END IF;
    IF last > 0 AND on_context IS NULL THEN
        on_notes := eventstore.hold_above_context(of_owner, of_context);
        SELECT jsonb_object_agg(at_sequence, hold) INTO by_sequence FROM (
            SELECT * FROM eventstore.held_for_subjects(of_owner, of_context, first, last)
            UNION ALL
            SELECT * FROM eventstore.held_for_parents(of_owner, of_context, first, last)
        ) held;
    END IF;

    FOR i IN 1 .. cardinality(tasks) LOOP
        IF tasks[i] IS NOT NULL THEN
            holds[i] := eventstore.hold_on_or_above(of_owner, of_context, tasks[i]);
            CONTINUE;
        END IF;
        first := eventstore.covers_from(scopes[i]);
        last := scopes[i] ->> 'through';
        on_piece := coalesce(
            eventstore.hold_on_name(of_owner, decode(scopes[i] ->> 'erases', 'hex')), on_context,
            CASE WHEN last > 0 THEN on_notes END,
            (SELECT by_sequence ->> e.sequence::text FROM eventstore.events e
             WHERE by_sequence IS NOT NULL AND e.context_id = of_context AND e.owner = of_owner AND e.sequence BETWEEN first AND last
               AND CASE WHEN by_sequence ? e.sequence::text THEN eventstore.covers(scopes[i], ROW(e.*)) END
             LIMIT 1)
        );
        holds[i] := on_piece;
    END LOOP;
    RETURN holds;
END $$;

CREATE OR REPLACE FUNCTION eventstore.refuse_if_held(hold text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
    RAISE EXCEPTION 'this is under legal hold %, and cannot be redacted', hold USING ERRCODE = 'ES006';
END $$;
