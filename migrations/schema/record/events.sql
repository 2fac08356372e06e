-- Whether a redaction's scope takes in an event of the same context and task.
CREATE OR REPLACE FUNCTION eventstore.covers(scope json, e eventstore.events) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN e.type <> 'redaction' AND e.sequence <= (scope ->> 'through')::bigint
   AND (scope ->> 'subject' IS NULL OR (decode(scope ->> 'subject', 'hex') IN (e.subject, e.actor)) IS TRUE)
   AND (scope -> 'only' IS NULL OR (scope -> 'only')::jsonb @> e.sequence::text::jsonb);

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

-- The advisory lock under which a context's events and projections are written.
CREATE OR REPLACE FUNCTION eventstore.context_lock(owner bytea, context_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(owner, 'hex') || context_id COLLATE "C", 0);
