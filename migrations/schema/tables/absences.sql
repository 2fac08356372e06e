-- The tasks whose streaming client has left, and that are to be canceled unless someone comes back.
CREATE TABLE eventstore.absences (
    left_at timestamptz NOT NULL,
    allowed interval    NOT NULL,
    owner   bytea       NOT NULL,
    task_id text COLLATE "C" NOT NULL,
    agent   text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, owner)
);
