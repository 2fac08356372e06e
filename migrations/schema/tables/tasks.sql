-- The task projection: one small header per task, folded from envelopes. Disposable.
CREATE TABLE eventstore.tasks (
    first_sequence bigint      NOT NULL CHECK (first_sequence > 0),
    created_at     timestamptz NOT NULL,
    -- The last progress: a change to the task, a request, or a step or a model call.
    active_at      timestamptz NOT NULL,
    -- 'infinity' while a long task is working: its last event has the time. Tokens may come as statuses,
    -- and an update that changes an index checks the key against every version that a snapshot keeps.
    status_at      timestamptz,
    ended_at       timestamptz,
    -- Set while the agent owes a request its status or its reply.
    requested_at   timestamptz,
    -- 0, and no state, while there is a request and no task yet.
    version        integer     NOT NULL,
    open_requests  integer     NOT NULL,
    refused_writes integer     NOT NULL,
    hidden         boolean     NOT NULL,
    redacted       boolean     NOT NULL,
    owner          bytea       NOT NULL,
    task_id        text COLLATE "C" NOT NULL,
    context_id     text COLLATE "C" NOT NULL,
    agent          text COLLATE "C" NOT NULL,
    state          text COLLATE "C",
    subject        bytea,
    ended_by_kind  text COLLATE "C",
    ended_by       bytea,
    delegated_from text COLLATE "C",
    -- NULL unless its first event was imported. Then, whether its source dates it before `created_at`.
    -- A list by the source's dates passes over those within an index, and finds them by their events.
    backdated      boolean,
    PRIMARY KEY (task_id, owner)
) WITH (fillfactor = 80);

-- No index has a column that changes with each chunk, so those updates stay on their page. All are
-- partial, so that no cached plan can choose one for a lookup by key. Such a lookup must then imply no
-- index's condition, as even `delegated_from || '' <> ''` does.
CREATE INDEX tasks_for_servers
ON eventstore.tasks (owner, agent, coalesce(status_at, '-infinity'), task_id)
WHERE state IS NOT NULL AND NOT hidden;

CREATE INDEX tasks_in_context ON eventstore.tasks (context_id, owner) WHERE first_sequence > 0;

CREATE INDEX tasks_by_creation ON eventstore.tasks (created_at, coalesce(backdated, false))
WHERE first_sequence > 0;

CREATE INDEX tasks_of_owner ON eventstore.tasks (owner, created_at, coalesce(backdated, false))
WHERE created_at > '-infinity';

CREATE INDEX tasks_of_subject ON eventstore.tasks (subject) WHERE subject IS NOT NULL;

-- An ended task's last progress is its ending. Only the append that ends it writes to these two.
CREATE INDEX tasks_by_ending ON eventstore.tasks (ended_at, coalesce(backdated AND ended_by_kind = 'import', false))
WHERE ended_at IS NOT NULL AND first_sequence > 0;

CREATE INDEX tasks_of_owner_by_ending
ON eventstore.tasks (owner, ended_at, coalesce(backdated AND ended_by_kind = 'import', false))
WHERE ended_at IS NOT NULL AND created_at > '-infinity';

CREATE INDEX tasks_open ON eventstore.tasks (created_at)
WHERE ended_at IS NULL AND (state IS NOT NULL OR requested_at IS NOT NULL);

CREATE INDEX tasks_delegated ON eventstore.tasks (delegated_from, owner)
WHERE delegated_from IS NOT NULL;

CREATE INDEX tasks_open_children ON eventstore.tasks (delegated_from, owner)
WHERE delegated_from IS NOT NULL AND ended_at IS NULL AND NOT hidden
  AND (state IS NOT NULL OR requested_at IS NOT NULL);
