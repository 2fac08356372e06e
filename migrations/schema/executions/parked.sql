-- Does nothing unless one of `requests` is the task's last: whoever had a later one holds the task.
CREATE OR REPLACE FUNCTION eventstore.park(owner_name text, context text, task text, requests text[], its_holder uuid)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
    latest text;
    head record;
BEGIN
    PERFORM eventstore.lock_context(of_owner, context, true);
    SELECT more ->> 'request' INTO latest FROM eventstore.events
    WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
    ORDER BY sequence DESC LIMIT 1;
    SELECT * INTO head FROM eventstore.read_tasks(owner_name, ARRAY[task], NULL, NULL, NULL);
    IF latest = ANY (requests) AND NOT head.hidden AND NOT head.redacted
        AND (head.state = 'TASK_STATE_CANCELED' OR NOT eventstore.is_terminal(head.state))
    THEN
        INSERT INTO eventstore.parked VALUES (its_holder, head.state = 'TASK_STATE_CANCELED', of_owner, task, latest, head.agent)
        ON CONFLICT (task_id, owner) DO UPDATE
        SET holder = excluded.holder, is_canceled = excluded.is_canceled, request = excluded.request;
    END IF;
END $$;

-- Take canceled tasks, or the one that is named. A holder that lives keeps its own, since its
-- executor may have something to clean up.
CREATE OR REPLACE FUNCTION eventstore.claim_canceled(its_agent text, claimant uuid, owner_name text, task text)
RETURNS TABLE (owner text, task_id text, request text)
LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
    others constant uuid[] := array_remove(ARRAY(SELECT eventstore.living_replicas()), claimant);
    one record;
BEGIN
    FOR one IN
        SELECT p.task_id, p.owner, p.holder FROM eventstore.parked p
        WHERE p.agent = its_agent AND p.is_canceled AND p.holder <> ALL (others)
          AND (task IS NULL OR p.task_id = task AND p.owner = of_owner)
        LIMIT 200
    LOOP
        SELECT p.task_id, p.request INTO task_id, request FROM eventstore.parked p
        WHERE (p.task_id, p.owner, p.holder) = (one.task_id, one.owner, one.holder) FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;
        DELETE FROM eventstore.parked p WHERE (p.task_id, p.owner) = (one.task_id, one.owner);
        SELECT name INTO owner FROM eventstore.names WHERE digest = one.owner;
        RETURN NEXT;
    END LOOP;
END $$;
