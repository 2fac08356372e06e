-- The children elsewhere that have not been seen to end. If their parent is canceled or fails, each is
-- owed a CancelTask, by the replica that holds its client. This is working state, written in the
-- commits of the parent's events.
CREATE TABLE eventstore.remote_children (
    holder     uuid    NOT NULL,
    is_due     boolean NOT NULL,
    owner      bytea   NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    -- A digest of the link.
    child      text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    agent      text COLLATE "C" NOT NULL,
    link       json    NOT NULL,
    PRIMARY KEY (task_id, owner, child)
);

CREATE INDEX remote_children_due ON eventstore.remote_children (agent) WHERE is_due;
