-- Questions that a query asks about one owner after another. On a cluster, each call goes to its owner's node.

CREATE OR REPLACE FUNCTION eventstore.has_contexts(of_owner bytea) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT
SET enable_seqscan = off
AS $$
BEGIN
    PERFORM FROM eventstore.contexts WHERE owner = of_owner AND octet_length(owner) > 0 ORDER BY created_at LIMIT 1;
    RETURN FOUND;
END $$;

CREATE OR REPLACE FUNCTION eventstore.has_context(of_owner bytea, of_context text) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT
SET enable_seqscan = off
AS $$
BEGIN
    RETURN EXISTS (SELECT FROM eventstore.events WHERE context_id = of_context AND owner = of_owner);
END $$;

-- Whether the record says that this owner's name was erased.
CREATE OR REPLACE FUNCTION eventstore.is_erased_on_record(of_owner bytea) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE owner = of_owner AND type = 'redaction' AND links -> 'redacts' ->> 'erases' = encode(of_owner, 'hex')
    );
END $$;

-- Whether an owner's name is a person's too: they are a subject or an actor of their own events, or no event has it.
CREATE OR REPLACE FUNCTION eventstore.may_be_person(of_owner bytea, has_tokens boolean) RETURNS boolean
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    IF EXISTS (SELECT FROM eventstore.events WHERE owner = of_owner AND of_owner IN (subject, actor)) THEN
        RETURN true;
    END IF;
    RETURN NOT has_tokens AND NOT EXISTS (SELECT FROM eventstore.events WHERE of_owner IN (owner, subject, actor));
END $$;

-- The first ids of tasks or of contexts, or the first names, that begin with a text. Each has its owner.
CREATE OR REPLACE FUNCTION eventstore.known_names(kind text, prefix text, most integer) RETURNS TABLE (name text, owner bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    (SELECT task_id, owner FROM eventstore.tasks
     WHERE kind = 'task' AND task_id >= prefix AND task_id < prefix || chr(1114111) ORDER BY task_id LIMIT most)
    UNION ALL
    (SELECT context_id, owner FROM eventstore.contexts
     WHERE kind = 'context' AND context_id >= prefix AND context_id < prefix || chr(1114111) ORDER BY context_id LIMIT most)
    UNION ALL
    (SELECT name, CASE scope WHEN '' THEN digest WHEN '\x00' THEN NULL ELSE scope END FROM eventstore.names
     WHERE kind = 'name' AND name >= prefix AND name < prefix || chr(1114111) ORDER BY name LIMIT most);
END;
