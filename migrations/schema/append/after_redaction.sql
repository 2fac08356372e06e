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
CREATE OR REPLACE FUNCTION eventstore.judge_beginning(d eventstore.draft, wait boolean) RETURNS eventstore.verdict
LANGUAGE plpgsql AS $$
DECLARE
    link constant json := d.links::json -> 'delegatedFrom';
BEGIN
    IF d.actor_kind = 'import' THEN
        RETURN 'stored';
    END IF;

    -- A framework saves its whole task once more, after the owner was erased. With the name gone, only
    -- an id that no other task has can show that.
    IF d.type = 'task.created' AND length(d.task_id) IN (32, 36) THEN
        PERFORM FROM eventstore.tasks_with_id(d.task_id) earlier
        WHERE earlier.context_id = d.context_id AND replace(d.task_id, '-', '') ~* '^[0-9a-f]{32}$'
          AND (SELECT salt IS NULL FROM eventstore.names WHERE digest = earlier.owner);
        IF FOUND THEN
            RETURN 'erased';
        END IF;
    END IF;

    IF link ->> 'messageId' IS NOT NULL THEN
        IF wait THEN
            PERFORM pg_advisory_xact_lock_shared(eventstore.delegation_lock(link ->> 'contextId'));
        ELSIF NOT pg_try_advisory_xact_lock_shared(eventstore.delegation_lock(link ->> 'contextId')) THEN
            RETURN 'busy';
        END IF;
        PERFORM FROM eventstore.tasks_with_id(link ->> 'taskId') parent
        WHERE CASE WHEN eventstore.redacted_at(parent.owner, link ->> 'taskId') > 0
                   THEN eventstore.names_child(parent.owner, d.task_id, link) END;
        IF FOUND THEN
            RETURN 'erased';
        END IF;
    END IF;
    RETURN 'stored';
END $$;
