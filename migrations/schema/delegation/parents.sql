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
        SELECT l.links FROM eventstore.tasks t, eventstore.link_event(ROW(t.*)) l
        WHERE t.task_id = task AND t.owner = of_owner
    ) named WHERE links -> 'delegatedFrom' IS NOT NULL;
END $$;

-- The other end of an event's delegation: the parent's id, the child's, or that of the message to a new child.
CREATE OR REPLACE FUNCTION eventstore.linked_id(links json) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN coalesce(
    links -> 'delegatedFrom' ->> 'taskId', links -> 'delegatedTo' ->> 'taskId', links -> 'delegatedTo' ->> 'messageId'
);

-- Whether this owner has the parent that a child's link names, and that parent names the child: by its
-- id, or by the id of the message that it was sent.
CREATE OR REPLACE FUNCTION eventstore.names_child(of_owner bytea, child text, link json) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM unnest(ARRAY[child, link ->> 'messageId']) named, LATERAL (
            SELECT FROM eventstore.events e
            WHERE e.links IS NOT NULL AND eventstore.linked_id(e.links) COLLATE "C" = named AND e.task_id = link ->> 'taskId'
              AND e.owner || ''::bytea = of_owner AND e.type IN ('delegation.requested', 'delegation.started')
              AND e.context_id || '' = coalesce(link ->> 'contextId', e.context_id)
              -- if distributed: it finds the node
              AND e.owner = of_owner
              -- end if
            LIMIT 1
        ) found
    );
END $$;

-- The tasks with this id, of any owner. It steps from owner to owner, and reads none of their other events.
CREATE OR REPLACE FUNCTION eventstore.tasks_with_id(task text) RETURNS TABLE (owner bytea, context_id text)
LANGUAGE plpgsql STABLE STRICT ROWS 1 AS $$
DECLARE
    latest bytea := '';
BEGIN
    -- if distributed: each step would ask every node. A task has a first version or a request
    RETURN QUERY SELECT DISTINCT ON (e.owner) e.owner, e.context_id::text FROM eventstore.events e
    WHERE e.task_id = task AND (e.version = 1 OR e.version IS NULL AND e.type = 'request.received') ORDER BY e.owner;
    -- else
    LOOP
        SELECT next.owner, next.context_id INTO owner, context_id FROM (
            (SELECT e.owner, e.context_id FROM eventstore.events e
             WHERE e.task_id = task AND e.owner > latest AND e.version IS NOT NULL ORDER BY e.owner LIMIT 1)
            UNION ALL
            (SELECT e.owner, e.context_id FROM eventstore.events e
             WHERE e.task_id = task AND e.owner > latest AND e.version IS NULL ORDER BY e.owner LIMIT 1)
        ) next ORDER BY next.owner LIMIT 1;
        EXIT WHEN NOT FOUND;
        latest := owner;
        RETURN NEXT;
    END LOOP;
    -- end if
END $$;

-- The task that a link names. The child is NULL for a message without a task. Within one owner, the
-- child's word is enough. Anyone can name another owner's task, so that counts only if it names the child too.
CREATE OR REPLACE FUNCTION eventstore.parents_by(of_owner bytea, child text, link json)
RETURNS TABLE (owner bytea, task_id text, context_id text, is_confirmed boolean)
LANGUAGE plpgsql STABLE ROWS 1
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
    RETURN QUERY WITH named AS (
        SELECT * FROM eventstore.tasks_with_id(link ->> 'taskId') t WHERE t.context_id = coalesce(link ->> 'contextId', t.context_id)
    )
    SELECT p.owner, link ->> 'taskId', p.context_id, p.owner = of_owner OR eventstore.names_child(p.owner, child, link)
    FROM named p WHERE p.owner = of_owner OR NOT EXISTS (SELECT FROM named own WHERE own.owner = of_owner);
END $$;

-- The tasks that a task surely works for.
CREATE OR REPLACE FUNCTION eventstore.parents_of(of_owner bytea, task text)
RETURNS TABLE (owner bytea, task_id text, context_id text)
LANGUAGE plpgsql STABLE ROWS 1
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
BEGIN
    RETURN QUERY SELECT DISTINCT p.owner, p.task_id, p.context_id
    FROM eventstore.parent_links(of_owner, task) link, eventstore.parents_by(of_owner, task, link::json) p WHERE p.is_confirmed;
END $$;

