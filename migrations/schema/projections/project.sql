-- Queue a batch's new events for the sealer, and bring the projections up to date with them. `known`
-- says of each whether the log had its task before. A header that is missing while the log has earlier
-- events was lost, and is folded from those.
CREATE OR REPLACE FUNCTION eventstore.project(stored eventstore.events[], known boolean[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    e eventstore.events;
    c eventstore.contexts;
    t eventstore.tasks;
    context_headers eventstore.contexts[];
    task_headers eventstore.tasks[];
    firsts bigint[];
    task_keys bytea[];
    lost eventstore.events[] := '{}';
    at integer := 0;
    n integer;
    is_long boolean;
    long record;
    context_places tid[];
    task_places tid[];
    short_contexts eventstore.contexts[];
BEGIN
    FOR i IN 1 .. cardinality(stored) LOOP
        e := stored[i];
        IF (e.context_id, e.owner) IS DISTINCT FROM (c.context_id, c.owner) THEN
            c := NULL;
            at := at + 1;
            -- if distributed: Citus cannot update a row by its place
            is_long := false;
            -- else
            is_long := e.sequence > 1000;
            -- end if
            IF is_long THEN
                long := eventstore.find_context(e);
                context_places[at] := long.place;
                c := long.header;
            ELSIF e.sequence > 1 THEN
                SELECT * INTO c FROM eventstore.contexts WHERE context_id = e.context_id AND owner = e.owner;
            END IF;
            IF e.sequence > 1 AND c.context_id IS NULL THEN
                lost := lost || e;
            END IF;
            firsts[at] := e.sequence;
        END IF;
        c := eventstore.next_context(c, e);
        context_headers[at] := c;

        CONTINUE WHEN e.task_id IS NULL;
        n := array_position(task_keys, e.owner || eventstore.bytes(e.task_id));
        t := task_headers[n];
        IF n IS NULL THEN
            task_keys := task_keys || (e.owner || eventstore.bytes(e.task_id));
            n := cardinality(task_keys);
            IF known[i] AND is_long THEN
                long := eventstore.find_task(e);
                task_places[n] := long.place;
                t := long.header;
            ELSIF known[i] THEN
                SELECT * INTO t FROM eventstore.tasks WHERE task_id = e.task_id AND owner = e.owner;
            END IF;
            IF known[i] AND t.task_id IS NULL THEN
                lost := lost || e;
            END IF;
        END IF;
        task_headers[n] := eventstore.next_task(t, e);
    END LOOP;

    short_contexts := context_headers;
    IF context_places IS NOT NULL THEN
        short_contexts := ARRAY(
            SELECT context_headers[k] FROM generate_series(1, at) k
            WHERE eventstore.put_context(context_places[k], context_headers[k]) IS NOT TRUE
        );
        task_headers := ARRAY(
            SELECT task_headers[k] FROM generate_series(1, cardinality(task_keys)) k
            WHERE eventstore.put_task(task_places[k], task_headers[k]) IS NOT TRUE
        );
    END IF;

    -- if distributed: to change many rows at once, Citus would write a file for each shard. citus/keys.sql explains a run's id
    INSERT INTO eventstore.unsealed
    SELECT extract(epoch FROM updated_at) * 1000000, firsts[ordinality], events, owner, context_id FROM unnest(context_headers) WITH ORDINALITY;
    FOREACH c IN ARRAY context_headers LOOP
        -- For `c.*`, Citus would write out the whole row once for each column.
        INSERT INTO eventstore.contexts VALUES (
            c.events, c.created_at, c.updated_at, c.tasks, c.completed, c.canceled, c.failed, c.rejected,
            c.owner, c.context_id, c.backdated
        )
    -- else
    WITH queued AS (
        INSERT INTO eventstore.unsealed (first_sequence, last_sequence, owner, context_id)
        SELECT firsts[ordinality], events, owner, context_id FROM unnest(context_headers) WITH ORDINALITY
    ), of_contexts AS (
        INSERT INTO eventstore.contexts SELECT * FROM unnest(short_contexts)
    -- end if
        ON CONFLICT (context_id, owner) DO UPDATE
        SET (events, updated_at, tasks, completed, canceled, failed, rejected, backdated) = (
            excluded.events, excluded.updated_at, excluded.tasks, excluded.completed, excluded.canceled,
            excluded.failed, excluded.rejected, excluded.backdated
        )
    -- if distributed: as above
    ;
    END LOOP;
    FOREACH t IN ARRAY coalesce(task_headers, '{}') LOOP
        INSERT INTO eventstore.tasks VALUES (
            t.first_sequence, t.created_at, t.active_at, t.status_at, t.ended_at, t.requested_at, t.version,
            t.open_requests, t.refused_writes, t.hidden, t.redacted, t.owner, t.task_id, t.context_id, t.agent,
            t.state, t.subject, t.ended_by_kind, t.ended_by, t.delegated_from, t.backdated
        )
    -- else
    )
    INSERT INTO eventstore.tasks SELECT * FROM unnest(task_headers)
    -- end if
    ON CONFLICT (task_id, owner) DO UPDATE
    SET (version, state, status_at, active_at, ended_at, ended_by_kind, ended_by, refused_writes,
         hidden, redacted, requested_at, open_requests, delegated_from, agent, backdated) = (
        excluded.version, excluded.state, excluded.status_at, excluded.active_at, excluded.ended_at,
        excluded.ended_by_kind, excluded.ended_by, excluded.refused_writes, excluded.hidden, excluded.redacted,
        excluded.requested_at, excluded.open_requests, excluded.delegated_from, excluded.agent, excluded.backdated
    );
    -- if distributed: as above
    END LOOP;
    -- end if

    FOREACH e IN ARRAY lost LOOP
        PERFORM eventstore.refold_context(e.owner, e.context_id);
    END LOOP;
END $$;
