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

CREATE INDEX events_messages_of_subject ON eventstore.events (subject, context_id)
WHERE type = 'context.message' AND subject IS NOT NULL;

CREATE INDEX events_of_unnamed_agent ON eventstore.events (task_id, owner)
WHERE agent = '(unnamed)' AND (version IS NOT NULL OR type = 'request.received');

-- So that ListTasks need not ask `agent_of` about every task that has the empty name.
CREATE INDEX events_unnamed_requests
ON eventstore.events (owner, ((more -> 'agentCard' ->> 'name') COLLATE "C"))
WHERE agent = '' AND type = 'request.received';

-- For lists by the source's dates. Only an import writes to these two.
CREATE INDEX events_by_source ON eventstore.events (source_at) WHERE source_at IS NOT NULL AND sequence > 0;

CREATE INDEX events_of_owner_by_source ON eventstore.events (owner, source_at)
WHERE source_at IS NOT NULL AND recorded_at > '-infinity';

-- For `usage_of`. It looks for text, so that an append need not parse `more`.
CREATE INDEX events_with_usage ON eventstore.events (task_id, owner) WHERE strpos(more::text, '"usage') > 0;

-- By `linked_id`.
CREATE INDEX events_by_linked_id ON eventstore.events (
    coalesce(
        links -> 'delegatedFrom' ->> 'taskId', links -> 'delegatedTo' ->> 'taskId', links -> 'delegatedTo' ->> 'messageId'
    ) COLLATE "C",
    task_id
) WHERE links IS NOT NULL;
