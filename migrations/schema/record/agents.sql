-- Which agent a task is of. A server writes under its card's name, unless it was given another. One
-- that has neither, which is a task store, writes under "(unnamed)". The library and imports write
-- under the empty name, as servers did before schema 3.

-- The agent that has claimed a task, by taking a request for it or by saving it in a task store. It
-- is empty if none has.
CREATE OR REPLACE FUNCTION eventstore.agent_of(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT agent FROM eventstore.events
        WHERE task_id = task AND owner = of_owner
          AND agent = '(unnamed)' AND (version IS NOT NULL OR type = 'request.received')
        LIMIT 1
    ), (
        SELECT more -> 'agentCard' ->> 'name' FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
          AND more -> 'agentCard' ->> 'name' <> ''
        ORDER BY sequence LIMIT 1
    ), '');
END $$;

-- Whether a draft may go on a task that is stored under another name than the draft's. The empty
-- name and that agent's are one. A task that has neither goes to the first that claims it,
-- and until then any server may note that its client left.
CREATE OR REPLACE FUNCTION eventstore.is_same_agent(d eventstore.draft, of_owner bytea, stored text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    its_agent text := eventstore.agent_of(of_owner, d.task_id);
BEGIN
    IF its_agent = '' THEN
        its_agent := CASE
            WHEN d.type = 'client.disconnected' OR d.agent = '(unnamed)' THEN d.agent
            ELSE coalesce(d.more::json -> 'agentCard' ->> 'name', '')
        END;
    END IF;
    RETURN stored IN ('', its_agent) AND d.agent IN ('', its_agent);
END $$;
