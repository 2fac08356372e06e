-- A redaction with this scope covers no event before this one.
CREATE OR REPLACE FUNCTION eventstore.covers_from(scope json) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN coalesce((SELECT min(listed::bigint) FROM json_array_elements_text(scope -> 'only') listed), 1);
END $$;

-- Whether a redaction's scope takes in an event of the same context and task.
CREATE OR REPLACE FUNCTION eventstore.covers(scope json, e eventstore.events) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN e.type <> 'redaction' AND e.sequence <= (scope ->> 'through')::bigint
   AND (scope ->> 'subject' IS NULL OR (decode(scope ->> 'subject', 'hex') IN (e.subject, e.actor)) IS TRUE)
   AND (scope -> 'only' IS NULL OR (scope -> 'only')::jsonb @> e.sequence::text::jsonb);

-- The sequence number of a task's last redaction, or 0. The type is given as a range, so that no plan
-- goes through all of the owner's redactions, by their own index.
CREATE OR REPLACE FUNCTION eventstore.redacted_at(of_owner bytea, task text) RETURNS bigint
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT coalesce(max(sequence + 0), 0) FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type BETWEEN 'redaction' AND 'redaction'
    );
END $$;

-- The sequence number of a task's first event, which made it or asked for it.
CREATE OR REPLACE FUNCTION eventstore.first_event(of_owner bytea, task text) RETURNS SETOF bigint
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT least(
        (SELECT sequence FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version = 1),
        (SELECT min(sequence + 0) FROM eventstore.events
         WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received')
    );
END;

-- A task's last version.
CREATE OR REPLACE FUNCTION eventstore.head_of(of_owner bytea, task text)
RETURNS TABLE (context_id text, version integer, state text, recorded_at timestamptz, links json, more json)
LANGUAGE sql STABLE ROWS 1
BEGIN ATOMIC
    SELECT context_id, version, state, recorded_at, links, more FROM eventstore.events
    WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1;
END;

-- The context of an owner's task, or NULL if they have no such task.
CREATE OR REPLACE FUNCTION eventstore.context_of(of_owner bytea, task text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(
        (SELECT context_id FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL LIMIT 1),
        (SELECT context_id FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NULL LIMIT 1)
    );
END $$;

-- A redaction leaves its own reason, and what a redacted task took without content needs none.
CREATE OR REPLACE FUNCTION eventstore.may_have_content(type text, payload_size integer, more json) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN type <> 'redaction' AND (payload_size > 2 OR more ->> 'withheld' IS NULL);

CREATE OR REPLACE FUNCTION eventstore.event_hash(previous bytea, e eventstore.events) RETURNS bytea
LANGUAGE sql STABLE
RETURN eventstore.digest(
    'event', previous, eventstore.bytes(e.format),
    e.owner, eventstore.bytes(e.context_id), eventstore.bytes(e.sequence),
    eventstore.bytes(e.task_id), eventstore.bytes(e.version), eventstore.bytes(e.agent),
    eventstore.bytes(e.type), eventstore.bytes(e.state), eventstore.bytes(e.status_at),
    eventstore.bytes(e.payload_size), e.payload_digest, eventstore.bytes(e.files::text),
    eventstore.bytes(e.recorded_at), eventstore.bytes(e.source_at),
    eventstore.bytes(e.actor_kind), e.actor, eventstore.bytes(e.database_role), e.subject,
    eventstore.bytes(e.links::text), eventstore.bytes(e.more::text)
);

CREATE OR REPLACE FUNCTION eventstore.context_lock(owner bytea, context_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(owner, 'hex') || context_id COLLATE "C", 0);
