-- Whether a parent's ending reaches the child with this link.
CREATE OR REPLACE FUNCTION eventstore.owes_cancel(state text, more json, link json) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.ends_children(state) IS TRUE AND coalesce(link ->> 'cascade', more ->> 'cascade') IS NOT NULL;

CREATE OR REPLACE FUNCTION eventstore.track_remote_child(e eventstore.events, t eventstore.terms) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF e.type = 'delegation.ended' THEN
        DELETE FROM eventstore.remote_children
        WHERE task_id = e.task_id AND owner = e.owner AND child = t.child;
        RETURN;
    END IF;
    INSERT INTO eventstore.remote_children
    SELECT t.holder, eventstore.ends_children(head.state) IS TRUE, e.owner, e.task_id,
           t.child, e.context_id, e.agent, e.links -> 'delegatedTo'
    FROM (SELECT) one LEFT JOIN (
        SELECT h.state, h.more FROM eventstore.events h
        WHERE h.task_id = e.task_id AND h.owner = e.owner AND h.version IS NOT NULL
        ORDER BY h.version DESC LIMIT 1
    ) head ON true
    WHERE eventstore.owes_cancel(head.state, head.more, e.links -> 'delegatedTo')
       OR eventstore.is_terminal(head.state) IS NOT TRUE
    ON CONFLICT (task_id, owner, child) DO UPDATE SET holder = excluded.holder;
END $$;

-- Take over the children whose holder is gone, and whose parent is open. Gives the parents.
CREATE OR REPLACE FUNCTION eventstore.claim_children(its_agent text, claimant uuid)
RETURNS TABLE (owner text, task_id text)
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE eventstore.remote_children claimed SET holder = claimant
    WHERE (claimed.task_id, claimed.owner, claimed.child) IN (
        SELECT c.task_id, c.owner, c.child FROM eventstore.remote_children c
        WHERE c.agent = its_agent AND NOT c.is_due AND c.holder <> claimant AND NOT EXISTS (
            SELECT FROM eventstore.replicas r WHERE r.id = c.holder AND r.beat_at + r.lease > now()
        )
        LIMIT 1000 FOR UPDATE SKIP LOCKED
    )
    RETURNING (SELECT name FROM eventstore.names WHERE digest = claimed.owner), claimed.task_id;
END;
