-- What holds keep of a context's events without a task, other than a hold on that context or its owner.

CREATE OR REPLACE FUNCTION eventstore.is_anothers(e eventstore.events, person bytea) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN (e.subject IS NOT NULL OR e.actor_kind = 'client') AND (person IN (e.subject, e.actor)) IS NOT TRUE;

-- Between two sequence numbers: the events that name a held subject, and the messages that name nobody and
-- follow one of theirs. Only its content can say that one is the agent's reply, so a hold keeps all that may be.
-- With a sort, looking back for who spoke would read all that came before.
CREATE OR REPLACE FUNCTION eventstore.held_for_subjects(of_owner bytea, of_context text, first bigint, last bigint)
RETURNS TABLE (at_sequence bigint, hold text)
LANGUAGE plpgsql STABLE
SET enable_sort = off
AS $$
DECLARE
    held record;
BEGIN
    SELECT array_agg(id) AS ids, array_agg(subject) AS subjects INTO held FROM eventstore.holds_of(of_owner);
    RETURN QUERY WITH since_somebody_spoke AS NOT MATERIALIZED (
        SELECT ROW(e.*)::eventstore.events AS e, e.* FROM eventstore.events e
        WHERE context_id = of_context AND owner = of_owner AND sequence BETWEEN coalesce((
            SELECT sequence FROM eventstore.events
            WHERE context_id = of_context AND owner = of_owner AND sequence <= first
              AND type = 'context.message' AND (subject IS NOT NULL OR actor_kind = 'client')
            ORDER BY sequence DESC LIMIT 1
        ), 1) AND last
    )
    SELECT said.sequence, h.id FROM (
        SELECT subject AS person, min(id) AS id FROM unnest(held.ids, held.subjects) holds (id, subject)
        WHERE CASE WHEN subject IS NOT NULL THEN
            subject = ANY (ARRAY(SELECT DISTINCT unnest(ARRAY[subject, actor]) FROM since_somebody_spoke))
        END
        GROUP BY subject
    ) h, LATERAL (
        SELECT *, max(sequence) FILTER (WHERE type = 'context.message' AND person IN (subject, actor)) OVER so_far
            > coalesce(max(sequence) FILTER (WHERE eventstore.is_anothers(e, person)) OVER so_far, 0) AS spoke_last
        FROM since_somebody_spoke WINDOW so_far AS (ORDER BY sequence)
    ) said
    WHERE task_id IS NULL AND (person IN (subject, actor) OR type = 'context.message' AND spoke_last);
END $$;

-- Between two sequence numbers: the messages that held work delegated, and what follows up to the next question.
CREATE OR REPLACE FUNCTION eventstore.held_for_parents(of_owner bytea, of_context text, first bigint, last bigint)
RETURNS TABLE (at_sequence bigint, hold text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    said eventstore.events;
BEGIN
    FOR said IN SELECT * FROM eventstore.exchanges(of_owner, of_context, first, last) LOOP
        IF hold IS NOT NULL THEN
            hold := CASE WHEN NOT eventstore.is_question(said) THEN hold END;
        END IF;
        IF hold IS NULL AND said.links -> 'delegatedFrom' IS NOT NULL THEN
            SELECT held INTO hold FROM eventstore.parents_by(of_owner, NULL, said.links -> 'delegatedFrom') p,
                eventstore.hold_on_or_above(p.owner, p.context_id, p.task_id) held
            WHERE p.is_confirmed AND held IS NOT NULL;
        END IF;
        CONTINUE WHEN hold IS NULL;
        at_sequence := said.sequence;
        RETURN NEXT;
    END LOOP;
END $$;

-- A context with nothing but held work and notes is kept whole, as an erasure would take it whole.
CREATE OR REPLACE FUNCTION eventstore.hold_above_context(of_owner bytea, of_context text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    task text;
    hold text;
BEGIN
    FOR task IN SELECT * FROM eventstore.tasks_if_all_delegated(of_owner, of_context) LOOP
        hold := eventstore.hold_above(of_owner, task);
        EXIT WHEN hold IS NULL;
    END LOOP;
    RETURN hold;
END $$;
