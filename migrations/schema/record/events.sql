-- The envelopes. They hold no content, and all that the projections need. Every column but `hash` is
-- hashed; fixed-width columns come first to save padding.
CREATE TABLE eventstore.events (
    sequence       bigint      NOT NULL,
    recorded_at    timestamptz NOT NULL,
    status_at      timestamptz,
    source_at      timestamptz,
    version        integer,
    payload_size   integer     NOT NULL,
    format         smallint    NOT NULL,
    owner          bytea       NOT NULL,
    context_id     text COLLATE "C" NOT NULL,
    task_id        text COLLATE "C",
    agent          text COLLATE "C" NOT NULL,
    type           text COLLATE "C" NOT NULL,
    state          text COLLATE "C",
    actor_kind     text COLLATE "C" NOT NULL,
    actor          bytea,
    database_role  text COLLATE "C" NOT NULL,
    subject        bytea,
    -- json, unlike jsonb, keeps the text that was hashed.
    files          json,
    links          json,
    more           json,
    payload_digest bytea       NOT NULL,
    hash           bytea       NOT NULL,
    -- Ids lead each index, so that the planner never takes "all of this owner" for a good start.
    PRIMARY KEY (context_id, owner, sequence)
);

CREATE UNIQUE INDEX events_one_per_version ON eventstore.events (task_id, owner, version)
WHERE version IS NOT NULL;

CREATE INDEX events_unversioned ON eventstore.events (task_id, owner, type, sequence)
WHERE version IS NULL AND task_id IS NOT NULL;

CREATE INDEX events_redactions ON eventstore.events (owner, context_id) WHERE type = 'redaction';

CREATE INDEX events_notes ON eventstore.events (recorded_at) WHERE type = 'note';

-- Whether a redaction's scope takes in an event of the same context and task.
CREATE FUNCTION eventstore.covers(scope json, e eventstore.events) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN e.type <> 'redaction' AND e.sequence <= (scope ->> 'through')::bigint
   AND (scope ->> 'subject' IS NULL OR (decode(scope ->> 'subject', 'hex') IN (e.subject, e.actor)) IS TRUE)
   AND (scope -> 'only' IS NULL OR (scope -> 'only')::jsonb @> e.sequence::text::jsonb);

CREATE FUNCTION eventstore.event_hash(previous bytea, e eventstore.events) RETURNS bytea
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
CREATE FUNCTION eventstore.context_lock(owner bytea, context_id text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(encode(owner, 'hex') || context_id COLLATE "C", 0);
