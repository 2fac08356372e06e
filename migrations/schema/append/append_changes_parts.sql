-- What `append_changes` calls for its less common cases.

CREATE FUNCTION eventstore.is_unused_task_id(task text, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    -- Each half has an index of its own.
    RETURN NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL)
       AND NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NULL);
END $$;

CREATE FUNCTION eventstore.is_to_be_stored(draft jsonb, of_owner bytea) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (eventstore.judge(jsonb_populate_record(NULL::eventstore.draft, draft), of_owner)).verdict = 'store';
END $$;

-- Bring the projections up to date with those of these events that are a task's first version.
CREATE FUNCTION eventstore.project_beginnings(stored eventstore.events[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    e eventstore.events;
    firsts eventstore.events[];
BEGIN
    FOREACH e IN ARRAY stored LOOP
        IF e.sequence = 1 THEN
            firsts := firsts || e;
        ELSIF e.version = 1 THEN
            PERFORM eventstore.project(ARRAY[e], EXISTS (
                SELECT FROM eventstore.events WHERE task_id = e.task_id AND owner = e.owner AND version IS NULL
            ));
        END IF;
    END LOOP;
    IF firsts IS NOT NULL THEN
        WITH new_contexts AS (
            INSERT INTO eventstore.contexts
            SELECT c.* FROM unnest(firsts) f, eventstore.next_context(NULL, f) c ON CONFLICT DO NOTHING
        )
        INSERT INTO eventstore.tasks
        SELECT t.* FROM unnest(firsts) f, eventstore.next_task(NULL, f) t ON CONFLICT DO NOTHING;
    END IF;
END $$;

-- Append the drafts whose numbers are not among those `done`, and give the answers of all in order.
CREATE FUNCTION eventstore.append_remainder(drafts jsonb, done bigint[], answers json) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        WITH remaining AS (
            SELECT array_agg(n ORDER BY n) AS numbers, jsonb_agg(draft ORDER BY n) AS drafts
            FROM jsonb_array_elements(drafts) WITH ORDINALITY given (draft, n) WHERE n <> ALL (done)
        )
        SELECT json_agg(answer ORDER BY n)::text FROM (
            SELECT * FROM ROWS FROM (unnest(done), json_array_elements(answers))
            UNION ALL
            SELECT later.* FROM remaining r, ROWS FROM (
                unnest(r.numbers), json_array_elements(eventstore.append_drafts(r.drafts, false, false)::json)
            ) later
        ) answered (n, answer)
    );
END $$;
