-- Who is working on what. This is working state: it is no part of the record, and cannot be rebuilt
-- from it.

-- One row for each running handler, which its heartbeat renews.
CREATE TABLE eventstore.replicas (
    beat_at timestamptz NOT NULL,
    lease   interval    NOT NULL,
    -- How often it wants every replica of its agent to beat.
    pace    interval    NOT NULL,
    -- Random for each start.
    id      uuid PRIMARY KEY,
    agent   text COLLATE "C" NOT NULL
) WITH (fillfactor = 50);

-- One row for each request that is queued or executing, or whose execution was lost. It is written
-- in the commits of that request's events, by `track_terms`.
CREATE TABLE eventstore.leases (
    queued_at  timestamptz NOT NULL,
    taken_at   timestamptz NOT NULL,
    lost_at    timestamptz,
    duration   interval    NOT NULL,
    holder     uuid        NOT NULL,
    -- 1, and one more for each resume.
    attempt    integer     NOT NULL,
    owner      bytea       NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    request    text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    agent      text COLLATE "C" NOT NULL,
    replica    text COLLATE "C" NOT NULL,
    -- How often it was lost with a replica that crashed, and how often it was on trial then.
    crashes       integer NOT NULL DEFAULT 0,
    failed_trials integer NOT NULL DEFAULT 0,
    -- From its second crash on, it may be their cause. A suspect that runs is on trial.
    is_suspect    boolean NOT NULL DEFAULT false,
    PRIMARY KEY (task_id, owner, request)
);
