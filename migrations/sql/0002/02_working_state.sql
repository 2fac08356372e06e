-- New tables and their functions. `migrations/schema/` says what they are for.

CREATE TABLE eventstore.replicas (
    beat_at timestamptz NOT NULL,
    lease   interval    NOT NULL,
    pace    interval    NOT NULL,
    id      uuid PRIMARY KEY,
    agent   text COLLATE "C" NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE eventstore.leases (
    queued_at  timestamptz NOT NULL,
    taken_at   timestamptz NOT NULL,
    lost_at    timestamptz,
    duration   interval    NOT NULL,
    holder     uuid        NOT NULL,
    attempt    integer     NOT NULL,
    owner      bytea       NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    request    text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    agent      text COLLATE "C" NOT NULL,
    replica    text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, owner, request)
);

CREATE VIEW eventstore.lease_states AS
SELECT l.*, greatest(l.taken_at, r.beat_at) + l.duration AS expires_at,
       l.lost_at IS NULL
           AND greatest(l.taken_at, r.beat_at, pg_postmaster_start_time()) + l.duration > now() AS is_alive
FROM eventstore.leases l LEFT JOIN eventstore.replicas r ON r.id = l.holder;

CREATE VIEW eventstore.orphans AS
SELECT task_id, owner FROM eventstore.lease_states GROUP BY task_id, owner HAVING NOT bool_or(is_alive);

CREATE TABLE eventstore.request_digests (
    expires_at timestamptz NOT NULL,
    digest     bytea       NOT NULL,
    owner      bytea       NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    request    text COLLATE "C" NOT NULL,
    PRIMARY KEY (digest, owner)
);

CREATE INDEX request_digests_by_task ON eventstore.request_digests (task_id, owner);

CREATE INDEX request_digests_by_expiry ON eventstore.request_digests (expires_at);

CREATE TABLE eventstore.absences (
    left_at timestamptz NOT NULL,
    allowed interval    NOT NULL,
    owner   bytea       NOT NULL,
    task_id text COLLATE "C" NOT NULL,
    agent   text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, owner)
);

CREATE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamptz) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.absences
    WHERE task_id = task AND left_at = began
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name);
END;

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

CREATE FUNCTION eventstore.park(owner_name text, context text, task text, requests text[], its_holder uuid)
RETURNS void
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    of_owner bytea := (SELECT digest FROM eventstore.owners WHERE name = owner_name);
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.context_lock(of_owner, context));
    INSERT INTO eventstore.parked
    SELECT its_holder, head.state = 'TASK_STATE_CANCELED', of_owner, task, latest.request, head.agent
    FROM eventstore.read_tasks(owner_name, ARRAY[task], NULL, NULL, NULL) head, (
        SELECT more ->> 'request' AS request FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
        ORDER BY sequence DESC LIMIT 1
    ) latest
    WHERE latest.request = ANY (requests) AND NOT head.hidden AND NOT head.redacted
      AND (head.state = 'TASK_STATE_CANCELED' OR NOT eventstore.is_terminal(head.state))
    ON CONFLICT (task_id, owner) DO UPDATE
    SET holder = excluded.holder, is_canceled = excluded.is_canceled, request = excluded.request;
END $$;

CREATE FUNCTION eventstore.claim_canceled(its_agent text, claimant uuid, owner_name text, task text)
RETURNS TABLE (owner text, task_id text, request text)
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.parked p WHERE (p.task_id, p.owner) IN (
        SELECT c.task_id, c.owner FROM eventstore.parked c
        WHERE c.agent = its_agent AND c.is_canceled
          AND (task IS NULL OR c.task_id = task
               AND c.owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name))
          AND (c.holder = claimant OR NOT EXISTS (
              SELECT FROM eventstore.replicas r WHERE r.id = c.holder AND r.beat_at + r.lease > now()
          ))
        LIMIT 200 FOR UPDATE SKIP LOCKED
    )
    RETURNING (SELECT name FROM eventstore.names WHERE digest = p.owner), p.task_id, p.request;
END;

CREATE TABLE eventstore.webhooks (
    created_at    timestamptz NOT NULL,
    due_at        timestamptz NOT NULL,
    failing_since timestamptz,
    given_up_at   timestamptz,
    claim         uuid,
    endpoint      bigint      NOT NULL,
    position      integer     NOT NULL,
    failures      integer     NOT NULL,
    owner         bytea       NOT NULL,
    task_id       text COLLATE "C" NOT NULL,
    id            text COLLATE "C" NOT NULL,
    agent         text COLLATE "C" NOT NULL,
    site          text        NOT NULL,
    last_error    text,
    PRIMARY KEY (task_id, owner, id)
) WITH (fillfactor = 70);

