-- The context view: one small header per context, folded from envelopes. Disposable.
CREATE TABLE eventstore.contexts (
    events     bigint      NOT NULL,
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL,
    tasks      integer     NOT NULL,
    completed  integer     NOT NULL,
    canceled   integer     NOT NULL,
    failed     integer     NOT NULL,
    rejected   integer     NOT NULL,
    owner      bytea       NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (context_id, owner)
) WITH (fillfactor = 80);

CREATE INDEX contexts_by_creation ON eventstore.contexts (created_at)
WHERE created_at > '-infinity';

CREATE INDEX contexts_of_owner ON eventstore.contexts (owner, created_at)
WHERE octet_length(owner) > 0;

CREATE FUNCTION eventstore.next_context(c eventstore.contexts, e eventstore.events)
RETURNS eventstore.contexts
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF c.context_id IS NULL THEN
        c := ROW(0, e.recorded_at, e.recorded_at, 0, 0, 0, 0, 0, e.owner, e.context_id);
    END IF;
    c.events := e.sequence;
    c.updated_at := e.recorded_at;
    IF e.version = 1 THEN
        c.tasks := c.tasks + 1;
    END IF;
    CASE e.state
        WHEN 'TASK_STATE_COMPLETED' THEN c.completed := c.completed + 1;
        WHEN 'TASK_STATE_CANCELED' THEN c.canceled := c.canceled + 1;
        WHEN 'TASK_STATE_FAILED' THEN c.failed := c.failed + 1;
        WHEN 'TASK_STATE_REJECTED' THEN c.rejected := c.rejected + 1;
        ELSE NULL;
    END CASE;
    RETURN c;
END $$;

CREATE AGGREGATE eventstore.fold_context(eventstore.events) (
    SFUNC = eventstore.next_context, STYPE = eventstore.contexts
);
