-- Whom a task works for. Erasures and exports follow this down, and legal holds follow it up.

-- The links in which a task names a parent: the first, and those of its requests.
CREATE OR REPLACE FUNCTION eventstore.parent_links(of_owner bytea, task text) RETURNS SETOF jsonb
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY SELECT DISTINCT (links -> 'delegatedFrom')::jsonb FROM (
        SELECT links FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
        UNION ALL
        SELECT links FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version = 1
        UNION ALL
        SELECT l.links FROM eventstore.tasks t, eventstore.link_event(t) l
        WHERE t.task_id = task AND t.owner = of_owner AND t.delegated_from || '' <> ''
    ) named WHERE links -> 'delegatedFrom' IS NOT NULL;
END $$;

-- Whether this owner has the parent that a child's link names, and that parent names the child: by its
-- id, or by the id of the message that it was sent.
CREATE OR REPLACE FUNCTION eventstore.names_child(of_owner bytea, child text, link json) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events e
        WHERE e.task_id = link ->> 'taskId' AND e.owner = of_owner AND e.version IS NULL
          AND e.type IN ('delegation.requested', 'delegation.started')
          AND CASE e.type WHEN 'delegation.started' THEN e.links -> 'delegatedTo' ->> 'taskId' = child
              ELSE e.links -> 'delegatedTo' ->> 'messageId' = link ->> 'messageId' END
          AND e.context_id || '' = coalesce(link ->> 'contextId', e.context_id)
    );
END $$;

-- The tasks with this id, of any owner.
CREATE OR REPLACE FUNCTION eventstore.tasks_with_id(task text) RETURNS TABLE (owner bytea, context_id text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT e.owner, e.context_id::text FROM eventstore.events e WHERE e.task_id = task AND e.version = 1
    UNION
    SELECT e.owner, e.context_id::text FROM eventstore.events e
    WHERE e.task_id = task AND e.version IS NULL AND e.type = 'request.received';
END $$;

-- The tasks that a task names as its parents. Within one owner, the child's word is enough. Anyone can
-- name another owner's task, so that counts only if it names the child too.
CREATE OR REPLACE FUNCTION eventstore.parents_of(of_owner bytea, task text)
RETURNS TABLE (owner bytea, task_id text, context_id text, is_confirmed boolean)
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    link jsonb;
BEGIN
    FOR link IN SELECT eventstore.parent_links(of_owner, task) LOOP
        RETURN QUERY
        WITH named AS (SELECT * FROM eventstore.tasks_with_id(link ->> 'taskId'))
        SELECT p.owner, link ->> 'taskId', p.context_id, p.owner = of_owner OR eventstore.names_child(p.owner, task, link::json)
        FROM named p
        WHERE p.owner = of_owner OR p.context_id = coalesce(link ->> 'contextId', p.context_id)
          AND NOT EXISTS (SELECT FROM named own WHERE own.owner = of_owner AND own.context_id = coalesce(link ->> 'contextId', own.context_id));
    END LOOP;
END $$;

-- All that a task works for, at any height. UNION is what ends a loop of links.
CREATE OR REPLACE FUNCTION eventstore.ancestors_of(of_owner bytea, task text)
RETURNS TABLE (owner bytea, task_id text, context_id text)
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN QUERY WITH RECURSIVE above AS (
        SELECT p.owner, p.task_id, p.context_id FROM eventstore.parents_of(of_owner, task) p WHERE p.is_confirmed
        UNION
        SELECT p.owner, p.task_id, p.context_id FROM above a, eventstore.parents_of(a.owner, a.task_id) p WHERE p.is_confirmed
    )
    SELECT * FROM above;
END $$;
