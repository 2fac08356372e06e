-- The open tasks that a handler has dropped from its memory. If one is canceled, an executor's
-- `cancel()` is still owed.
CREATE TABLE eventstore.parked (
    holder      uuid    NOT NULL,
    is_canceled boolean NOT NULL,
    owner       bytea   NOT NULL,
    task_id     text COLLATE "C" NOT NULL,
    request     text COLLATE "C" NOT NULL,
    agent       text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, owner)
);

CREATE INDEX parked_canceled ON eventstore.parked (agent) WHERE is_canceled;