CREATE TABLE eventstore.webhook_secrets (
    owner    bytea NOT NULL,
    task_id  text COLLATE "C" NOT NULL,
    id       text COLLATE "C" NOT NULL,
    settings text  NOT NULL,
    PRIMARY KEY (task_id, owner, id),
    FOREIGN KEY (task_id, owner, id) REFERENCES eventstore.webhooks ON DELETE CASCADE
);

CREATE VIEW eventstore.webhook_states AS
SELECT w.*, coalesce(head.version, 0) AS latest,
       coalesce(eventstore.is_terminal(head.state), eventstore.requested_at(w.owner, w.task_id) IS NULL) AS is_over
FROM eventstore.webhooks w LEFT JOIN LATERAL (
    SELECT e.version, e.state FROM eventstore.events e
    WHERE e.task_id = w.task_id AND e.owner = w.owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1
) head ON true;

CREATE FUNCTION eventstore.put_webhook(of_owner bytea, task text, its_agent text, webhook jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO eventstore.webhooks AS w VALUES (
        clock_timestamp(), now(), NULL, NULL, NULL, (webhook ->> 'endpoint')::bigint,
        coalesce((
            SELECT version - eventstore.is_terminal(state)::integer FROM eventstore.events
            WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1
        ), 0),
        0, of_owner, task, webhook ->> 'id', its_agent, webhook ->> 'site', NULL
    )
    ON CONFLICT (task_id, owner, id) DO UPDATE
    SET endpoint = excluded.endpoint, site = excluded.site,
        failing_since = NULL, given_up_at = NULL, failures = 0, last_error = NULL,
        due_at = CASE WHEN w.claim IS NULL THEN now() ELSE w.due_at END;
    INSERT INTO eventstore.webhook_secrets VALUES (of_owner, task, webhook ->> 'id', webhook ->> 'settings')
    ON CONFLICT (task_id, owner, id) DO UPDATE SET settings = excluded.settings;
END $$;

CREATE FUNCTION eventstore.set_webhook(owner_name text, task text, its_agent text, webhook jsonb) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    SELECT eventstore.put_webhook(digest, task, its_agent, webhook) FROM eventstore.owners WHERE name = owner_name;
END;

CREATE FUNCTION eventstore.delete_webhooks(owner_name text, task text, its_id text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.webhooks
    WHERE task_id = task AND id = coalesce(its_id, id)
      AND owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name);
END;

CREATE FUNCTION eventstore.claim_webhook(
    of_owner bytea, task text, its_id text, its_claim uuid, duration interval, delivered integer
) RETURNS TABLE (after integer, latest integer, is_over boolean, failures integer, settings text)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
    PERFORM FROM eventstore.webhooks w
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id)
      AND (w.claim = its_claim OR delivered IS NULL AND w.given_up_at IS NULL AND w.due_at <= now())
    FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN;
    END IF;
    UPDATE eventstore.webhooks w
    SET claim = its_claim, due_at = now() + duration, position = greatest(w.position, delivered),
        failures = CASE WHEN delivered > w.position THEN 0 ELSE w.failures END,
        failing_since = CASE WHEN delivered > w.position THEN NULL ELSE w.failing_since END
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id);
    RETURN QUERY SELECT w.position, w.latest, w.is_over, w.failures, s.settings
    FROM eventstore.webhook_states w JOIN eventstore.webhook_secrets s USING (task_id, owner, id)
    WHERE (w.task_id, w.owner, w.id) = (task, of_owner, its_id);
END $$;

CREATE FUNCTION eventstore.release_webhook(
    of_owner bytea, task text, its_id text, its_claim uuid, delivered integer,
    error text, pause interval, patience interval
) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    is_given_up boolean;
BEGIN
    UPDATE eventstore.webhooks
    SET claim = NULL, position = delivered, due_at = now() + pause, last_error = error,
        failures = CASE WHEN error IS NULL THEN 0 ELSE failures + 1 END,
        failing_since = CASE WHEN error IS NOT NULL THEN coalesce(failing_since, now()) END,
        given_up_at = CASE WHEN error IS NOT NULL AND failing_since + patience <= now() THEN now() END
    WHERE (task_id, owner, id) = (task, of_owner, its_id) AND claim = its_claim
    RETURNING given_up_at IS NOT NULL INTO is_given_up;
    IF FOUND AND error IS NULL THEN
        DELETE FROM eventstore.webhooks WHERE (task_id, owner, id) = (task, of_owner, its_id) AND (
            SELECT is_over AND position >= latest FROM eventstore.webhook_states
            WHERE (task_id, owner, id) = (task, of_owner, its_id)
        );
    END IF;
    RETURN coalesce(is_given_up, false);
