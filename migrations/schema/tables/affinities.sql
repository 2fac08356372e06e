-- The cookies and headers that take a proxy's calls for a task to the right replica of its agent. This is
-- working state. They may open a session there, so they are kept as a webhook's secrets are.
CREATE TABLE eventstore.affinities (
    set_at     timestamptz NOT NULL,
    owner      bytea       NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    agent      text COLLATE "C" NOT NULL,
    settings   text        NOT NULL,
    PRIMARY KEY (task_id, owner)
);

CREATE INDEX affinities_in_context ON eventstore.affinities (context_id, owner, set_at) WHERE set_at > '-infinity';

CREATE INDEX affinities_by_age ON eventstore.affinities (set_at);
