-- Which agent a task is of. A server writes under its card's name, unless it was given another. A
-- program that has no card, and any server before schema 3, writes under the empty name.

-- The name on the card that first took a request for the task. It is empty if none has.
CREATE FUNCTION eventstore.card_of(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT more -> 'agentCard' ->> 'name' FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
          AND more -> 'agentCard' IS NOT NULL
        ORDER BY sequence LIMIT 1
    ), '');
END $$;

-- Whether a draft may go on a task that is stored under another name than the draft's. The empty
-- name and the card's are one agent. A task that has neither goes to the first card that takes a
-- request for it, and until then any server may note that its client left.
CREATE FUNCTION eventstore.is_same_agent(d eventstore.draft, of_owner bytea, stored text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    card text := eventstore.card_of(of_owner, d.task_id);
BEGIN
    IF card = '' AND d.type = 'client.disconnected' THEN
        RETURN stored = '';
    ELSIF card = '' THEN
        card := coalesce(d.more::json -> 'agentCard' ->> 'name', '');
    END IF;
    RETURN stored IN ('', card) AND d.agent IN ('', card);
END $$;

-- So that ListTasks need not ask `card_of` about every task that has the empty name.
CREATE INDEX events_unnamed_requests
ON eventstore.events (owner, ((more -> 'agentCard' ->> 'name') COLLATE "C"))
WHERE agent = '' AND type = 'request.received';