-- All that a task works for, at any height. UNION is what ends a loop of links.
CREATE OR REPLACE FUNCTION eventstore.ancestors_of(of_owner bytea, task text)
RETURNS TABLE (owner bytea, task_id text, context_id text)
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN QUERY WITH RECURSIVE above AS (
        SELECT p.owner, p.task_id, p.context_id FROM eventstore.parents_of(of_owner, task) p
        UNION
        SELECT p.owner, p.task_id, p.context_id FROM above a, eventstore.parents_of(a.owner, a.task_id) p
    )
    SELECT * FROM above;
END $$;

-- Whether a message without a task ends the replies to the one before. Once its content has gone, that
-- goes by who sent it.
CREATE OR REPLACE FUNCTION eventstore.is_question(e eventstore.events) RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN coalesce((
        SELECT eventstore.payload_json(body, salt, e.payload_digest) #>> '{frame,message,role}' IS NOT DISTINCT FROM 'ROLE_USER'
        FROM eventstore.payloads WHERE (task_id, context_id, owner, sequence) = ('', e.context_id, e.owner, e.sequence)
    ), e.links -> 'delegatedFrom' IS NOT NULL OR e.actor_kind = 'client');
END $$;

-- The messages without a task that can say for whom those between two sequence numbers were written. They
-- begin at a question. With a sort, looking back for that would read all that came before.
CREATE OR REPLACE FUNCTION eventstore.exchanges(of_owner bytea, of_context text, first bigint, last bigint)
RETURNS SETOF eventstore.events
LANGUAGE plpgsql STABLE
SET enable_sort = off
AS $$
BEGIN
    RETURN QUERY SELECT * FROM eventstore.events
    WHERE context_id = of_context AND owner = of_owner AND type = 'context.message' AND sequence BETWEEN coalesce((
        SELECT sequence FROM eventstore.events e
        WHERE context_id = of_context AND owner = of_owner AND sequence <= first AND type = 'context.message'
          AND CASE WHEN links IS NOT NULL OR subject IS NOT NULL OR actor_kind = 'client' THEN eventstore.is_question(ROW(e.*)) END
        ORDER BY sequence DESC LIMIT 1
    ), 1) AND last
    ORDER BY sequence;
END $$;

-- A context's tasks, if it has nothing but notes and tasks that name a parent.
CREATE OR REPLACE FUNCTION eventstore.tasks_if_all_delegated(of_owner bytea, of_context text) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY SELECT unnest(array_agg(task_id::text)) FROM eventstore.tasks
    WHERE context_id = of_context AND owner = of_owner AND first_sequence > 0
    HAVING CASE WHEN bool_and(delegated_from IS NOT NULL) THEN NOT EXISTS (
        SELECT FROM eventstore.events WHERE context_id = of_context AND owner = of_owner AND type = 'context.message'
    ) END;
END $$;

-- The rest is for finding what worked for a task, which may be of any owner.

-- The events whose links name this id at their other end.
CREATE OR REPLACE FUNCTION eventstore.linked_to(id text) RETURNS SETOF eventstore.events
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM eventstore.events WHERE links IS NOT NULL AND eventstore.linked_id(links) COLLATE "C" = id OFFSET 0;
END;

-- The parent that a task's header names.
CREATE OR REPLACE FUNCTION eventstore.first_parent(of_owner bytea, task text) RETURNS SETOF text
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT delegated_from FROM eventstore.tasks WHERE task_id = task AND owner = of_owner;
END;

-- The requests that came between two times, and made no task.
CREATE OR REPLACE FUNCTION eventstore.taskless_requests(since timestamptz, until timestamptz)
RETURNS TABLE (owner bytea, context_id text, task_id text, agent text, created_at timestamptz)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT owner, context_id, task_id, agent, created_at FROM eventstore.tasks
    WHERE first_sequence > 0 AND state IS NULL AND created_at BETWEEN since AND until OFFSET 0;
END;

-- Whether there is anything to redact of a task or, given a sequence number, of a message without one.
CREATE OR REPLACE FUNCTION eventstore.has_content(of_owner bytea, of_context text, task text, message bigint) RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.payloads x, LATERAL (
            SELECT FROM eventstore.events e WHERE (e.context_id, e.owner, e.sequence) = (of_context, of_owner, x.sequence)
              AND eventstore.may_have_content(e.type, e.payload_size, e.more) LIMIT 1
        ) e
        WHERE x.task_id = coalesce(task, '') AND x.context_id = of_context AND x.owner = of_owner
          AND x.sequence BETWEEN coalesce(message, 1) AND coalesce(message, 9223372036854775807)
    ) OR EXISTS (
        SELECT FROM eventstore.moves
        WHERE task_id = task AND owner = of_owner AND eventstore.has_moved_content(owner, task_id, payloads, last_content)
    );
END $$;
