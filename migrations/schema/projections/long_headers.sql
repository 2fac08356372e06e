-- The headers of a long context. While a snapshot is open, as in pg_dump, every old version of a row
-- stays, and a lookup by key goes through them all, the oldest first. So these find the row from the
-- other end, and update it by its place. Their caller holds the context's lock.

CREATE OR REPLACE FUNCTION eventstore.find_context(e eventstore.events, OUT place tid, OUT header eventstore.contexts)
LANGUAGE plpgsql SET enable_sort = off AS $$
DECLARE
    last record;
BEGIN
    SELECT c.ctid, c INTO last FROM eventstore.contexts c
    WHERE (c.context_id, c.owner) <= (e.context_id, e.owner) ORDER BY c.context_id DESC, c.owner DESC LIMIT 1;
    IF ((last.c).context_id, (last.c).owner) = (e.context_id, e.owner) THEN
        place := last.ctid;
        header := last.c;
    END IF;
END $$;

CREATE OR REPLACE FUNCTION eventstore.find_task(e eventstore.events, OUT place tid, OUT header eventstore.tasks)
LANGUAGE plpgsql SET enable_sort = off AS $$
DECLARE
    last record;
BEGIN
    SELECT t.ctid, t INTO last FROM eventstore.tasks t
    WHERE (t.task_id, t.owner) <= (e.task_id, e.owner) ORDER BY t.task_id DESC, t.owner DESC LIMIT 1;
    IF ((last.t).task_id, (last.t).owner) = (e.task_id, e.owner) THEN
        place := last.ctid;
        header := last.t;
    END IF;
END $$;

-- False if the row has moved meanwhile.
CREATE OR REPLACE FUNCTION eventstore.put_context(place tid, c eventstore.contexts) RETURNS boolean
LANGUAGE plpgsql STRICT AS $$
BEGIN
    UPDATE eventstore.contexts
    SET (events, created_at, updated_at, tasks, completed, canceled, failed, rejected, owner, context_id, backdated)
      = ROW(c.*)
    WHERE ctid = place;
    RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION eventstore.put_task(place tid, t eventstore.tasks) RETURNS boolean
LANGUAGE plpgsql STRICT AS $$
BEGIN
    UPDATE eventstore.tasks
    SET (first_sequence, created_at, active_at, status_at, ended_at, requested_at, version, open_requests,
         refused_writes, hidden, redacted, owner, task_id, context_id, agent, state, subject, ended_by_kind, ended_by,
         delegated_from, backdated) = ROW(t.*)
    WHERE ctid = place;
    RETURN FOUND;
END $$;