END $$;

CREATE FUNCTION eventstore.retry_webhooks(owner_name text, its_agent text, task text) RETURNS bigint
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    WITH retried AS (
        UPDATE eventstore.webhooks
        SET due_at = CASE WHEN claim IS NULL THEN now() ELSE due_at END, given_up_at = NULL,
            failing_since = CASE WHEN given_up_at IS NULL THEN failing_since ELSE now() END
        WHERE failing_since IS NOT NULL AND agent = coalesce(its_agent, agent) AND task_id = coalesce(task, task_id)
          AND (owner_name IS NULL OR owner = (SELECT digest FROM eventstore.owners WHERE name = owner_name))
        RETURNING 1
    )
    SELECT count(*) FROM retried;
END;

CREATE FUNCTION eventstore.ends_children(state text) RETURNS boolean
LANGUAGE sql IMMUTABLE
RETURN state IN ('TASK_STATE_CANCELED', 'TASK_STATE_FAILED');

CREATE FUNCTION eventstore.link_event(t eventstore.tasks) RETURNS SETOF eventstore.events
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT * FROM eventstore.events e
    WHERE e.context_id = (t).context_id AND e.owner = (t).owner AND e.sequence >= (t).first_sequence
      AND e.task_id = (t).task_id AND e.links -> 'delegatedFrom' IS NOT NULL
    ORDER BY e.sequence LIMIT 1;
END;

CREATE FUNCTION eventstore.due_children(owner_names text[], parents text[], most integer)
RETURNS TABLE (
    owner text, task_id text, context_id text, agent text, version integer,
    parent_id text, parent_context_id text, parent_state text, root_id text, is_forced boolean
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
AS $$
DECLARE
    owners bytea[];
    ended_by timestamptz := 'infinity';
    ending record;
    found_now integer;
BEGIN
    IF parents IS NULL THEN
        ended_by := now() - interval '0.5 seconds';
        SELECT array_agg(p.owner), array_agg(p.delegated_from) INTO owners, parents FROM (
            SELECT DISTINCT t.delegated_from, t.owner FROM eventstore.tasks t
            WHERE t.delegated_from IS NOT NULL AND t.ended_at IS NULL AND NOT t.hidden
              AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL)
        ) p;
    ELSE
        owners := ARRAY(
            SELECT (SELECT o.digest FROM eventstore.owners o WHERE o.name = given) FROM unnest(owner_names) given
        );
    END IF;
    FOR ending IN
        SELECT e.* FROM unnest(owners, parents) p (owner, task_id), LATERAL (
            SELECT h.owner, h.task_id, h.context_id, h.state, h.recorded_at, h.links, h.more
            FROM eventstore.events h
            WHERE h.task_id = p.task_id AND h.owner = p.owner AND h.version IS NOT NULL
            ORDER BY h.version DESC LIMIT 1
        ) e
        WHERE eventstore.ends_children(e.state) AND e.recorded_at <= ended_by
    LOOP
        RETURN QUERY
        SELECT (SELECT n.name FROM eventstore.names n WHERE n.digest = t.owner)::text, t.task_id::text,
               t.context_id::text, t.agent::text, t.version,
               ending.task_id::text, ending.context_id::text, ending.state::text,
               coalesce(ending.links -> 'causedBy' ->> 'rootTaskId', ending.links -> 'causedBy' ->> 'taskId', ending.task_id),
               ending.more ->> 'cascade' IS NOT NULL
        FROM eventstore.tasks t
        WHERE t.delegated_from = ending.task_id AND t.owner = ending.owner AND t.ended_at IS NULL AND NOT t.hidden
          AND (t.state IS NOT NULL OR t.requested_at IS NOT NULL)
          AND (ending.more ->> 'cascade' IS NOT NULL OR (
              SELECT l.links -> 'delegatedFrom' ->> 'cascade' IS NOT NULL AND l.actor_kind <> 'import'
              FROM eventstore.link_event(t) l
          ))
        LIMIT most;
        GET DIAGNOSTICS found_now = ROW_COUNT;
        most := most - found_now;
        EXIT WHEN most = 0;
    END LOOP;
END $$;

