-- Does nothing unless one of `requests` is the task's last: whoever had a later one holds the task.
CREATE OR REPLACE FUNCTION eventstore.park(owner_name text, context text, task text, requests text[], its_holder uuid)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner bytea := (SELECT digest FROM eventstore.owners WHERE name = owner_name);
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.context_lock(of_owner, context));
    INSERT INTO eventstore.parked
    SELECT its_holder, head.state = 'TASK_STATE_CANCELED', of_owner, task, latest.request, head.agent
    FROM eventstore.read_tasks(owner_name, ARRAY[task], NULL, NULL, NULL) head, (
        SELECT more ->> 'request' AS request FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
        ORDER BY sequence DESC LIMIT 1
    ) latest
    WHERE latest.request = ANY (requests) AND NOT head.hidden AND NOT head.redacted
      AND (head.state = 'TASK_STATE_CANCELED' OR NOT eventstore.is_terminal(head.state))
    ON CONFLICT (task_id, owner) DO UPDATE
    SET holder = excluded.holder, is_canceled = excluded.is_canceled, request = excluded.request;
END $$;

-- Take canceled tasks, or the one that is named. A holder that lives keeps its own, since its
-- executor may have something to clean up.
CREATE OR REPLACE FUNCTION eventstore.claim_canceled(its_agent text, claimant uuid, owner_name text, task text)
RETURNS TABLE (owner text, task_id text, request text)
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.parked p WHERE (p.task_id, p.owner) IN (
        SELECT c.task_id, c.owner FROM eventstore.parked c
        WHERE c.agent = its_agent AND c.is_canceled
          AND (task IS NULL OR c.task_id = task
               AND c.owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name))
          AND (c.holder = claimant OR NOT EXISTS (
              SELECT FROM eventstore.replicas r WHERE r.id = c.holder AND r.beat_at + r.lease > now()
          ))
        LIMIT 200 FOR UPDATE SKIP LOCKED
    )
    RETURNING (SELECT name FROM eventstore.names WHERE digest = p.owner), p.task_id, p.request;
END;
