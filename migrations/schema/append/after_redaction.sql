-- What comes late must not bring back what a redaction has removed.

-- The draft as a redacted task takes it: that it came, and nothing of what it said or whose it was.
CREATE OR REPLACE FUNCTION eventstore.without_content(d eventstore.draft) RETURNS eventstore.draft
LANGUAGE plpgsql AS $$
BEGIN
    d.body := '{}';
    d.files := NULL;
    d.subject := NULL;
    d.actor := CASE WHEN d.actor_kind <> 'client' THEN d.actor END;
    d.more := (coalesce(d.more, '{}')::jsonb || '{"withheld": true}')::text;
    -- A caller's key and its fingerprint could confirm a guess.
    IF d.fingerprint IS NOT NULL THEN
        d.fingerprint := NULL;
        d.idempotency_key := uuid_send(gen_random_uuid());
    END IF;
    RETURN d;
END $$;

-- A task that works for one in this context shares this advisory lock as it begins, and a redaction takes
-- it alone. So an erasure either finds the new task afterwards, or is seen by it.
CREATE OR REPLACE FUNCTION eventstore.delegation_lock(context_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(context_id COLLATE "C", 8);

-- For the first event of a task, or a message without one: 'erased' if it is a copy of redacted work that
-- was still on its way.
CREATE OR REPLACE FUNCTION eventstore.judge_beginning(d eventstore.draft, of_owner bytea, wait boolean) RETURNS eventstore.verdict
LANGUAGE plpgsql AS $$
DECLARE
    link constant json := d.links::json -> 'delegatedFrom';
    parent constant text := link ->> 'taskId';
    parents_context text;
    parents_owner bytea;
BEGIN
    IF d.actor_kind = 'import' THEN
        RETURN 'stored';
    END IF;

    -- A framework saves its whole task once more, after the owner was erased. With the name gone, only
    -- an id that no other task has can show that.
    IF d.type = 'task.created' AND length(d.task_id) IN (32, 36) THEN
        -- if distributed: those tasks may be on any node, so every node has a list of them
        PERFORM FROM eventstore.erased_tasks WHERE task_id = d.task_id AND context_id = d.context_id;
        -- else
        PERFORM FROM eventstore.tasks_with_id(d.task_id) earlier
        WHERE earlier.context_id = d.context_id AND (SELECT salt IS NULL FROM eventstore.names WHERE digest = earlier.owner);
        -- end if
        IF FOUND AND replace(d.task_id, '-', '') ~* '^[0-9a-f]{32}$' THEN
            RETURN 'erased';
        END IF;
    END IF;

    IF link ->> 'messageId' IS NOT NULL THEN
        -- As in `parents_by`, another owner's task is meant only if this one has no such task.
        parents_context := eventstore.context_of(of_owner, parent);
        FOREACH parents_owner IN ARRAY CASE
            WHEN parents_context = coalesce(link ->> 'contextId', parents_context) THEN ARRAY[of_owner]
            ELSE ARRAY(SELECT owner FROM eventstore.tasks_with_id(parent))
        END LOOP
            IF NOT eventstore.take_lock(parents_owner, eventstore.delegation_lock(link ->> 'contextId'), true, wait) THEN
                RETURN 'busy';
            END IF;
            IF eventstore.redacted_at(parents_owner, parent) > 0 AND eventstore.names_child(parents_owner, d.task_id, link) THEN
                RETURN 'erased';
            END IF;
        END LOOP;
    END IF;
    RETURN 'stored';
END $$;