CREATE TABLE eventstore.remote_children (
    holder     uuid    NOT NULL,
    is_due     boolean NOT NULL,
    owner      bytea   NOT NULL,
    task_id    text COLLATE "C" NOT NULL,
    child      text COLLATE "C" NOT NULL,
    context_id text COLLATE "C" NOT NULL,
    agent      text COLLATE "C" NOT NULL,
    link       json    NOT NULL,
    PRIMARY KEY (task_id, owner, child)
);

CREATE INDEX remote_children_due ON eventstore.remote_children (agent) WHERE is_due;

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

CREATE FUNCTION eventstore.beat(its_id uuid, its_agent text, its_lease interval, its_pace interval)
RETURNS TABLE (
    at timestamptz, shortest_lease interval, pace interval, next_expiry timestamptz,
    has_lost boolean, has_absences boolean, has_canceled boolean, has_remote_children boolean
)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET jit = off
AS $$
BEGIN
    at := clock_timestamp();
    INSERT INTO eventstore.replicas VALUES (at, its_lease, its_pace, its_id, its_agent)
    ON CONFLICT (id) DO UPDATE SET beat_at = excluded.beat_at;
    SELECT min(r.lease), min(r.pace) INTO shortest_lease, pace FROM eventstore.replicas r
    WHERE r.agent = its_agent AND r.beat_at > at - interval '1 minute';
    SELECT min(l.expires_at) FILTER (WHERE l.lost_at IS NULL AND l.holder <> its_id), count(l.lost_at) > 0
    INTO next_expiry, has_lost FROM eventstore.lease_states l WHERE l.agent = its_agent;
    has_absences := EXISTS (SELECT FROM eventstore.absences a WHERE a.agent = its_agent);
    has_canceled := EXISTS (SELECT FROM eventstore.parked p WHERE p.agent = its_agent AND p.is_canceled);
    has_remote_children := EXISTS (SELECT FROM eventstore.remote_children c WHERE c.agent = its_agent AND c.is_due);
    RETURN NEXT;
END $$;

CREATE FUNCTION eventstore.forget_replica(its_id uuid) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.replicas WHERE id = its_id;
END;

CREATE FUNCTION eventstore.remove_expired() RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET jit = off
AS $$
BEGIN
    IF NOT pg_try_advisory_xact_lock(hashtextextended('remove_expired', 3)) THEN
        RETURN false;
    END IF;
    DELETE FROM eventstore.replicas WHERE beat_at + lease < now() - interval '1 day';
    DELETE FROM eventstore.webhooks WHERE given_up_at < now() - interval '7 days';
    DELETE FROM eventstore.remote_children WHERE NOT is_due AND eventstore.is_over(owner, task_id);
    DELETE FROM eventstore.request_digests WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM eventstore.request_digests WHERE expires_at < now() - interval '1 minute'
        LIMIT 5000 FOR UPDATE SKIP LOCKED
    ));
    RETURN FOUND;
END $$;

CREATE FUNCTION eventstore.was_lost(of_owner bytea, task text, execution jsonb) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'execution.lost'
          AND more ->> 'request' = execution ->> 'request' AND more ->> 'attempt' = execution ->> 'attempt'
    );
END $$;

CREATE FUNCTION eventstore.judge_execution(
    d eventstore.draft, of_owner bytea, execution jsonb, verdict text, wait boolean
) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    step text := execution ->> 'lease';
    sender uuid := execution ->> 'holder';
BEGIN
    IF execution ? 'digest' THEN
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

