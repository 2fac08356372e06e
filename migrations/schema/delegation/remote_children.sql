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

-- Whether a parent's ending reaches the child with this link.
CREATE FUNCTION eventstore.owes_cancel(state text, more json, link json) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.ends_children(state) IS TRUE AND coalesce(link ->> 'cascade', more ->> 'cascade') IS NOT NULL;

CREATE FUNCTION eventstore.track_remote_child(e eventstore.events, execution jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF e.type = 'delegation.ended' THEN
        DELETE FROM eventstore.remote_children
        WHERE task_id = e.task_id AND owner = e.owner AND child = execution ->> 'child';
        RETURN;
    END IF;
    INSERT INTO eventstore.remote_children
    SELECT (execution ->> 'holder')::uuid, eventstore.ends_children(head.state) IS TRUE, e.owner, e.task_id,
           execution ->> 'child', e.context_id, e.agent, e.links -> 'delegatedTo'
    FROM (SELECT) one LEFT JOIN (
        SELECT h.state, h.more FROM eventstore.events h
        WHERE h.task_id = e.task_id AND h.owner = e.owner AND h.version IS NOT NULL
        ORDER BY h.version DESC LIMIT 1
    ) head ON true
    WHERE eventstore.owes_cancel(head.state, head.more, e.links -> 'delegatedTo')
       OR eventstore.is_terminal(head.state) IS NOT TRUE
    ON CONFLICT (task_id, owner, child) DO UPDATE SET holder = excluded.holder;
END $$;
