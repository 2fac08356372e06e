-- A handler's draft has an `execution`, which is not recorded:
--
--   request, attempt           the run of an executor that the draft is of, or is about
--   lease                      take, release, lose, resume, or end: fail or cancel an orphan
--   holder, replica, seconds   who takes or resumes the lease, or gives up their own
--   digest, window             a request's digest, and for how many seconds a retry may follow
--   unreached                  the request never reached the agent, so nothing is a retry of it
--   webhook                    a request's webhook
--   absence                    for how many seconds a client that has left may stay away
--   child, if_owed             a remote child's key, and whether it must still be owed its CancelTask

CREATE FUNCTION eventstore.was_lost(of_owner bytea, task text, execution jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'execution.lost'
          AND more ->> 'request' = execution ->> 'request' AND more ->> 'attempt' = execution ->> 'attempt'
    );
END $$;

-- What becomes of such a draft, given the verdict of `judge`. This is where a retry is recognized,
-- where one survivor wins an orphan, and where a lost execution is fenced off.
CREATE FUNCTION eventstore.judge_execution(
    d eventstore.draft, of_owner bytea, execution jsonb, verdict text, wait boolean
) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    step text := execution ->> 'lease';
    sender uuid := execution ->> 'holder';
BEGIN
    IF execution ? 'digest' THEN
        -- A first message and its retry are in different contexts, if the server chooses those.
        IF wait THEN
            PERFORM pg_advisory_xact_lock(hashtextextended(execution ->> 'digest', 3));
        ELSIF NOT pg_try_advisory_xact_lock(hashtextextended(execution ->> 'digest', 3)) THEN
            RETURN 'busy';
        END IF;
        PERFORM FROM eventstore.request_digests
        WHERE digest = decode(execution ->> 'digest', 'hex') AND owner = of_owner
          AND expires_at > clock_timestamp();
        RETURN CASE WHEN FOUND THEN 'duplicate' ELSE verdict END;
    END IF;

    IF execution ? 'if_owed' THEN
        PERFORM FROM eventstore.remote_children
        WHERE task_id = d.task_id AND owner = of_owner AND child = execution ->> 'child';
        RETURN CASE WHEN FOUND THEN verdict ELSE 'active' END;
    END IF;

    IF step IN ('lose', 'resume', 'end') THEN
        PERFORM FROM eventstore.lease_states l
        WHERE l.task_id = d.task_id AND l.owner = of_owner AND CASE step
            WHEN 'end' THEN l.lost_at IS NOT NULL
            WHEN 'lose' THEN l.request = execution ->> 'request' AND l.lost_at IS NULL
                AND l.attempt = (execution ->> 'attempt')::integer
                AND (l.holder = sender OR l.expires_at <= clock_timestamp())
            WHEN 'resume' THEN l.request = execution ->> 'request' AND l.lost_at IS NOT NULL
                AND l.attempt + 1 = (execution ->> 'attempt')::integer
        END AND (step = 'lose' OR NOT EXISTS (
            -- The task is left to whoever is still working on it.
            SELECT FROM eventstore.leases other
            WHERE other.task_id = d.task_id AND other.owner = of_owner AND other.lost_at IS NULL
              AND (step = 'end' OR other.holder <> sender)
        ));
        RETURN CASE WHEN FOUND THEN verdict ELSE 'active' END;
    END IF;

    IF verdict IN ('finished', 'refuse') OR d.type = 'request.received'
        OR NOT eventstore.was_lost(of_owner, d.task_id, execution)
    THEN
        RETURN verdict;
    END IF;
    RETURN CASE WHEN eventstore.has_room_for_refusal(d, of_owner) AND NOT EXISTS (
        SELECT FROM eventstore.payloads WHERE idempotency_key = d.idempotency_key AND owner = of_owner
    ) THEN 'refuse' ELSE 'lost' END;
END $$;
