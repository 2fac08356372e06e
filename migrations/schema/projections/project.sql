-- Bring the projections up to date with a run of new events, of one context and at most one task.
-- A header that is missing while the log has earlier events was lost, and is folded from those.
CREATE FUNCTION eventstore.project(run eventstore.events[], task_is_known boolean) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    opening eventstore.events := run[1];
    e eventstore.events;
    t eventstore.tasks;
    c eventstore.contexts;
    task_is_new boolean;
    context_is_new boolean;
BEGIN
    IF opening.sequence > 1 THEN
        SELECT * INTO c FROM eventstore.contexts
        WHERE context_id = opening.context_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    IF task_is_known THEN
        SELECT * INTO t FROM eventstore.tasks
        WHERE task_id = opening.task_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    task_is_new := t.task_id IS NULL;
    context_is_new := c.context_id IS NULL;

    FOREACH e IN ARRAY run LOOP
        c := eventstore.next_context(c, e);
        t := eventstore.next_task(t, e);
    END LOOP;

    IF context_is_new THEN
        INSERT INTO eventstore.contexts VALUES (c.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.contexts
        SET (events, updated_at, tasks, completed, canceled, failed, rejected)
          = (c.events, c.updated_at, c.tasks, c.completed, c.canceled, c.failed, c.rejected)
        WHERE context_id = c.context_id AND owner = c.owner;
    END IF;

    IF opening.task_id IS NULL THEN
        NULL;
    ELSIF task_is_new THEN
        INSERT INTO eventstore.tasks VALUES (t.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.tasks
        SET (version, state, status_at, active_at, ended_at, ended_by_kind, ended_by,
             refused_writes, hidden, redacted, requested_at, open_requests, delegated_from, agent)
          = (t.version, t.state, t.status_at, t.active_at, t.ended_at, t.ended_by_kind, t.ended_by,
             t.refused_writes, t.hidden, t.redacted, t.requested_at, t.open_requests,
             t.delegated_from, t.agent)
        WHERE task_id = t.task_id AND owner = t.owner;
    END IF;
    RETURN true;
END $$;

-- Queue such a run for the sealer, and project it.
CREATE FUNCTION eventstore.finish_run(run eventstore.events[], task_is_known boolean) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO eventstore.unsealed (first_sequence, last_sequence, owner, context_id)
    VALUES ((run[1]).sequence, (run[cardinality(run)]).sequence, (run[1]).owner, (run[1]).context_id);
    RETURN eventstore.project(run, task_is_known);
END $$;
