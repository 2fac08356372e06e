-- A new webhook is told of what happens from now on or, if the task has ended, of its ending. One
-- that is set again keeps its position, unless it was another agent's, on a task that was nobody's.
CREATE OR REPLACE FUNCTION eventstore.put_webhook(of_owner bytea, task text, its_agent text, webhook jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    told constant integer := (SELECT version - eventstore.is_terminal(state)::integer FROM eventstore.head_of(of_owner, task));
BEGIN
    DELETE FROM eventstore.webhooks
    WHERE (task_id, owner, id) = (task, of_owner, webhook ->> 'id') AND agent NOT IN ('', its_agent);
    INSERT INTO eventstore.webhooks AS w VALUES (
        clock_timestamp(), now(), NULL, NULL, NULL, (webhook ->> 'endpoint')::bigint,
        coalesce(told, 0), 0, of_owner, task, webhook ->> 'id', its_agent, webhook ->> 'site', NULL
    )
    ON CONFLICT (task_id, owner, id) DO UPDATE
    SET endpoint = excluded.endpoint, site = excluded.site, agent = excluded.agent,
        failing_since = NULL, given_up_at = NULL, failures = 0, last_error = NULL,
        due_at = CASE WHEN w.claim IS NULL THEN excluded.due_at ELSE w.due_at END;
    INSERT INTO eventstore.webhook_secrets VALUES (of_owner, task, webhook ->> 'id', webhook ->> 'settings')
    ON CONFLICT (task_id, owner, id) DO UPDATE SET settings = excluded.settings;
END $$;

-- False for a redacted task, which takes no address and no credentials.
CREATE OR REPLACE FUNCTION eventstore.set_webhook(owner_name text, task text, its_agent text, webhook jsonb) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
BEGIN
    PERFORM eventstore.lock_context(of_owner, eventstore.context_of(of_owner, task), true);
    IF eventstore.redacted_at(of_owner, task) > 0 THEN
        RETURN false;
    END IF;
    PERFORM eventstore.put_webhook(of_owner, task, its_agent, webhook) WHERE of_owner IS NOT NULL;
    RETURN true;
END $$;

-- Without an id, all of the task's.
CREATE OR REPLACE FUNCTION eventstore.delete_webhooks(owner_name text, task text, its_id text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
AS $$
DECLARE
    of_owner constant bytea := eventstore.owner_named(owner_name);
BEGIN
    DELETE FROM eventstore.webhooks WHERE task_id = task AND owner = of_owner AND id = coalesce(its_id, id);
END $$;