CREATE FUNCTION eventstore.track_execution(e eventstore.events, execution jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    step text := execution ->> 'lease';
    its_request text := execution ->> 'request';
BEGIN
    IF step IN ('take', 'resume') THEN
        INSERT INTO eventstore.leases VALUES (
            e.recorded_at, e.recorded_at, NULL, make_interval(secs => (execution ->> 'seconds')::float),
            (execution ->> 'holder')::uuid, (execution ->> 'attempt')::integer, e.owner, e.task_id,
            its_request, e.context_id, e.agent, execution ->> 'replica'
        )
        ON CONFLICT (task_id, owner, request) DO UPDATE
        SET (taken_at, lost_at, duration, holder, attempt, replica)
          = (excluded.taken_at, NULL, excluded.duration, excluded.holder, excluded.attempt, excluded.replica);
    ELSIF step = 'release' THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND request = its_request;
    ELSIF step = 'lose' THEN
        UPDATE eventstore.leases SET lost_at = e.recorded_at
        WHERE task_id = e.task_id AND owner = e.owner AND request = its_request;
    END IF;
    IF execution ? 'replaces_lost' THEN
        DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner AND lost_at IS NOT NULL;
    END IF;
    IF execution ? 'digest' THEN
        INSERT INTO eventstore.request_digests VALUES (
            e.recorded_at + make_interval(secs => (execution ->> 'window')::float),
            decode(execution ->> 'digest', 'hex'), e.owner, e.task_id, its_request
        )
        ON CONFLICT (digest, owner) DO UPDATE
        SET (expires_at, task_id, request) = (excluded.expires_at, excluded.task_id, excluded.request);
    END IF;
    IF execution ? 'webhook' THEN
        PERFORM eventstore.put_webhook(e.owner, e.task_id, e.agent, execution -> 'webhook');
    END IF;
    IF execution ? 'child' THEN
        PERFORM eventstore.track_remote_child(e, execution);
    END IF;
    IF execution ? 'absence' THEN
        INSERT INTO eventstore.absences VALUES (
            e.recorded_at, make_interval(secs => (execution ->> 'absence')::float), e.owner, e.task_id, e.agent
        )
        ON CONFLICT (task_id, owner) DO UPDATE SET (left_at, allowed) = (excluded.left_at, excluded.allowed);
    END IF;
END $$;

CREATE FUNCTION eventstore.track_ending(e eventstore.events) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM eventstore.leases WHERE task_id = e.task_id AND owner = e.owner;
    IF e.state = 'TASK_STATE_CANCELED' THEN
        UPDATE eventstore.parked SET is_canceled = true WHERE task_id = e.task_id AND owner = e.owner;
    ELSE
        DELETE FROM eventstore.parked WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
    DELETE FROM eventstore.remote_children
    WHERE task_id = e.task_id AND owner = e.owner AND NOT eventstore.owes_cancel(e.state, e.more, link);
    IF eventstore.ends_children(e.state) THEN
        UPDATE eventstore.remote_children SET is_due = true WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
    IF e.type = 'task.hidden' THEN
        DELETE FROM eventstore.webhooks WHERE task_id = e.task_id AND owner = e.owner;
    END IF;
END $$;

-- This changes nothing. It locks the view before its table, as requests do, or they would deadlock.
ALTER VIEW eventstore.named_tokens RESET (security_barrier);

ALTER TABLE eventstore.tokens
    ADD expires_at timestamptz,
    ADD rate_requests integer CHECK (rate_requests > 0),
    ADD rate_seconds double precision CHECK (rate_seconds > 0),
    ADD CONSTRAINT tokens_rate_is_whole CHECK ((rate_requests IS NULL) = (rate_seconds IS NULL));

CREATE OR REPLACE VIEW eventstore.named_tokens AS
SELECT t.name, t.role, o.name AS owner, t.created_at, t.revoked_at, t.sha256,
       t.revoked_at IS NULL AND (t.owner IS NULL OR o.salt IS NOT NULL)
           AND (t.expires_at IS NULL OR t.expires_at > now()) AS is_valid,
       t.expires_at, t.rate_requests, t.rate_seconds
FROM eventstore.tokens t LEFT JOIN eventstore.names o ON o.digest = t.owner;

-- Roles that were set up for the first release get the same rights to what is new.
DO $$
DECLARE
    functions text := 'eventstore.beat, eventstore.forget_replica, eventstore.remove_expired, '
        'eventstore.end_absence, eventstore.park, eventstore.claim_canceled, eventstore.set_webhook, '
        'eventstore.delete_webhooks, eventstore.claim_webhook, eventstore.release_webhook, '
        'eventstore.retry_webhooks';
    role regrole;
BEGIN
    EXECUTE format('REVOKE EXECUTE ON FUNCTION %s FROM PUBLIC', functions);
    FOR role IN
        SELECT grantee FROM pg_class, aclexplode(relacl)
        WHERE oid = 'eventstore.events'::regclass AND privilege_type = 'SELECT' AND grantee NOT IN (0, relowner)
    LOOP
        EXECUTE format(
            'GRANT SELECT ON eventstore.replicas, eventstore.leases, eventstore.lease_states, '
            'eventstore.orphans, eventstore.request_digests, eventstore.absences, eventstore.parked, '
            'eventstore.remote_children, eventstore.webhooks, eventstore.webhook_states TO %s', role
        );
    END LOOP;
    FOR role IN
        SELECT grantee FROM pg_proc, aclexplode(proacl)
        WHERE oid = 'eventstore.append'::regproc AND grantee NOT IN (0, proowner)
    LOOP
        EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %s', functions, role);
        EXECUTE format('GRANT SELECT ON eventstore.webhook_secrets TO %s', role);
    END LOOP;
END $$;
