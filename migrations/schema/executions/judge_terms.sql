CREATE OR REPLACE FUNCTION eventstore.was_lost(of_owner bytea, task text, request text, attempt integer) RETURNS boolean
LANGUAGE plpgsql STRICT AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'execution.lost'
          AND more ->> 'request' = request AND more ->> 'attempt' = attempt::text
    );
END $$;

-- The verdict that a draft's terms put in place of `so_far`, or NULL if they have nothing against it.
-- This is where a retry is recognized, where one survivor wins an orphan, and where a lost execution
-- is fenced off.
CREATE OR REPLACE FUNCTION eventstore.judge_terms(
    d eventstore.draft, of_owner bytea, so_far eventstore.verdict, wait boolean
) RETURNS eventstore.verdict
LANGUAGE plpgsql AS $$
DECLARE
    t eventstore.terms := d.terms;
BEGIN
    IF t.if_own_task THEN
        PERFORM FROM (
            SELECT subject FROM eventstore.events
            WHERE task_id = d.task_id AND owner = of_owner AND (version = 1 OR version IS NULL AND type = 'request.received')
            ORDER BY sequence + 0 LIMIT 1
        ) first WHERE (SELECT name FROM eventstore.names WHERE digest = first.subject) IS DISTINCT FROM d.subject;
        IF FOUND THEN
            RETURN 'missing';
        END IF;
    END IF;

    IF t.retry_digest IS NOT NULL THEN
        -- A first message and its retry are in different contexts, if the server chooses those.
        IF NOT eventstore.take_lock(of_owner, hashtextextended(encode(t.retry_digest, 'hex'), 3), false, wait) THEN
            RETURN 'busy';
        END IF;
        PERFORM FROM eventstore.request_digests
        WHERE digest = t.retry_digest AND owner = of_owner AND expires_at > clock_timestamp();
        RETURN CASE WHEN FOUND THEN 'duplicate' END;
    END IF;

    IF so_far = 'full' AND t.absence IS NOT NULL THEN
        -- No event will say that the client has left, but its time runs all the same.
        PERFORM eventstore.begin_absence(of_owner, d.task_id, d.agent, t.absence);
    END IF;

    IF t.if_owed THEN
        PERFORM FROM eventstore.remote_children WHERE task_id = d.task_id AND owner = of_owner AND child = t.child;
        RETURN CASE WHEN NOT FOUND THEN 'active' END;
    END IF;

    IF t.if_unleased AND so_far = 'stored' THEN
        PERFORM FROM eventstore.leases
        WHERE task_id = d.task_id AND owner = of_owner AND request IS DISTINCT FROM t.request;
        IF FOUND THEN
            RETURN 'active';
        END IF;
    END IF;

    IF t.lease IN ('lose', 'resume', 'end') THEN
        PERFORM FROM eventstore.lease_states l
        WHERE l.task_id = d.task_id AND l.owner = of_owner AND CASE t.lease
            WHEN 'end' THEN l.lost_at IS NOT NULL
            WHEN 'lose' THEN l.request = t.request AND l.lost_at IS NULL AND l.attempt = t.attempt
                AND (l.holder = t.holder OR l.expires_at <= clock_timestamp())
            WHEN 'resume' THEN l.request = t.request AND l.lost_at IS NOT NULL AND l.attempt + 1 = t.attempt
        END AND (t.lease = 'lose' OR NOT EXISTS (
            -- The task is left to whoever is still working on it.
            SELECT FROM eventstore.leases other
            WHERE other.task_id = d.task_id AND other.owner = of_owner AND other.lost_at IS NULL
              AND (t.lease = 'end' OR other.holder <> t.holder)
        ));
        RETURN CASE WHEN NOT FOUND THEN 'active' END;
    END IF;

    IF so_far <> 'finished' AND d.type <> 'request.received'
        AND eventstore.was_lost(of_owner, d.task_id, t.request, t.attempt)
    THEN
        RETURN 'lost';
    END IF;
    RETURN NULL;
END $$;
