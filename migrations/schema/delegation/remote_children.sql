-- Whether a parent's ending reaches the child with this link.
CREATE OR REPLACE FUNCTION eventstore.owes_cancel(state text, more json, link json) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN eventstore.ends_children(state) IS TRUE AND coalesce(link ->> 'cascade', more ->> 'cascade') IS NOT NULL;

CREATE OR REPLACE FUNCTION eventstore.track_remote_child(e eventstore.events, t eventstore.terms) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    link constant json := e.links -> 'delegatedTo';
    head record;
BEGIN
    IF e.type = 'delegation.ended' THEN
        DELETE FROM eventstore.remote_children
        WHERE task_id = e.task_id AND owner = e.owner AND child = t.child;
        RETURN;
    END IF;
    SELECT state, more INTO head FROM eventstore.head_of(e.owner, e.task_id);
    IF eventstore.owes_cancel(head.state, head.more, link) OR eventstore.is_terminal(head.state) IS NOT TRUE THEN
        INSERT INTO eventstore.remote_children
        VALUES (t.holder, eventstore.ends_children(head.state) IS TRUE, e.owner, e.task_id, t.child, e.context_id, e.agent, link)
        ON CONFLICT (task_id, owner, child) DO UPDATE SET holder = excluded.holder;
    END IF;
END $$;

-- Take over the children whose holder is gone, and whose parent is open. Gives the parents.
CREATE OR REPLACE FUNCTION eventstore.claim_children(its_agent text, claimant uuid)
RETURNS TABLE (owner text, task_id text)
LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
    living constant uuid[] := ARRAY(SELECT eventstore.living_replicas()) || claimant;
    one record;
BEGIN
    FOR one IN
        SELECT c.task_id, c.owner, c.child, c.holder FROM eventstore.remote_children c
        WHERE c.agent = its_agent AND NOT c.is_due AND c.holder <> ALL (living) LIMIT 1000
    LOOP
        PERFORM FROM eventstore.remote_children c
        WHERE (c.task_id, c.owner, c.child, c.holder) = (one.task_id, one.owner, one.child, one.holder) AND NOT c.is_due
        FOR UPDATE SKIP LOCKED;
        CONTINUE WHEN NOT FOUND;
        UPDATE eventstore.remote_children c SET holder = claimant
        WHERE (c.task_id, c.owner, c.child) = (one.task_id, one.owner, one.child);
        RETURN QUERY SELECT name::text, one.task_id::text FROM eventstore.names WHERE digest = one.owner;
    END LOOP;
END $$;
