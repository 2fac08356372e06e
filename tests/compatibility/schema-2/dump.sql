--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: eventstore; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA eventstore;


--
-- Name: draft; Type: TYPE; Schema: eventstore; Owner: -
--

CREATE TYPE eventstore.draft AS (
	owner text,
	context_id text,
	task_id text,
	agent text,
	type text,
	format smallint,
	state text,
	status_at timestamp with time zone,
	source_at timestamp with time zone,
	actor_kind text,
	actor text,
	subject text,
	files bytea[],
	links text,
	more text,
	body text,
	idempotency_key bytea,
	fingerprint bytea,
	expected_version integer,
	idle_for interval,
	needs_open_request boolean,
	keeps_key boolean
);


--
-- Name: append(jsonb, boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.append(drafts jsonb, wait boolean) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '200ms'
    AS $$
BEGIN
    RETURN eventstore.append_drafts(drafts, wait, false);
END $$;


--
-- Name: append_all(jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.append_all(drafts jsonb) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    answers text;
BEGIN
    answers := eventstore.append(drafts, true);
    PERFORM FROM json_array_elements(answers::json) answer
    WHERE answer ->> 3 IS NULL AND answer ->> 0 <> 'unchanged';
    IF FOUND THEN
        RAISE SQLSTATE 'ES000';
    END IF;
    RETURN answers;
EXCEPTION WHEN SQLSTATE 'ES000' THEN
    RETURN answers;
END $$;


--
-- Name: append_changes(jsonb, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.append_changes(changes jsonb, rest jsonb) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    SET lock_timeout TO '200ms'
    AS $$
DECLARE
    owner_name text;
    of_owner bytea;
    owners bytea[];
    stored eventstore.events[];
    numbers bigint[];
    answers text;
    beginnings bigint;
    endings bigint;
    projected bigint;
    change jsonb;
BEGIN
    FOR i IN 0 .. jsonb_array_length(changes) - 1 LOOP
        change := changes -> i;
        IF owner_name IS DISTINCT FROM change ->> 'owner' THEN
            owner_name := change ->> 'owner';
            of_owner := CASE WHEN pg_try_advisory_xact_lock_shared(eventstore.owner_lock(owner_name))
                THEN eventstore.enter_name(owner_name, '') END;
        END IF;
        owners := array_append(owners, CASE
            WHEN pg_try_advisory_xact_lock(eventstore.context_lock(of_owner, change ->> 'context_id'))
            THEN of_owner
        END);
        CONTINUE WHEN NOT change ? 'execution';
        IF change -> 'execution' ? 'lease'
            OR eventstore.was_lost(of_owner, change ->> 'task_id', change -> 'execution')
        THEN
            owners[i + 1] := NULL;
        END IF;
    END LOOP;

    WITH accepted AS (
        SELECT d.ordinality AS number, coalesce(head.sequence, 0) + 1 AS sequence,
               greatest(clock_timestamp(), head.recorded_at) AS recorded_at, d.status_at, d.source_at,
               d.expected_version + 1 AS version, octet_length(d.body) AS payload_size, d.format,
               owners[d.ordinality] AS owner, d.context_id, d.task_id, d.agent, d.type, d.state,
               d.actor_kind, d.links::json, d.more::json, d.body, d.idempotency_key, d.fingerprint,
               eventstore.enter_actor(d.actor_kind, d.actor, d.owner, owners[d.ordinality]) AS actor,
               eventstore.enter_subject(d.subject, d.owner, owners[d.ordinality]) AS subject,
               uuid_send(gen_random_uuid()) AS salt, coalesce(head.hash, eventstore.log_id()) AS previous
        FROM jsonb_populate_recordset(NULL::eventstore.draft, changes) WITH ORDINALITY d
        LEFT JOIN LATERAL (
            SELECT sequence, recorded_at, hash, task_id, version, agent, state FROM eventstore.events
            WHERE context_id = d.context_id AND owner = owners[d.ordinality]
            ORDER BY sequence DESC LIMIT 1
        ) head ON true
        WHERE CASE
            WHEN owners[d.ordinality] IS NULL OR d.files IS NOT NULL OR d.body IS NULL
              OR d.expected_version IS NULL OR NOT eventstore.changes_task(d.type) THEN false
            WHEN d.fingerprint IS NULL AND d.idle_for IS NULL AND d.needs_open_request IS NULL AND CASE
                WHEN d.type = 'task.created' THEN head.sequence IS NULL AND d.expected_version = 0
                 AND eventstore.is_unused_task_id(d.task_id, owners[d.ordinality])
                ELSE head.task_id = d.task_id AND head.version = d.expected_version
                 AND head.agent = d.agent AND NOT eventstore.is_terminal(head.state)
            END THEN true
            ELSE eventstore.is_to_be_stored(changes -> d.ordinality::integer - 1, owners[d.ordinality])
        END
    ), new_payloads AS (
        INSERT INTO eventstore.payloads
        SELECT sequence, version, owner, context_id, task_id, salt, idempotency_key, fingerprint, NULL, body
        FROM accepted
    ), queued AS (
        INSERT INTO eventstore.unsealed (first_sequence, last_sequence, owner, context_id)
        SELECT sequence, sequence, owner, context_id FROM accepted
    ), new_events AS (
        INSERT INTO eventstore.events AS e
        SELECT sequence, recorded_at, status_at, source_at, version, payload_size, format, owner,
               context_id, task_id, agent, type, state, actor_kind, actor, database_role, subject,
               NULL, links, more, payload_digest,
               eventstore.event_hash(previous, ROW(
                   sequence, recorded_at, status_at, source_at, version, payload_size, format, owner,
                   context_id, task_id, agent, type, state, actor_kind, actor, database_role, subject,
                   NULL, links, more, payload_digest, NULL
               ))
        FROM (
            SELECT *, session_user::text AS database_role,
                   eventstore.digest('payload', salt, eventstore.bytes(body)) AS payload_digest
            FROM accepted OFFSET 0
        ) a
        RETURNING e
    )
    SELECT ARRAY(SELECT e FROM new_events), array_agg(number), count(*) FILTER (WHERE version = 1),
           count(*) FILTER (WHERE eventstore.is_terminal(state)),
           json_agg(json_build_array('stored', version, state, sequence))::text
    INTO stored, numbers, beginnings, endings, answers FROM accepted;

    IF beginnings < cardinality(stored) THEN
        WITH changed AS (
            UPDATE eventstore.tasks t
            SET version = e.version, state = e.state, status_at = e.status_at, active_at = e.recorded_at,
                requested_at = CASE WHEN NOT eventstore.sets_status(e.type) THEN t.requested_at END,
                open_requests = CASE WHEN eventstore.sets_status(e.type) THEN 0 ELSE t.open_requests END,
                ended_at = CASE WHEN eventstore.is_terminal(e.state) THEN e.recorded_at END,
                ended_by_kind = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor_kind END,
                ended_by = CASE WHEN eventstore.is_terminal(e.state) THEN e.actor END,
                delegated_from = coalesce(t.delegated_from, e.links -> 'delegatedFrom' ->> 'taskId')
            FROM unnest(stored) e
            WHERE e.version > 1
              AND t.ctid = (SELECT ctid FROM eventstore.tasks WHERE task_id = e.task_id AND owner = e.owner)
            RETURNING e.owner, e.context_id, e.sequence, e.recorded_at, e.state
        )
        UPDATE eventstore.contexts c
        SET events = e.sequence, updated_at = e.recorded_at,
            completed = c.completed + (e.state = 'TASK_STATE_COMPLETED')::integer,
            canceled = c.canceled + (e.state = 'TASK_STATE_CANCELED')::integer,
            failed = c.failed + (e.state = 'TASK_STATE_FAILED')::integer,
            rejected = c.rejected + (e.state = 'TASK_STATE_REJECTED')::integer
        FROM changed e
        WHERE c.ctid = (SELECT ctid FROM eventstore.contexts WHERE context_id = e.context_id AND owner = e.owner);
        GET DIAGNOSTICS projected = ROW_COUNT;
        IF projected + beginnings < cardinality(stored) THEN
            PERFORM eventstore.refold_context(owner, context_id) FROM unnest(stored) WHERE version > 1;
        END IF;
    END IF;
    IF beginnings > 0 THEN
        PERFORM eventstore.project_beginnings(stored);
    END IF;

    IF endings > 0 THEN
        PERFORM eventstore.track_ending(e) FROM unnest(stored) e WHERE eventstore.is_terminal(e.state);
    END IF;

    IF rest = '[]' AND cardinality(stored) = jsonb_array_length(changes) THEN
        RETURN answers;
    END IF;
    RETURN eventstore.append_remainder(changes || rest, coalesce(numbers, '{}'), answers::json);
END $$;


--
-- Name: append_drafts(jsonb, boolean, boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.append_drafts(drafts jsonb, wait boolean, may_redact boolean) RETURNS text
    LANGUAGE plpgsql
    AS $$
DECLARE
    d eventstore.draft;
    before eventstore.draft;
    e eventstore.events;
    run eventstore.events[];
    judged record;
    answers json[] := '{}';
    locked boolean;
    task_is_known boolean;
    projected boolean;
    salt bytea;
    execution jsonb;
BEGIN
    FOR i IN 0 .. jsonb_array_length(drafts) - 1 LOOP
        before := d;
        d := jsonb_populate_record(NULL::eventstore.draft, drafts -> i);

        IF run IS NOT NULL AND (d.owner <> before.owner OR d.context_id <> before.context_id
            OR d.task_id IS DISTINCT FROM before.task_id)
        THEN
            projected := eventstore.finish_run(run, task_is_known);
            run := NULL;
        END IF;

        IF i = 0 OR d.owner <> before.owner THEN
            IF NOT pg_try_advisory_xact_lock_shared(eventstore.owner_lock(d.owner)) THEN
                PERFORM pg_advisory_xact_lock_shared(eventstore.owner_lock(d.owner));
            END IF;
            e.owner := eventstore.enter_name(d.owner, '');
        END IF;
        IF i = 0 OR d.owner <> before.owner OR d.context_id <> before.context_id THEN
            locked := pg_try_advisory_xact_lock(eventstore.context_lock(e.owner, d.context_id));
            IF wait AND NOT locked THEN
                PERFORM pg_advisory_xact_lock(eventstore.context_lock(e.owner, d.context_id));
                locked := true;
            END IF;
            SELECT h.sequence, h.recorded_at, h.hash INTO e.sequence, e.recorded_at, e.hash
            FROM eventstore.events h WHERE h.context_id = d.context_id AND h.owner = e.owner
            ORDER BY h.sequence DESC LIMIT 1;
            IF NOT FOUND THEN
                e.sequence := 0;
                e.hash := eventstore.log_id();
            END IF;
        END IF;
        IF NOT locked THEN
            answers := answers || json_build_array('busy', NULL, NULL);
            CONTINUE;
        END IF;

        judged := eventstore.judge(d, e.owner);
        execution := drafts -> i -> 'execution';
        IF execution IS NOT NULL AND judged.sequence IS NULL THEN
            judged.verdict := eventstore.judge_execution(d, e.owner, execution, judged.verdict, wait);
        END IF;
        IF drafts -> i ? 'is_invalid' AND judged.verdict IN ('store', 'unchanged') AND judged.sequence IS NULL THEN
            judged.verdict := 'invalid';
        END IF;
        IF drafts -> i ? 'follows' AND judged.verdict = 'store' AND answers[i] ->> 0 NOT IN ('stored', 'repeated') THEN
            judged.verdict := 'stale';
        END IF;
        IF d.files IS NOT NULL AND judged.verdict IN ('store', 'refuse') THEN
            IF NOT eventstore.hold_files(d.files, e.owner) THEN
                judged.verdict := 'file_gone';
            END IF;
        END IF;
        IF judged.verdict = 'store' AND eventstore.changes_task(d.type) THEN
            e.version := judged.version + 1;
            answers := answers || json_build_array('stored', e.version, d.state, e.sequence + 1);
        ELSIF judged.verdict = 'store'
            AND (eventstore.is_writable_unversioned(d.type) OR may_redact AND (d.type = 'redaction' OR eventstore.is_administrative(d.type)))
        THEN
            e.version := NULL;
            answers := answers || json_build_array('stored', judged.version, judged.state, e.sequence + 1);
        ELSIF judged.verdict = 'store' THEN
            RAISE EXCEPTION 'events of type % cannot be appended', d.type USING ERRCODE = 'ES004';
        ELSIF judged.verdict = 'keep_key' THEN
            e.version := NULL;
            d.more := (coalesce(d.more, '{}')::jsonb || jsonb_build_object('basedOn', judged.version))::text;
            d.type := 'write.unchanged';
            d.body := '{}';
            answers := answers || json_build_array('unchanged', judged.version, judged.state);
        ELSIF judged.verdict = 'refuse' THEN
            e.version := NULL;
            d.more := (coalesce(d.more, '{}')::jsonb || jsonb_strip_nulls(jsonb_build_object(
                'attempted', d.type, 'attemptedState', eventstore.state_asked(d),
                'basedOn', d.expected_version
            )))::text;
            d.type := 'write.refused';
            d.links := NULL;
            answers := answers || json_build_array(
                CASE WHEN eventstore.is_terminal(judged.state) THEN 'finished' ELSE 'lost' END,
                judged.version, judged.state
            );
        ELSE
            answers := answers || json_build_array(judged.verdict, judged.version, judged.state, judged.sequence);
            CONTINUE;
        END IF;

        e.actor := eventstore.enter_actor(d.actor_kind, d.actor, d.owner, e.owner);
        e.subject := eventstore.enter_subject(d.subject, d.owner, e.owner);
        salt := uuid_send(gen_random_uuid());
        e.context_id := d.context_id;
        e.sequence := e.sequence + 1;
        e.task_id := d.task_id;
        e.agent := d.agent;
        e.type := d.type;
        e.format := d.format;
        e.state := CASE WHEN e.version IS NOT NULL THEN d.state END;
        e.status_at := CASE WHEN e.version IS NOT NULL THEN d.status_at END;
        e.payload_size := octet_length(d.body);
        e.payload_digest := eventstore.digest('payload', salt, eventstore.bytes(d.body));
        e.files := NULL;
        IF d.files IS NOT NULL THEN
            SELECT json_agg(encode(id, 'hex')) INTO e.files FROM unnest(d.files) id;
        END IF;
        e.recorded_at := greatest(clock_timestamp(), e.recorded_at);
        e.source_at := d.source_at;
        e.actor_kind := d.actor_kind;
        e.database_role := session_user;
        e.links := d.links::json;
        e.more := d.more::json;
        e.hash := eventstore.event_hash(e.hash, e);

        INSERT INTO eventstore.events VALUES (e.*);
        INSERT INTO eventstore.payloads VALUES (
            e.sequence, e.version, e.owner, e.context_id, coalesce(e.task_id, ''),
            salt, d.idempotency_key, d.fingerprint, d.files, d.body
        );
        IF eventstore.is_terminal(e.state) OR e.type = 'task.hidden' THEN
            PERFORM eventstore.track_ending(e);
        END IF;
        IF execution IS NOT NULL AND judged.verdict = 'store' THEN
            PERFORM eventstore.track_execution(e, execution);
        END IF;
        IF run IS NULL THEN
            task_is_known := judged.is_known;
        END IF;
        run := run || e;
    END LOOP;

    IF run IS NOT NULL THEN
        projected := eventstore.finish_run(run, task_is_known);
    END IF;
    RETURN array_to_json(answers)::text;
END $$;


--
-- Name: append_remainder(jsonb, bigint[], json); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.append_remainder(drafts jsonb, done bigint[], answers json) RETURNS text
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN (
        WITH remaining AS (
            SELECT array_agg(n ORDER BY n) AS numbers, jsonb_agg(draft ORDER BY n) AS drafts
            FROM jsonb_array_elements(drafts) WITH ORDINALITY given (draft, n) WHERE n <> ALL (done)
        )
        SELECT json_agg(answer ORDER BY n)::text FROM (
            SELECT * FROM ROWS FROM (unnest(done), json_array_elements(answers))
            UNION ALL
            SELECT later.* FROM remaining r, ROWS FROM (
                unnest(r.numbers), json_array_elements(eventstore.append_drafts(r.drafts, false, false)::json)
            ) later
        ) answered (n, answer)
    );
END $$;


--
-- Name: beat(uuid, text, interval, interval); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.beat(its_id uuid, its_agent text, its_lease interval, its_pace interval) RETURNS TABLE(at timestamp with time zone, shortest_lease interval, pace interval, next_expiry timestamp with time zone, has_lost boolean, has_absences boolean, has_canceled boolean, has_remote_children boolean)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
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


--
-- Name: bytes(bigint); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.bytes(value bigint) RETURNS bytea
    LANGUAGE sql IMMUTABLE
    RETURN int8send(value);


--
-- Name: bytes(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.bytes(value text) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN convert_to(value, 'UTF8'::name);


--
-- Name: bytes(timestamp with time zone); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.bytes(value timestamp with time zone) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN int8send(((EXTRACT(epoch FROM value) * (1000000)::numeric))::bigint);


--
-- Name: cancel_reason(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.cancel_reason(of_owner bytea, task text) RETURNS text
    LANGUAGE plpgsql STABLE STRICT
    SET enable_seqscan TO 'off'
    AS $_$
DECLARE
    ending record;
    payload jsonb;
    message jsonb;
    inherited jsonb;
    said text;
    -- Not white space, in any locale.
    visible constant text := '[^\t-\r\u001c- \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]';
BEGIN
    SELECT state, version, (
        SELECT eventstore.payload_json(body, salt, e.payload_digest) FROM eventstore.payloads p
        WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
    ) AS payload INTO ending FROM eventstore.events e
    WHERE task_id = task AND owner = of_owner AND version IS NOT NULL ORDER BY version DESC LIMIT 1;
    IF ending.state IS DISTINCT FROM 'TASK_STATE_CANCELED' THEN
        RETURN NULL;
    END IF;
    payload := ending.payload;
    IF payload IS NULL THEN
        PERFORM FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'redaction';
        RETURN CASE WHEN FOUND THEN '(redacted)' ELSE '(damaged)' END;
    END IF;
    IF payload ->> 'reason' ~ visible THEN
        RETURN payload ->> 'reason';
    END IF;
    message := eventstore.status_message(payload);
    IF message IS NULL THEN
        RETURN '(not given)';
    END IF;
    SELECT string_agg(part #>> '{}', E'\n') INTO said FROM jsonb_path_query(message, '$.parts[*].text') part;
    -- A message that the cancel merely inherited from an earlier status is no reason.
    IF ending.version > 1 THEN
        SELECT before INTO inherited FROM (
            SELECT (
                SELECT eventstore.status_message(eventstore.payload_json(body, salt, e.payload_digest))
                FROM eventstore.payloads p
                WHERE (p.task_id, p.context_id, p.owner, p.sequence) = (e.task_id, e.context_id, e.owner, e.sequence)
            ) AS before FROM eventstore.events e
            WHERE task_id = task AND owner = of_owner AND version < ending.version AND eventstore.sets_status(type)
            ORDER BY version DESC OFFSET 0
        ) earlier WHERE before IS NOT NULL LIMIT 1;
    END IF;
    RETURN CASE WHEN said ~ visible AND message IS DISTINCT FROM inherited THEN said ELSE '(not given)' END;
END $_$;


--
-- Name: changes_task(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.changes_task(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['task.created'::text, 'task.status'::text, 'task.artifact'::text, 'task.message'::text, 'task.snapshot'::text]));


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: names; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.names (
    digest bytea NOT NULL,
    salt bytea,
    scope bytea NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: owners; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.owners AS
 SELECT names.digest,
    names.name
   FROM eventstore.names
  WHERE (names.scope = '\x'::bytea);


--
-- Name: parked; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.parked (
    holder uuid NOT NULL,
    is_canceled boolean NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: replicas; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.replicas (
    beat_at timestamp with time zone NOT NULL,
    lease interval NOT NULL,
    pace interval NOT NULL,
    id uuid NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='50');


--
-- Name: claim_canceled(text, uuid, text, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.claim_canceled(its_agent text, claimant uuid, owner_name text, task text) RETURNS TABLE(owner text, task_id text, request text)
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.parked p
   WHERE ((p.task_id, p.owner) IN ( SELECT c.task_id,
             c.owner
            FROM eventstore.parked c
           WHERE ((c.agent = claim_canceled.its_agent) AND c.is_canceled AND ((claim_canceled.task IS NULL) OR ((c.task_id = claim_canceled.task) AND (c.owner = ( SELECT owners.digest
                    FROM eventstore.owners
                   WHERE (owners.name = claim_canceled.owner_name))))) AND ((c.holder = claim_canceled.claimant) OR (NOT (EXISTS ( SELECT
                    FROM eventstore.replicas r
                   WHERE ((r.id = c.holder) AND ((r.beat_at + r.lease) > now())))))))
          LIMIT 200
          FOR UPDATE OF c SKIP LOCKED))
   RETURNING ( SELECT names.name
            FROM eventstore.names
           WHERE (names.digest = p.owner)) AS name,
     p.task_id,
     p.request;
END;


--
-- Name: claim_webhook(bytea, text, text, uuid, interval, integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.claim_webhook(of_owner bytea, task text, its_id text, its_claim uuid, duration interval, delivered integer) RETURNS TABLE(after integer, latest integer, is_over boolean, failures integer, settings text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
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


--
-- Name: closes_request(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.closes_request(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['request.answered'::text, 'request.dropped'::text, 'execution.failed'::text, 'execution.stopped'::text]));


--
-- Name: context_lock(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.context_lock(owner bytea, context_id text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((encode(owner, 'hex'::text) || (context_id COLLATE "C")), (0)::bigint);


--
-- Name: events; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.events (
    sequence bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    status_at timestamp with time zone,
    source_at timestamp with time zone,
    version integer,
    payload_size integer NOT NULL,
    format smallint NOT NULL,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C",
    task_id text COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    actor_kind text NOT NULL COLLATE pg_catalog."C",
    actor bytea,
    database_role text NOT NULL COLLATE pg_catalog."C",
    subject bytea,
    files json,
    links json,
    more json,
    payload_digest bytea NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: covers(json, eventstore.events); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.covers(scope json, e eventstore.events) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((e).type <> 'redaction'::text) AND ((e).sequence <= ((scope ->> 'through'::text))::bigint) AND (((scope ->> 'subject'::text) IS NULL) OR ((decode((scope ->> 'subject'::text), 'hex'::text) = ANY (ARRAY[(e).subject, (e).actor])) IS TRUE)) AND (((scope -> 'only'::text) IS NULL) OR (((scope -> 'only'::text))::jsonb @> (((e).sequence)::text)::jsonb)));


--
-- Name: webhooks; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.webhooks (
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    failing_since timestamp with time zone,
    given_up_at timestamp with time zone,
    claim uuid,
    endpoint bigint NOT NULL,
    "position" integer NOT NULL,
    failures integer NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    site text NOT NULL,
    last_error text
)
WITH (fillfactor='70');


--
-- Name: delete_webhooks(text, text, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.delete_webhooks(owner_name text, task text, its_id text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.webhooks
   WHERE ((webhooks.task_id = delete_webhooks.task) AND (webhooks.id = COALESCE(delete_webhooks.its_id, webhooks.id)) AND (webhooks.owner = ( SELECT owners.digest
            FROM eventstore.owners
           WHERE (owners.name = delete_webhooks.owner_name))));
END;


--
-- Name: digest(bytea[]); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.digest(VARIADIC fields bytea[]) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN sha256(SUBSTRING(array_send(fields) FROM 21));


--
-- Name: drop_unused_files(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.drop_unused_files(of_owner bytea) RETURNS TABLE(id bytea, bucket text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    its_owner bytea;
BEGIN
    FOR id, its_owner, bucket IN
        SELECT f.id, f.owner, f.bucket FROM eventstore.files f
        WHERE f.owner = coalesce(of_owner, f.owner) AND NOT eventstore.is_file_used(f.id)
          AND (f.sha256 IS NOT NULL OR f.created_at < now() - interval '1 day')
        ORDER BY f.id FOR UPDATE
    LOOP
        CONTINUE WHEN eventstore.is_file_used(id);
        IF bucket IS NULL THEN
            DELETE FROM eventstore.files f WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        ELSE
            UPDATE eventstore.files f SET sha256 = NULL, created_at = '-infinity'
            WHERE f.id = drop_unused_files.id AND f.owner = its_owner;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;


--
-- Name: due_children(text[], text[], integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.due_children(owner_names text[], parents text[], most integer) RETURNS TABLE(owner text, task_id text, context_id text, agent text, version integer, parent_id text, parent_context_id text, parent_state text, root_id text, is_forced boolean)
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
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


--
-- Name: absences; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.absences (
    left_at timestamp with time zone NOT NULL,
    allowed interval NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: end_absence(text, text, timestamp with time zone); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.end_absence(owner_name text, task text, began timestamp with time zone) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.absences
   WHERE ((absences.task_id = end_absence.task) AND (absences.left_at = end_absence.began) AND (absences.owner = ( SELECT owners.digest
            FROM eventstore.owners
           WHERE (owners.name = end_absence.owner_name))));
END;


--
-- Name: ends_children(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.ends_children(state text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (state = ANY (ARRAY['TASK_STATE_CANCELED'::text, 'TASK_STATE_FAILED'::text]));


--
-- Name: enter_name(text, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.enter_name(given text, within bytea) RETURNS bytea
    LANGUAGE plpgsql STRICT
    AS $$
DECLARE
    known bytea;
    fresh bytea;
BEGIN
    LOOP
        SELECT digest INTO known FROM eventstore.names WHERE name = given AND scope = within;
        IF FOUND THEN
            RETURN known;
        END IF;
        fresh := uuid_send(gen_random_uuid());
        INSERT INTO eventstore.names (digest, salt, scope, name)
        VALUES (
            substring(eventstore.digest('name', fresh, eventstore.bytes(given)) FOR 16),
            fresh, within, given
        )
        ON CONFLICT (name, scope) DO NOTHING;
    END LOOP;
END $$;


--
-- Name: enter_actor(text, text, text, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.enter_actor(kind text, actor text, owner text, of_owner bytea) RETURNS bytea
    LANGUAGE sql
    RETURN CASE WHEN (kind <> 'client'::text) THEN eventstore.enter_name(actor, '\x00'::bytea) WHEN (actor = owner) THEN of_owner ELSE eventstore.enter_name(actor, of_owner) END;


--
-- Name: enter_subject(text, text, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.enter_subject(subject text, owner text, of_owner bytea) RETURNS bytea
    LANGUAGE sql
    RETURN CASE WHEN (subject = owner) THEN of_owner ELSE eventstore.enter_name(subject, of_owner) END;


--
-- Name: erase_name(bytea, bytea, bigint); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM eventstore.refuse_if_held(eventstore.hold_on_name(of_owner, erased));
    PERFORM pg_advisory_xact_lock(eventstore.owner_lock(name)) FROM eventstore.owners WHERE digest = of_owner;
    PERFORM FROM (
        SELECT context_id, owner, sequence FROM eventstore.ledger WHERE position >= since
        UNION ALL
        SELECT context_id, owner, generate_series(first_sequence, last_sequence) FROM eventstore.unsealed
    ) recent JOIN eventstore.events e USING (context_id, owner, sequence)
    WHERE owner = of_owner AND erased IN (owner, e.subject, e.actor) AND e.type <> 'redaction'
    LIMIT 1;
    IF FOUND THEN
        RETURN false;
    END IF;
    UPDATE eventstore.names SET salt = NULL, name = eventstore.erased_name(digest)
    WHERE (digest = erased OR erased = of_owner AND scope = of_owner) AND salt IS NOT NULL AND name <> '';
    RETURN true;
END $$;


--
-- Name: erased_name(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.erased_name(digest bytea) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (('[erased '::text || encode(digest, 'hex'::text)) || ']'::text);


--
-- Name: event_hash(bytea, eventstore.events); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.event_hash(previous bytea, e eventstore.events) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN eventstore.digest(VARIADIC ARRAY['\x6576656e74'::bytea, previous, eventstore.bytes(((e).format)::bigint), (e).owner, eventstore.bytes((e).context_id), eventstore.bytes((e).sequence), eventstore.bytes((e).task_id), eventstore.bytes(((e).version)::bigint), eventstore.bytes((e).agent), eventstore.bytes((e).type), eventstore.bytes((e).state), eventstore.bytes((e).status_at), eventstore.bytes(((e).payload_size)::bigint), (e).payload_digest, eventstore.bytes(((e).files)::text), eventstore.bytes((e).recorded_at), eventstore.bytes((e).source_at), eventstore.bytes((e).actor_kind), (e).actor, eventstore.bytes((e).database_role), (e).subject, eventstore.bytes(((e).links)::text), eventstore.bytes(((e).more)::text)]);


--
-- Name: finish_run(eventstore.events[], boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.finish_run(run eventstore.events[], task_is_known boolean) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO eventstore.unsealed (first_sequence, last_sequence, owner, context_id)
    VALUES ((run[1]).sequence, (run[cardinality(run)]).sequence, (run[1]).owner, (run[1]).context_id);
    RETURN eventstore.project(run, task_is_known);
END $$;


--
-- Name: files; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.files (
    id bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    owner bytea NOT NULL,
    sha256 bytea,
    bucket text,
    bytes bytea
);
ALTER TABLE ONLY eventstore.files ALTER COLUMN bytes SET STORAGE EXTERNAL;


--
-- Name: forget_file(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.forget_file(gone bytea) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.files
   WHERE ((files.id = forget_file.gone) AND (files.created_at = '-infinity'::timestamp with time zone));
END;


--
-- Name: forget_replica(uuid); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.forget_replica(its_id uuid) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.replicas
   WHERE (replicas.id = forget_replica.its_id);
END;


--
-- Name: grow_tree(bigint); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.grow_tree(tile bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    hashes bytea[] := ARRAY(
        SELECT sha256('\x00'::bytea || (
            SELECT e.hash FROM eventstore.events e
            WHERE e.context_id = l.context_id AND e.owner = l.owner AND e.sequence = l.sequence
        ))
        FROM eventstore.ledger l WHERE l.position >= tile * 256 AND l.position < (tile + 1) * 256
        ORDER BY l.position
    );
    top bytea;
    height smallint := 8;
BEGIN
    FOR halving IN REVERSE 7 .. 0 LOOP
        FOR i IN 1 .. 1 << halving LOOP
            hashes[i] := sha256('\x01'::bytea || hashes[2 * i - 1] || hashes[2 * i]);
        END LOOP;
    END LOOP;
    top := hashes[1];
    -- It is NULL only where someone removed a leaf. Writers go on, and `verify` will say so.
    WHILE top IS NOT NULL LOOP
        INSERT INTO eventstore.tree VALUES (height, tile, top) ON CONFLICT DO NOTHING;
        EXIT WHEN tile % 2 = 0;
        SELECT sha256('\x01'::bytea || hash || top) INTO top FROM eventstore.tree
        WHERE level = height AND index = tile - 1;
        height := height + 1;
        tile := tile / 2;
    END LOOP;
END $$;


--
-- Name: has_room_for_refusal(eventstore.draft, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.has_room_for_refusal(d eventstore.draft, of_owner bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN d.body IS NOT NULL AND NOT EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = d.task_id AND owner = of_owner AND version IS NULL AND type = 'write.refused'
        OFFSET 99
    );
END $$;


--
-- Name: hold_files(bytea[], bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.hold_files(ids bytea[], of_owner bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN cardinality(ids) = (
        SELECT count(*) FROM (
            SELECT FROM eventstore.files
            WHERE id = ANY (ids) AND owner = of_owner AND sha256 IS NOT NULL FOR KEY SHARE
        ) held
    );
END $$;


--
-- Name: hold_lock(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.hold_lock(of_owner bytea) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended(encode(of_owner, 'hex'::text), (7)::bigint);


--
-- Name: holds_context(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.holds_context(of_owner bytea) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN ('[administration]/hold/'::text || encode(of_owner, 'hex'::text));


--
-- Name: is_administrative(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_administrative(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['token.created'::text, 'token.revoked'::text, 'hold.placed'::text, 'hold.released'::text, 'retention.set'::text, 'retention.removed'::text, 'key.added'::text, 'key.rotated'::text, 'key.restarted'::text, 'export.context'::text, 'export.history'::text]));


--
-- Name: acts; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.acts AS
 SELECT e.context_id,
    e.sequence,
    e.type,
    e.recorded_at,
    e.actor_kind,
    ( SELECT names.name
           FROM eventstore.names
          WHERE (names.digest = e.actor)) AS actor,
    e.database_role,
    (e.more)::jsonb AS facts
   FROM eventstore.events e
  WHERE ((e.context_id > '[administration]/'::text) AND (e.context_id < '[administration]0'::text) AND eventstore.is_administrative(e.type));


--
-- Name: holds; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.holds AS
 SELECT (placed.facts ->> 'hold'::text) AS id,
    decode((placed.facts ->> 'owner'::text), 'hex'::text) AS owner,
    (placed.facts ->> 'contextId'::text) AS context_id,
    decode((placed.facts ->> 'subject'::text), 'hex'::text) AS subject,
    (placed.facts ->> 'reason'::text) AS reason,
    placed.recorded_at,
    placed.actor_kind,
    placed.actor,
    placed.database_role,
    placed.context_id AS recorded_in
   FROM eventstore.acts placed
  WHERE ((placed.type = 'hold.placed'::text) AND (NOT (EXISTS ( SELECT
           FROM eventstore.acts released
          WHERE ((released.context_id = placed.context_id) AND (released.type = 'hold.released'::text) AND ((released.facts ->> 'hold'::text) = (placed.facts ->> 'hold'::text)))))));


--
-- Name: hold_on_name(bytea, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.hold_on_name(of_owner bytea, erased bytea) RETURNS text
    LANGUAGE sql STABLE STRICT
    RETURN (SELECT h.id FROM eventstore.holds h WHERE ((h.recorded_in = eventstore.holds_context(hold_on_name.of_owner)) AND (((hold_on_name.erased = hold_on_name.of_owner) OR (hold_on_name.erased = h.subject)) OR ((h.context_id IS NULL) AND (h.subject IS NULL)) OR (EXISTS (SELECT FROM eventstore.events e WHERE ((e.context_id = h.context_id) AND (e.owner = hold_on_name.of_owner) AND ((hold_on_name.erased = e.subject) OR (hold_on_name.erased = e.actor))))))) LIMIT 1);


--
-- Name: is_anothers(eventstore.events, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_anothers(e eventstore.events, person bytea) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((((e).subject IS NOT NULL) OR ((e).actor_kind = 'client'::text)) AND ((person = ANY (ARRAY[(e).subject, (e).actor])) IS NOT TRUE));


--
-- Name: may_answer(eventstore.events, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.may_answer(e eventstore.events, person bytea) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (((e).type = 'context.message'::text) AND ((e).subject IS NULL) AND ((e).actor_kind <> 'client'::text) AND (SELECT ((may_answer.person = b.subject) OR (may_answer.person = b.actor)) FROM eventstore.events b WHERE ((b.context_id = (may_answer.e).context_id) AND (b.owner = (may_answer.e).owner) AND (b.sequence < (may_answer.e).sequence) AND (((b.type = 'context.message'::text) AND ((may_answer.person = b.subject) OR (may_answer.person = b.actor))) OR eventstore.is_anothers(b.*, may_answer.person))) ORDER BY b.sequence DESC LIMIT 1));


--
-- Name: hold_on(bytea, text, text, json); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.hold_on(of_owner bytea, of_context text, task text, scope json) RETURNS text
    LANGUAGE sql STABLE
    RETURN COALESCE(eventstore.hold_on_name(of_owner, decode((scope ->> 'erases'::text), 'hex'::text)), (SELECT h.id FROM eventstore.holds h WHERE ((h.recorded_in = eventstore.holds_context(hold_on.of_owner)) AND CASE WHEN (h.subject IS NULL) THEN COALESCE((h.context_id = hold_on.of_context), true) ELSE (EXISTS (SELECT FROM eventstore.events e WHERE ((e.context_id = hold_on.of_context) AND (e.owner = hold_on.of_owner) AND (NOT (e.task_id IS DISTINCT FROM hold_on.task)) AND CASE WHEN (hold_on.task IS NOT NULL) THEN ((h.subject = e.subject) OR (h.subject = e.actor)) ELSE (eventstore.covers(hold_on.scope, e.*) AND (((h.subject = e.subject) OR (h.subject = e.actor)) OR eventstore.may_answer(e.*, h.subject))) END))) END) LIMIT 1));


--
-- Name: index_words(bigint, bigint, json); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.index_words(start bigint, finish bigint, threads json) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    r record;
    is_first_release boolean := json_typeof(threads) = 'array';
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.search_lock());
    IF start <> coalesce((
        SELECT CASE WHEN is_first_release THEN position ELSE indexed END FROM eventstore.search_progress WHERE only_row
    ), 0) THEN
        RETURN;
    END IF;
    FOR r IN SELECT * FROM json_to_recordset(CASE WHEN is_first_release THEN threads ELSE threads -> 'rows' END) AS (
        owner bytea, context_id text, task_id text, began_at timestamptz, through bigint, words text[],
        adds boolean
    ) LOOP
        r.adds := r.adds OR is_first_release;
        IF (cardinality(r.words) = 0 AND r.adds IS NOT TRUE) OR EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.owner = r.owner AND e.context_id = r.context_id AND e.type = 'redaction'
              AND e.sequence + 0 > r.through AND coalesce(e.task_id, '') = r.task_id
        ) THEN
            DELETE FROM eventstore.search
            WHERE task_id = r.task_id AND context_id = r.context_id AND owner = r.owner;
        ELSIF r.adds THEN
            CONTINUE WHEN cardinality(r.words) = 0;
            BEGIN
                INSERT INTO eventstore.search AS s
                VALUES (r.began_at, r.owner, r.context_id, r.task_id, array_to_tsvector(r.words))
                ON CONFLICT (task_id, context_id, owner) DO UPDATE SET words = s.words || excluded.words
                WHERE length(ts_delete(excluded.words, tsvector_to_array(s.words))) > 0;
            EXCEPTION WHEN program_limit_exceeded THEN
                -- The mark of a task with more words than a tsvector holds.
                UPDATE eventstore.search SET words = array_to_tsvector('{*}')
                WHERE task_id = r.task_id AND context_id = r.context_id AND owner = r.owner;
            END;
        ELSE
            INSERT INTO eventstore.search AS s
            VALUES (r.began_at, r.owner, r.context_id, r.task_id, array_to_tsvector(r.words))
            ON CONFLICT (task_id, context_id, owner) DO UPDATE
            SET began_at = excluded.began_at, words = excluded.words
            WHERE (s.began_at, s.words) <> (excluded.began_at, excluded.words);
        END IF;
    END LOOP;
    IF is_first_release THEN
        INSERT INTO eventstore.search_progress VALUES (true, finish, 0)
        ON CONFLICT (only_row) DO UPDATE SET position = finish;
    ELSE
        INSERT INTO eventstore.search_progress VALUES (true, 0, finish)
        ON CONFLICT (only_row) DO UPDATE SET indexed = finish;
    END IF;
END $$;


--
-- Name: payloads; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.payloads (
    sequence bigint NOT NULL,
    version integer,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    salt bytea NOT NULL,
    idempotency_key bytea NOT NULL,
    fingerprint bytea,
    files bytea[],
    body text NOT NULL
);


--
-- Name: is_file_used(bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_file_used(id bytea) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (EXISTS (SELECT FROM eventstore.payloads WHERE ((payloads.files IS NOT NULL) AND (payloads.files @> ARRAY[is_file_used.id]))));


--
-- Name: is_terminal(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_terminal(state text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (state = ANY (ARRAY['TASK_STATE_COMPLETED'::text, 'TASK_STATE_CANCELED'::text, 'TASK_STATE_FAILED'::text, 'TASK_STATE_REJECTED'::text]));


--
-- Name: tasks; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.tasks (
    first_sequence bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    active_at timestamp with time zone NOT NULL,
    status_at timestamp with time zone,
    ended_at timestamp with time zone,
    requested_at timestamp with time zone,
    version integer NOT NULL,
    open_requests integer NOT NULL,
    refused_writes integer NOT NULL,
    hidden boolean NOT NULL,
    redacted boolean NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    state text COLLATE pg_catalog."C",
    subject bytea,
    ended_by_kind text COLLATE pg_catalog."C",
    ended_by bytea,
    delegated_from text COLLATE pg_catalog."C",
    CONSTRAINT tasks_first_sequence_check CHECK ((first_sequence > 0))
)
WITH (fillfactor='80');


--
-- Name: next_task(eventstore.tasks, eventstore.events); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.next_task(t eventstore.tasks, e eventstore.events) RETURNS eventstore.tasks
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
    IF t.task_id IS NULL THEN
        t.owner := e.owner;
        t.task_id := e.task_id;
        t.context_id := e.context_id;
        t.agent := e.agent;
        t.subject := e.subject;
        t.first_sequence := e.sequence;
        t.created_at := e.recorded_at;
        t.active_at := e.recorded_at;
        t.version := 0;
        t.open_requests := 0;
        t.refused_writes := 0;
        t.hidden := false;
        t.redacted := false;
    END IF;
    IF e.links IS NOT NULL AND t.delegated_from IS NULL THEN
        t.delegated_from := e.links -> 'delegatedFrom' ->> 'taskId';
    END IF;
    IF e.version IS NOT NULL THEN
        IF eventstore.sets_status(e.type) THEN
            t.requested_at := NULL;
            t.open_requests := 0;
        END IF;
        t.version := e.version;
        t.state := e.state;
        t.status_at := e.status_at;
        t.active_at := e.recorded_at;
        IF eventstore.is_terminal(e.state) THEN
            t.ended_at := e.recorded_at;
            t.ended_by_kind := e.actor_kind;
            t.ended_by := e.actor;
        END IF;
    ELSIF eventstore.opens_request(e.type) AND t.ended_at IS NULL THEN
        -- One that waited its turn was counted on arrival, unless a status has come since.
        t.open_requests := greatest(t.open_requests + (e.type = 'request.received')::integer, 1);
        t.requested_at := e.recorded_at;
        t.active_at := e.recorded_at;
    ELSIF eventstore.closes_request(e.type) THEN
        t.open_requests := greatest(t.open_requests - 1, 0);
        t.requested_at := CASE WHEN t.open_requests > 0 THEN t.requested_at END;
    ELSIF e.type = 'write.refused' THEN
        t.refused_writes := t.refused_writes + 1;
    ELSIF e.type = 'task.hidden' THEN
        t.hidden := true;
    ELSIF e.type = 'redaction' THEN
        t.redacted := true;
    END IF;
    RETURN t;
END $$;


--
-- Name: sets_status(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.sets_status(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['task.created'::text, 'task.status'::text, 'task.snapshot'::text]));


--
-- Name: fold_task(eventstore.events); Type: AGGREGATE; Schema: eventstore; Owner: -
--

CREATE AGGREGATE eventstore.fold_task(eventstore.events) (
    SFUNC = eventstore.next_task,
    STYPE = eventstore.tasks
);


--
-- Name: requested_at(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.requested_at(of_owner bytea, task text) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    RETURN (WITH last_status AS (SELECT s.*::eventstore.events AS event, s.sequence FROM eventstore.events s WHERE ((s.task_id = requested_at.task) AND (s.owner = requested_at.of_owner) AND (s.version IS NOT NULL) AND eventstore.sets_status(s.type)) ORDER BY s.version DESC LIMIT 1) SELECT (eventstore.fold_task(since.event ORDER BY since.sequence)).requested_at AS requested_at FROM (SELECT last_status.event, last_status.sequence FROM last_status UNION ALL SELECT e.*::eventstore.events AS e, e.sequence FROM eventstore.events e WHERE ((e.task_id = requested_at.task) AND (e.owner = requested_at.of_owner) AND (e.version IS NULL) AND ((e.sequence + 0) > COALESCE((SELECT last_status.sequence FROM last_status), (0)::bigint)))) since);


--
-- Name: is_over(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_over(of_owner bytea, task text) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((EXISTS (SELECT FROM eventstore.events WHERE ((events.task_id = is_over.task) AND (events.owner = is_over.of_owner) AND (events.version IS NULL) AND (events.type = 'task.hidden'::text)))) OR COALESCE((SELECT eventstore.is_terminal(events.state) AS is_terminal FROM eventstore.events WHERE ((events.task_id = is_over.task) AND (events.owner = is_over.of_owner) AND (events.version IS NOT NULL)) ORDER BY events.version DESC LIMIT 1), (eventstore.requested_at(of_owner, task) IS NULL)));


--
-- Name: opens_request(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.opens_request(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['request.received'::text, 'request.dequeued'::text, 'execution.resumed'::text]));


--
-- Name: is_progress(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_progress(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (eventstore.changes_task(type) OR eventstore.opens_request(type) OR (type = ANY (ARRAY['request.answered'::text, 'context.message'::text])));


--
-- Name: is_to_be_stored(jsonb, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_to_be_stored(draft jsonb, of_owner bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN (eventstore.judge(jsonb_populate_record(NULL::eventstore.draft, draft), of_owner)).verdict = 'store';
END $$;


--
-- Name: is_unused_task_id(text, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_unused_task_id(task text, of_owner bytea) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NOT NULL)
       AND NOT EXISTS (SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version IS NULL);
END $$;


--
-- Name: is_writable_unversioned(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_writable_unversioned(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((type = ANY (ARRAY['task.hidden'::text, 'context.message'::text, 'note'::text, 'request.retried'::text, 'execution.lost'::text, 'client.disconnected'::text])) OR (type = ANY (ARRAY['delegation.started'::text, 'delegation.ended'::text])) OR eventstore.opens_request(type) OR eventstore.closes_request(type));


--
-- Name: judge(eventstore.draft, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.judge(d eventstore.draft, of_owner bytea, OUT verdict text, OUT version integer, OUT state text, OUT is_known boolean, OUT sequence bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    earlier record;
    head record;
    requested timestamptz;
BEGIN
    SELECT p.version, p.sequence, p.context_id, p.fingerprint INTO earlier
    FROM eventstore.payloads p WHERE p.idempotency_key = d.idempotency_key AND p.owner = of_owner;
    IF FOUND THEN
        IF earlier.fingerprint IS DISTINCT FROM d.fingerprint THEN
            verdict := 'key_reused';
            RETURN;
        END IF;
        SELECT e.state, CASE e.type WHEN 'write.unchanged' THEN (e.more ->> 'basedOn')::integer END
        INTO state, version FROM eventstore.events e
        WHERE e.context_id = earlier.context_id AND e.owner = of_owner
          AND e.sequence = earlier.sequence AND e.type <> 'write.refused';
        IF FOUND THEN
            verdict := CASE WHEN version IS NULL THEN 'repeated' ELSE 'unchanged' END;
            sequence := earlier.sequence;
            PERFORM FROM eventstore.log WHERE only_row FOR KEY SHARE;
            version := coalesce(version, earlier.version, (
                SELECT max(e.version) FROM eventstore.events e
                WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
            ));
            RETURN;
        END IF;
    END IF;
    IF d.task_id IS NULL THEN
        verdict := 'store';
        RETURN;
    END IF;

    SELECT e.version, e.state, e.context_id, e.agent, e.recorded_at, e.sequence, EXISTS (
        SELECT FROM eventstore.events h
        WHERE h.task_id = d.task_id AND h.owner = of_owner AND h.version IS NULL
          AND h.type = 'task.hidden'
    ) AS hidden INTO head
    FROM eventstore.events e
    WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NOT NULL
    ORDER BY e.version DESC LIMIT 1;
    version := coalesce(head.version, 0);
    state := head.state;

    IF version = 0 THEN
        SELECT e.context_id, e.agent INTO head.context_id, head.agent FROM eventstore.events e
        WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NULL
          AND e.type = 'request.received'
        LIMIT 1;
        IF FOUND THEN
            head.hidden := EXISTS (
                SELECT FROM eventstore.events e
                WHERE e.task_id = d.task_id AND e.owner = of_owner AND e.version IS NULL
                  AND e.type = 'redaction'
            );
        END IF;
    END IF;
    IF d.idle_for IS NOT NULL OR d.needs_open_request THEN
        requested := eventstore.requested_at(of_owner, d.task_id);
        verdict := CASE
            WHEN d.needs_open_request AND requested IS NULL AND version = 0 THEN 'missing'
            WHEN greatest(head.recorded_at, requested) > clock_timestamp() - d.idle_for THEN 'active'
            WHEN d.needs_open_request AND requested IS NULL AND d.idle_for IS NOT NULL THEN 'active'
        END;
    END IF;
    is_known := head.context_id IS NOT NULL;

    verdict := coalesce(verdict, CASE
        WHEN NOT is_known AND d.type NOT IN ('task.created', 'request.received') THEN 'missing'
        WHEN version = 0 AND d.type <> 'task.created' AND eventstore.changes_task(d.type)
            THEN 'missing'
        WHEN head.agent <> d.agent THEN 'other_agent'
        WHEN head.context_id <> d.context_id THEN 'other_context'
        WHEN d.type = 'task.hidden' AND head.hidden THEN 'unchanged'
        WHEN NOT eventstore.needs_open_task(d.type)
            THEN CASE WHEN d.expected_version <> version THEN 'stale' ELSE 'store' END
        WHEN eventstore.is_terminal(state) THEN 'finished'
        WHEN head.hidden THEN 'hidden'
        WHEN d.type = 'task.created' AND version > 0 THEN 'stale'
        WHEN d.expected_version <> version THEN 'stale'
        WHEN d.body IS NULL THEN CASE WHEN d.keeps_key THEN 'keep_key' ELSE 'unchanged' END
        ELSE 'store'
    END);

    IF verdict = 'finished' AND state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) = state THEN
        sequence := head.sequence;
    ELSIF verdict = 'finished' AND earlier.sequence IS NULL THEN
        IF eventstore.has_room_for_refusal(d, of_owner) THEN
            verdict := 'refuse';
        END IF;
    END IF;
END $$;


--
-- Name: judge_execution(eventstore.draft, bytea, jsonb, text, boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.judge_execution(d eventstore.draft, of_owner bytea, execution jsonb, verdict text, wait boolean) RETURNS text
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: checkpoints; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.checkpoints (
    size bigint NOT NULL,
    public_key text NOT NULL COLLATE pg_catalog."C",
    note text NOT NULL
);


--
-- Name: ledger; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.ledger (
    "position" bigint NOT NULL,
    sequence bigint NOT NULL,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: keep_checkpoint(text, bigint, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.keep_checkpoint(its_key text, its_size bigint, its_note text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 INSERT INTO eventstore.checkpoints (size, public_key, note)  SELECT keep_checkpoint.its_size AS its_size,
             keep_checkpoint.its_key AS its_key,
             keep_checkpoint.its_note AS its_note
           WHERE ((keep_checkpoint.its_size <= ( SELECT COALESCE((max(ledger."position") + 1), (0)::bigint) AS "coalesce"
                    FROM eventstore.ledger)) AND (length(keep_checkpoint.its_note) < 20000)) ON CONFLICT DO NOTHING;
 DELETE FROM eventstore.checkpoints
   WHERE ((checkpoints.public_key = keep_checkpoint.its_key) AND (checkpoints.size < ( SELECT checkpoints_1.size
            FROM eventstore.checkpoints checkpoints_1
           WHERE (checkpoints_1.public_key = keep_checkpoint.its_key)
           ORDER BY checkpoints_1.size DESC
          OFFSET 999
          LIMIT 1)));
END;


--
-- Name: receipts; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.receipts (
    key bytea NOT NULL,
    fingerprint bytea NOT NULL,
    report text NOT NULL
);


--
-- Name: keep_receipt(bytea, bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.keep_receipt(its_key bytea, its_fingerprint bytea, its_report text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 INSERT INTO eventstore.receipts (key, fingerprint, report)
   VALUES (keep_receipt.its_key, keep_receipt.its_fingerprint, keep_receipt.its_report) ON CONFLICT DO NOTHING;
END;


--
-- Name: link_event(eventstore.tasks); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.link_event(t eventstore.tasks) RETURNS SETOF eventstore.events
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT e.sequence,
     e.recorded_at,
     e.status_at,
     e.source_at,
     e.version,
     e.payload_size,
     e.format,
     e.owner,
     e.context_id,
     e.task_id,
     e.agent,
     e.type,
     e.state,
     e.actor_kind,
     e.actor,
     e.database_role,
     e.subject,
     e.files,
     e.links,
     e.more,
     e.payload_digest,
     e.hash
    FROM eventstore.events e
   WHERE ((e.context_id = (link_event.t).context_id) AND (e.owner = (link_event.t).owner) AND (e.sequence >= (link_event.t).first_sequence) AND (e.task_id = (link_event.t).task_id) AND ((e.links -> 'delegatedFrom'::text) IS NOT NULL))
   ORDER BY e.sequence
  LIMIT 1;
END;


--
-- Name: log_id(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.log_id() RETURNS bytea
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN (SELECT id FROM eventstore.log WHERE only_row);
END $$;


--
-- Name: needs_open_task(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.needs_open_task(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (eventstore.changes_task(type) OR (type = ANY (ARRAY['request.received'::text, 'request.answered'::text])));


--
-- Name: contexts; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.contexts (
    events bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    tasks integer NOT NULL,
    completed integer NOT NULL,
    canceled integer NOT NULL,
    failed integer NOT NULL,
    rejected integer NOT NULL,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='80');


--
-- Name: next_context(eventstore.contexts, eventstore.events); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.next_context(c eventstore.contexts, e eventstore.events) RETURNS eventstore.contexts
    LANGUAGE plpgsql IMMUTABLE
    AS $$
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


--
-- Name: owes_cancel(text, json, json); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.owes_cancel(state text, more json, link json) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((eventstore.ends_children(state) IS TRUE) AND (COALESCE((link ->> 'cascade'::text), (more ->> 'cascade'::text)) IS NOT NULL));


--
-- Name: owner_lock(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.owner_lock(name text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((name COLLATE "C"), (2)::bigint);


--
-- Name: park(text, text, text, text[], uuid); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.park(owner_name text, context text, task text, requests text[], its_holder uuid) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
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


--
-- Name: payload_json(text, bytea, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.payload_json(body text, salt bytea, digest bytea) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN CASE WHEN (eventstore.digest(VARIADIC ARRAY['\x7061796c6f6164'::bytea, salt, eventstore.bytes(body)]) = digest) THEN (replace(replace(replace(body, '\\'::text, '\u005c'::text), '\u0001'::text, '\u0001\u0003'::text), '\u0000'::text, '\u0001\u0002'::text))::jsonb ELSE NULL::jsonb END;


--
-- Name: project(eventstore.events[], boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.project(run eventstore.events[], task_is_known boolean) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    opening eventstore.events := run[1];
    e eventstore.events;
    t eventstore.tasks;
    c eventstore.contexts;
    task_is_new boolean;
    context_is_new boolean;
BEGIN
    IF opening.sequence > 1 THEN
        SELECT * INTO c FROM eventstore.contexts
        WHERE context_id = opening.context_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    IF task_is_known THEN
        SELECT * INTO t FROM eventstore.tasks
        WHERE task_id = opening.task_id AND owner = opening.owner;
        IF NOT FOUND THEN
            RETURN eventstore.refold_context(opening.owner, opening.context_id);
        END IF;
    END IF;
    task_is_new := t.task_id IS NULL;
    context_is_new := c.context_id IS NULL;

    FOREACH e IN ARRAY run LOOP
        c := eventstore.next_context(c, e);
        t := eventstore.next_task(t, e);
    END LOOP;

    IF context_is_new THEN
        INSERT INTO eventstore.contexts VALUES (c.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.contexts
        SET (events, updated_at, tasks, completed, canceled, failed, rejected)
          = (c.events, c.updated_at, c.tasks, c.completed, c.canceled, c.failed, c.rejected)
        WHERE context_id = c.context_id AND owner = c.owner;
    END IF;

    IF opening.task_id IS NULL THEN
        NULL;
    ELSIF task_is_new THEN
        INSERT INTO eventstore.tasks VALUES (t.*) ON CONFLICT DO NOTHING;
    ELSE
        UPDATE eventstore.tasks
        SET (version, state, status_at, active_at, ended_at, ended_by_kind, ended_by,
             refused_writes, hidden, redacted, requested_at, open_requests, delegated_from)
          = (t.version, t.state, t.status_at, t.active_at, t.ended_at, t.ended_by_kind, t.ended_by,
             t.refused_writes, t.hidden, t.redacted, t.requested_at, t.open_requests,
             t.delegated_from)
        WHERE task_id = t.task_id AND owner = t.owner;
    END IF;
    RETURN true;
END $$;


--
-- Name: project_beginnings(eventstore.events[]); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.project_beginnings(stored eventstore.events[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    e eventstore.events;
    firsts eventstore.events[];
BEGIN
    FOREACH e IN ARRAY stored LOOP
        IF e.sequence = 1 THEN
            firsts := firsts || e;
        ELSIF e.version = 1 THEN
            PERFORM eventstore.project(ARRAY[e], EXISTS (
                SELECT FROM eventstore.events WHERE task_id = e.task_id AND owner = e.owner AND version IS NULL
            ));
        END IF;
    END LOOP;
    IF firsts IS NOT NULL THEN
        WITH new_contexts AS (
            INSERT INTO eventstore.contexts
            SELECT c.* FROM unnest(firsts) f, eventstore.next_context(NULL, f) c ON CONFLICT DO NOTHING
        )
        INSERT INTO eventstore.tasks
        SELECT t.* FROM unnest(firsts) f, eventstore.next_task(NULL, f) t ON CONFLICT DO NOTHING;
    END IF;
END $$;


--
-- Name: put_file(bytea, text, bytea, text, bytea); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.put_file(new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea) RETURNS bytea
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    of_owner bytea := eventstore.enter_name(owner_name, '');
    known bytea;
BEGIN
    IF hash IS NOT NULL THEN
        PERFORM pg_advisory_xact_lock(hashtextextended(encode(of_owner || hash, 'hex'), 1));
        SELECT id INTO known FROM eventstore.files WHERE sha256 = hash AND owner = of_owner;
        IF FOUND THEN
            RETURN known;
        END IF;
    END IF;
    IF in_bucket IS NULL AND sha256(content) IS DISTINCT FROM hash THEN
        RAISE EXCEPTION 'the file does not have the hash that was given' USING ERRCODE = 'ES004';
    END IF;
    INSERT INTO eventstore.files AS f (id, owner, sha256, bucket, bytes)
    VALUES (new_id, of_owner, hash, in_bucket, content)
    ON CONFLICT (id, owner) DO UPDATE SET sha256 = hash
    WHERE f.sha256 IS NULL AND f.created_at > '-infinity';
    RETURN new_id;
END $$;


--
-- Name: put_webhook(bytea, text, text, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.put_webhook(of_owner bytea, task text, its_agent text, webhook jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: read_versions(text, text, text, integer, integer, integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.read_versions(owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer) RETURNS TABLE(latest integer, is_over boolean, version integer, state text, body text, request text)
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_sort TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
    head record;
BEGIN
    SELECT * INTO head FROM eventstore.read_tasks(owner_name, ARRAY[of_task], NULL, NULL, NULL);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    latest := head.version;
    is_over := head.hidden OR eventstore.is_terminal(head.state) OR head.agent <> of_agent;
    IF head.agent <> of_agent OR latest <= after THEN
        RETURN NEXT;
        RETURN;
    END IF;
    FOR version, state, body, request IN
        SELECT e.version, e.state, (
            SELECT p.body FROM eventstore.payloads p
            WHERE p.task_id = e.task_id AND p.context_id = e.context_id AND p.owner = e.owner
              AND p.sequence = e.sequence
        ), e.more ->> 'request'
        FROM eventstore.events e
        WHERE e.task_id = of_task AND e.version > after
          AND e.owner = (SELECT n.digest FROM eventstore.owners n WHERE n.name = owner_name)
        ORDER BY e.version LIMIT count
    LOOP
        RETURN NEXT;
        bytes := bytes - coalesce(octet_length(body), 0);
        EXIT WHEN bytes <= 0;
    END LOOP;
END $$;


--
-- Name: read_changes(text, text, text, integer, integer, integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.read_changes(owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer) RETURNS TABLE(latest integer, is_over boolean, version integer, state text, body text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT read_versions.latest,
     read_versions.is_over,
     read_versions.version,
     read_versions.state,
     read_versions.body
    FROM eventstore.read_versions(read_changes.owner_name, read_changes.of_task, read_changes.of_agent, read_changes.after, read_changes.count, read_changes.bytes) read_versions(latest, is_over, version, state, body, request);
END;


--
-- Name: read_tasks(text, text[], integer, integer, timestamp with time zone); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.read_tasks(owner_name text, task_ids text[], after integer, up_to integer, until timestamp with time zone) RETURNS TABLE(task_id text, context_id text, agent text, version integer, state text, status_at timestamp with time zone, hidden boolean, redacted boolean, format smallint, bodies text)
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_sort TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
DECLARE
    of_owner bytea;
    marks text[];
    last_sequence bigint;
    first_sequence bigint := 0;
BEGIN
    SELECT n.digest INTO of_owner FROM eventstore.owners n WHERE n.name = owner_name;
    FOREACH task_id IN ARRAY task_ids LOOP
        SELECT e.context_id, e.agent, e.version, e.state, e.status_at, e.format, e.sequence, ARRAY(
            SELECT h.type FROM eventstore.events h
            WHERE h.task_id = read_tasks.task_id AND h.owner = of_owner AND h.version IS NULL
              AND h.type = ANY ('{redaction, task.hidden}')
        ) INTO context_id, agent, version, state, status_at, format, last_sequence, marks
        FROM eventstore.events e
        WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner
          AND e.version <= coalesce(up_to, 2147483647) AND e.recorded_at <= coalesce(until, 'infinity')
        ORDER BY e.version DESC LIMIT 1;
        CONTINUE WHEN NOT FOUND;
        hidden := 'task.hidden' = ANY (marks);
        redacted := 'redaction' = ANY (marks);

        IF after > 0 THEN
            SELECT e.sequence INTO first_sequence FROM eventstore.events e
            WHERE e.task_id = read_tasks.task_id AND e.owner = of_owner AND e.version <= after
            ORDER BY e.version DESC LIMIT 1;
        END IF;
        IF after IS NOT NULL THEN
            SELECT array_to_string(ARRAY(
                SELECT p.body FROM eventstore.payloads p
                WHERE p.task_id = read_tasks.task_id AND p.context_id = read_tasks.context_id
                  AND p.owner = of_owner AND p.version IS NOT NULL
                  AND p.sequence > first_sequence AND p.sequence <= last_sequence
                ORDER BY p.sequence
            ), E'\x01') INTO bodies;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;


--
-- Name: record_act(jsonb, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.record_act(act jsonb, allowed text) RETURNS void
    LANGUAGE plpgsql
    AS $_$
DECLARE
    topic constant text := split_part(act ->> 'type', '.', 1);
    concerned constant bytea := decode(act -> 'facts' ->> 'owner', 'hex');
BEGIN
    IF (topic ~ allowed AND eventstore.is_administrative(act ->> 'type')) IS NOT TRUE THEN
        RAISE EXCEPTION 'events of type % cannot be recorded here', act ->> 'type' USING ERRCODE = 'ES004';
    END IF;
    IF (jsonb_typeof(act -> 'facts') = 'object' AND length(act::text) < 20000
        AND coalesce(act -> 'facts' ->> 'subject', '') ~ '^([0-9a-f]{32})?$'
        AND act ->> 'actor_kind' IN ('client', 'agent', 'operator', 'reaper', 'token', 'import')
        AND coalesce(length(act ->> 'actor'), 0) <= 255) IS NOT TRUE
    THEN
        RAISE EXCEPTION 'an act of that form cannot be recorded' USING ERRCODE = 'ES004';
    END IF;
    IF topic = 'hold' THEN
        PERFORM pg_advisory_xact_lock(eventstore.hold_lock(concerned));
    END IF;
    PERFORM eventstore.append_drafts(jsonb_build_array(jsonb_build_object(
        'owner', '[administration]',
        'context_id', CASE WHEN topic = 'hold' THEN eventstore.holds_context(concerned) ELSE '[administration]/' || topic END,
        'agent', '', 'type', act -> 'type', 'format', 1, 'actor_kind', act -> 'actor_kind', 'actor', act -> 'actor',
        'more', (act -> 'facts')::text, 'body', '{}',
        'idempotency_key', coalesce(act ->> 'idempotency_key', uuid_send(gen_random_uuid())::text)
    )), true, true);
END $_$;


--
-- Name: record_policy(jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.record_policy(act jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
BEGIN
    PERFORM eventstore.record_act(act, '^(hold|retention)$');
END $_$;


--
-- Name: record_signing(jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.record_signing(act jsonb) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
BEGIN
    PERFORM eventstore.record_act(act, '^(key|export)$');
END $_$;


--
-- Name: record_token_change(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.record_token_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
BEGIN
    IF TG_OP = 'INSERT' OR OLD.revoked_at IS NULL AND NEW.revoked_at IS NOT NULL THEN
        PERFORM eventstore.record_act(
            coalesce(nullif(current_setting('eventstore.actor', true), ''), '{"actor_kind": "operator"}')::jsonb
            || jsonb_build_object(
                'type', CASE WHEN TG_OP = 'INSERT' THEN 'token.created' ELSE 'token.revoked' END,
                'facts', jsonb_strip_nulls(jsonb_build_object(
                    'token', NEW.name, 'role', NEW.role, 'owner', encode(NEW.owner, 'hex')
                ))
            ),
            '^token$'
        );
    END IF;
    RETURN NULL;
END $_$;


--
-- Name: redact(bytea, text, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    d jsonb;
    task text;
    scope json;
    doomed bigint[];
    answer text;
    removed bigint := 0;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM pg_advisory_xact_lock(eventstore.context_lock(of_owner, of_context));
    FOR d IN SELECT jsonb_array_elements(drafts) LOOP
        task := d ->> 'task_id';
        scope := (d ->> 'links')::json -> 'redacts';
        IF task IS NOT NULL AND NOT eventstore.is_over(of_owner, task) THEN
            RAISE EXCEPTION 'task % has not ended', task USING ERRCODE = 'ES005';
        END IF;
        IF task IS NOT NULL AND (scope -> 'subject' IS NOT NULL OR scope -> 'only' IS NOT NULL OR EXISTS (
            SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner
              AND version IS NOT NULL AND sequence > (scope ->> 'through')::bigint
        )) THEN
            RAISE EXCEPTION 'task % cannot be redacted in part', task USING ERRCODE = 'ES005';
        END IF;

        doomed := ARRAY(
            SELECT p.sequence FROM eventstore.payloads p
            WHERE p.task_id = coalesce(task, '') AND p.context_id = of_context AND p.owner = of_owner
              AND (SELECT eventstore.covers(scope, e) FROM eventstore.events e
                   WHERE (e.context_id, e.owner, e.sequence) = (of_context, of_owner, p.sequence))
        );
        CONTINUE WHEN cardinality(doomed) = 0 AND (scope -> 'erases' IS NULL OR (
            SELECT links -> 'redacts' ->> 'erases' FROM eventstore.events
            WHERE context_id = of_context AND owner = of_owner ORDER BY sequence DESC LIMIT 1
        ) = scope ->> 'erases');
        PERFORM eventstore.refuse_if_held(eventstore.hold_on(of_owner, of_context, task, scope));

        answer := eventstore.append_drafts(jsonb_build_array(d || jsonb_build_object(
            'type', 'redaction', 'context_id', of_context,
            'owner', (SELECT name FROM eventstore.owners WHERE digest = of_owner)
        )), true, true)::json -> 0 ->> 0;
        IF answer <> 'stored' THEN
            RAISE EXCEPTION 'the redaction was not recorded: %', answer USING ERRCODE = 'ES005';
        END IF;
        DELETE FROM eventstore.payloads
        WHERE task_id = coalesce(task, '') AND context_id = of_context AND owner = of_owner
          AND sequence = ANY (doomed);
        PERFORM pg_advisory_xact_lock(eventstore.search_lock());
        DELETE FROM eventstore.search
        WHERE task_id = coalesce(task, '') AND context_id = of_context AND owner = of_owner;
        DELETE FROM eventstore.request_digests WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.webhooks WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.parked WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.absences WHERE task_id = task AND owner = of_owner;
        DELETE FROM eventstore.remote_children WHERE task_id = task AND owner = of_owner;
        removed := removed + cardinality(doomed);
    END LOOP;
    RETURN removed;
END $$;


--
-- Name: refold(bytea[], text[], boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.refold(owners bytea[], context_ids text[], wait boolean) RETURNS integer[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    busy integer[] := '{}';
BEGIN
    FOR i IN 1 .. cardinality(owners) LOOP
        IF wait THEN
            PERFORM pg_advisory_xact_lock(eventstore.context_lock(owners[i], context_ids[i]));
        END IF;
        IF pg_try_advisory_xact_lock(eventstore.context_lock(owners[i], context_ids[i])) THEN
            PERFORM eventstore.refold_context(owners[i], context_ids[i]);
        ELSE
            busy := busy || i;
        END IF;
    END LOOP;
    RETURN busy;
END $$;


--
-- Name: refold_context(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.refold_context(of_owner bytea, of_context text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    header eventstore.tasks;
BEGIN
    DELETE FROM eventstore.contexts WHERE context_id = of_context AND owner = of_owner;
    INSERT INTO eventstore.contexts
    SELECT (folded.c).* FROM (
        SELECT eventstore.fold_context(e ORDER BY e.sequence) AS c FROM eventstore.events e
        WHERE e.context_id = of_context AND e.owner = of_owner HAVING count(*) > 0
    ) folded;

    DELETE FROM eventstore.tasks
    WHERE context_id = of_context AND owner = of_owner AND first_sequence > 0;
    FOR header IN
        SELECT (folded.t).* FROM (
            SELECT eventstore.fold_task(e ORDER BY e.sequence) AS t FROM eventstore.events e
            WHERE e.context_id = of_context AND e.owner = of_owner AND e.task_id <> ''
            GROUP BY e.task_id
        ) folded
    LOOP
        -- A damaged header may name another context.
        DELETE FROM eventstore.tasks WHERE task_id = header.task_id AND owner = header.owner;
        INSERT INTO eventstore.tasks VALUES (header.*);
    END LOOP;
    RETURN true;
END $$;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'ES001', HINT = 'Record a correction as a later event.';
END $$;


--
-- Name: refuse_if_held(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.refuse_if_held(hold text) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
BEGIN
    RAISE EXCEPTION 'this is under legal hold %, and cannot be redacted', hold USING ERRCODE = 'ES006';
END $$;


--
-- Name: release_webhook(bytea, text, text, uuid, integer, text, interval, interval); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.release_webhook(of_owner bytea, task text, its_id text, its_claim uuid, delivered integer, error text, pause interval, patience interval) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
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


--
-- Name: remove_expired(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.remove_expired() RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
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


--
-- Name: require_open_task(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.require_open_task() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    latest record;
BEGIN
    -- Not in a WHEN clause, which Postgres would parse again for each statement.
    IF NEW.version IS NULL THEN
        RETURN NEW;
    END IF;
    SELECT version, state INTO latest FROM eventstore.events
    WHERE task_id = NEW.task_id AND owner = NEW.owner AND version IS NOT NULL
    ORDER BY version DESC LIMIT 1;
    IF eventstore.is_terminal(latest.state) THEN
        RAISE EXCEPTION 'task % has ended as % and cannot change', NEW.task_id, latest.state
        USING ERRCODE = 'ES002', HINT = 'Start a new task in the same context.';
    ELSIF NEW.version <> coalesce(latest.version, 0) + 1 THEN
        RAISE EXCEPTION 'task % is at version %, so % cannot be next',
            NEW.task_id, coalesce(latest.version, 0), NEW.version
        USING ERRCODE = 'ES003';
    END IF;
    RETURN NEW;
END $$;


--
-- Name: require_redaction(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.require_redaction() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    is_allowed boolean;
BEGIN
    IF TG_TABLE_NAME = 'payloads' THEN
        is_allowed := EXISTS (
            SELECT FROM eventstore.events r, eventstore.events e
            WHERE r.owner = OLD.owner AND r.context_id = OLD.context_id AND r.type = 'redaction'
              AND coalesce(r.task_id, '') = OLD.task_id AND r.sequence > OLD.sequence
              AND (e.context_id, e.owner, e.sequence) = (OLD.context_id, OLD.owner, OLD.sequence)
              AND eventstore.covers(r.links -> 'redacts', e)
        );
    ELSIF TG_TABLE_NAME = 'names' THEN
        is_allowed := (NEW.digest, NEW.scope, NEW.name) = (OLD.digest, OLD.scope, eventstore.erased_name(OLD.digest))
            AND NEW.salt IS NULL AND EXISTS (
                SELECT FROM eventstore.events r
                WHERE r.owner IN (OLD.digest, OLD.scope) AND r.type = 'redaction'
                  AND decode(r.links -> 'redacts' ->> 'erases', 'hex') IN (OLD.digest, OLD.scope)
            );
    ELSE
        is_allowed := NOT eventstore.is_file_used(OLD.id);
    END IF;
    IF NOT is_allowed THEN
        RAISE EXCEPTION 'eventstore.% is append-only: % is refused', TG_TABLE_NAME, TG_OP
        USING ERRCODE = 'ES001', HINT = 'Content goes only by `eventstore redact`.';
    END IF;
    RETURN coalesce(NEW, OLD);
END $$;


--
-- Name: rerun_of(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.rerun_of(of_owner bytea, task text) RETURNS json
    LANGUAGE plpgsql STABLE STRICT
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    seen text[] := '{}';
    original json;
BEGIN
    WHILE task IS NOT NULL AND task <> ALL (seen) LOOP
        seen := seen || task;
        SELECT links -> 'rerunOf' INTO original FROM (
            SELECT links FROM eventstore.events WHERE task_id = task AND owner = of_owner AND version <= 2
            UNION ALL
            (SELECT links FROM eventstore.events
             WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'request.received'
             ORDER BY sequence LIMIT 1)
        ) opening WHERE links -> 'rerunOf' IS NOT NULL LIMIT 1;
        EXIT WHEN FOUND;
        SELECT delegated_from INTO task FROM eventstore.tasks WHERE task_id = task AND owner = of_owner;
    END LOOP;
    RETURN original;
END $$;


--
-- Name: retry_webhooks(text, text, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.retry_webhooks(owner_name text, its_agent text, task text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 WITH retried AS (
          UPDATE eventstore.webhooks SET due_at =
                 CASE
                     WHEN (webhooks.claim IS NULL) THEN now()
                     ELSE webhooks.due_at
                 END, given_up_at = NULL::timestamp with time zone, failing_since =
                 CASE
                     WHEN (webhooks.given_up_at IS NULL) THEN webhooks.failing_since
                     ELSE now()
                 END
           WHERE ((webhooks.failing_since IS NOT NULL) AND (webhooks.agent = COALESCE(retry_webhooks.its_agent, webhooks.agent)) AND (webhooks.task_id = COALESCE(retry_webhooks.task, webhooks.task_id)) AND ((retry_webhooks.owner_name IS NULL) OR (webhooks.owner = ( SELECT owners.digest
                    FROM eventstore.owners
                   WHERE (owners.name = retry_webhooks.owner_name)))))
           RETURNING 1 AS "?column?"
         )
  SELECT count(*) AS count
    FROM retried;
END;


--
-- Name: consumers; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.consumers (
    name text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    cursor text NOT NULL
);


--
-- Name: save_cursor(text, bigint, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.save_cursor(consumer text, at_position bigint, its_cursor text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM eventstore.consumers
   WHERE ((consumers.name = save_cursor.consumer) AND (save_cursor.its_cursor IS NULL));
 INSERT INTO eventstore.consumers AS c (name, "position", cursor)  SELECT save_cursor.consumer AS consumer,
             save_cursor.at_position AS at_position,
             save_cursor.its_cursor AS its_cursor
           WHERE (save_cursor.its_cursor IS NOT NULL) ON CONFLICT(name) DO UPDATE SET "position" = excluded."position", cursor = excluded.cursor
   WHERE (excluded."position" > c."position");
END;


--
-- Name: seal(integer, boolean); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.seal(most integer, wait boolean) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    sealing constant bigint := hashtextextended('eventstore sealer', 0);
    size bigint;
    runs integer;
    added bigint;
BEGIN
    IF wait THEN
        PERFORM pg_advisory_xact_lock(sealing);
    ELSIF NOT pg_try_advisory_xact_lock(sealing) THEN
        RETURN NULL;
    END IF;
    SELECT coalesce(max(position) + 1, 0) INTO size FROM eventstore.ledger;

    WITH taken AS (
        DELETE FROM eventstore.unsealed
        WHERE id = ANY (ARRAY(SELECT id FROM eventstore.unsealed ORDER BY id LIMIT most))
        RETURNING *
    ), entered AS (
        INSERT INTO eventstore.ledger (position, sequence, owner, context_id)
        SELECT size + row_number() OVER (ORDER BY id, sequence) - 1, sequence, owner, context_id
        FROM taken, generate_series(first_sequence, last_sequence) sequence
        RETURNING position
    )
    SELECT (SELECT count(*) FROM taken), (SELECT count(*) FROM entered) INTO runs, added;

    FOR tile IN size / 256 .. (size + added) / 256 - 1 LOOP
        PERFORM eventstore.grow_tree(tile);
    END LOOP;
    RETURN runs;
END $$;


--
-- Name: search_lock(); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.search_lock() RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended('eventstore search'::text, (0)::bigint);


--
-- Name: set_webhook(text, text, text, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.set_webhook(owner_name text, task text, its_agent text, webhook jsonb) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 SELECT eventstore.put_webhook(owners.digest, set_webhook.task, set_webhook.its_agent, set_webhook.webhook) AS put_webhook
    FROM eventstore.owners
   WHERE (owners.name = set_webhook.owner_name);
END;


--
-- Name: source_times(bytea, text, text, bigint); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.source_times(of_owner bytea, of_context text, task text, first bigint) RETURNS TABLE(created_at timestamp with time zone, active_at timestamp with time zone)
    LANGUAGE sql STABLE ROWS 1
    BEGIN ATOMIC
 SELECT LEAST(min(e.source_at), min(e.recorded_at)) AS "least",
     COALESCE(GREATEST(max(e.source_at), max(e.recorded_at) FILTER (WHERE (e.actor_kind <> 'import'::text))), max(e.recorded_at)) AS "coalesce"
    FROM ( SELECT events.source_at,
             events.recorded_at,
             events.actor_kind
            FROM eventstore.events
           WHERE ((source_times.task IS NULL) AND (events.context_id = source_times.of_context) AND (events.owner = source_times.of_owner) AND eventstore.is_progress(events.type))
         UNION ALL
          SELECT events.source_at,
             events.recorded_at,
             events.actor_kind
            FROM eventstore.events
           WHERE ((events.task_id = source_times.task) AND (events.owner = source_times.of_owner) AND (events.version IS NOT NULL))) e
   WHERE (( SELECT events.actor_kind
            FROM eventstore.events
           WHERE ((events.context_id = source_times.of_context) AND (events.owner = source_times.of_owner) AND (events.sequence = source_times.first))) = 'import'::text)
  HAVING (count(*) > 0);
END;


--
-- Name: stands_beside(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.stands_beside(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((type = ANY (ARRAY['task.hidden'::text, 'context.message'::text, 'note'::text])) OR eventstore.opens_request(type) OR eventstore.closes_request(type));


--
-- Name: state_asked(eventstore.draft); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.state_asked(d eventstore.draft) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN eventstore.sets_status((d).type) THEN (d).state ELSE NULL::text END;


--
-- Name: status_message(jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.status_message(payload jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE
    RETURN (COALESCE(jsonb_path_query_first(payload, '$."patch"[*]?(@."path".size() == 1 && @."path"[0] == "status")."set"'::jsonpath), jsonb_path_query_first(payload, '$."frame".*."status"'::jsonpath)) -> 'message'::text);


--
-- Name: track_ending(eventstore.events); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.track_ending(e eventstore.events) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: track_execution(eventstore.events, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.track_execution(e eventstore.events, execution jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: track_remote_child(eventstore.events, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.track_remote_child(e eventstore.events, execution jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: version_hash(text, text, integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.version_hash(owner_name text, of_task text, of_version integer) RETURNS bytea
    LANGUAGE plpgsql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET jit TO 'off'
    AS $$
BEGIN
    RETURN (
        SELECT e.hash FROM eventstore.events e
        WHERE e.task_id = of_task AND e.version = of_version
          AND e.owner = (SELECT n.digest FROM eventstore.owners n WHERE n.name = owner_name)
    );
END $$;


--
-- Name: was_lost(bytea, text, jsonb); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.was_lost(of_owner bytea, task text, execution jsonb) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'execution.lost'
          AND more ->> 'request' = execution ->> 'request' AND more ->> 'attempt' = execution ->> 'attempt'
    );
END $$;


--
-- Name: fold_context(eventstore.events); Type: AGGREGATE; Schema: eventstore; Owner: -
--

CREATE AGGREGATE eventstore.fold_context(eventstore.events) (
    SFUNC = eventstore.next_context,
    STYPE = eventstore.contexts
);


--
-- Name: alembic_version; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.alembic_version (
    version_num character varying(32) NOT NULL
);


--
-- Name: audit_contexts; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.audit_contexts AS
 SELECT o.name AS owner,
    c.context_id,
    c.created_at,
    c.updated_at,
    c.events,
    c.tasks,
    c.completed,
    c.canceled,
    c.failed,
    c.rejected
   FROM (eventstore.contexts c
     JOIN eventstore.names o ON ((o.digest = c.owner)))
  WHERE (o.name <> '[administration]'::text);


--
-- Name: audit_events; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.audit_events AS
 SELECT l."position",
    o.name AS owner,
    e.context_id,
    e.sequence,
    e.task_id,
    e.version,
    e.agent,
    e.type,
    e.state,
    e.recorded_at,
    e.source_at,
    e.actor_kind,
    a.name AS actor,
    s.name AS subject,
    e.database_role,
    (e.links)::jsonb AS links,
    (e.more)::jsonb AS more,
    encode(e.hash, 'hex'::text) AS hash,
    p.body,
    (replace(replace(p.body, '\\'::text, '\u005c'::text), '\u0000'::text, '\ufffd'::text))::jsonb AS payload
   FROM (((((eventstore.events e
     JOIN eventstore.names o ON ((o.digest = e.owner)))
     LEFT JOIN eventstore.names a ON ((a.digest = e.actor)))
     LEFT JOIN eventstore.names s ON ((s.digest = e.subject)))
     LEFT JOIN eventstore.ledger l ON (((l.context_id = e.context_id) AND (l.owner = e.owner) AND (l.sequence = e.sequence))))
     LEFT JOIN eventstore.payloads p ON (((p.task_id = COALESCE(e.task_id, ''::text)) AND (p.context_id = e.context_id) AND (p.owner = e.owner) AND (p.sequence = e.sequence))));


--
-- Name: audit_tasks; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.audit_tasks AS
 SELECT o.name AS owner,
    t.context_id,
    t.task_id,
    t.agent,
    s.name AS subject,
    COALESCE(t.state, 'TASK_STATE_SUBMITTED'::text) AS state,
    t.version,
    t.created_at,
    t.active_at,
    t.ended_at,
    t.ended_by_kind,
    a.name AS ended_by,
    t.refused_writes,
    t.hidden,
    t.redacted,
    ( SELECT e.database_role
           FROM eventstore.events e
          WHERE ((t.ended_at IS NOT NULL) AND (e.task_id = t.task_id) AND (e.owner = t.owner) AND (e.version = t.version))) AS ended_by_role
   FROM (((eventstore.tasks t
     JOIN eventstore.names o ON ((o.digest = t.owner)))
     LEFT JOIN eventstore.names a ON ((a.digest = t.ended_by)))
     LEFT JOIN eventstore.names s ON ((s.digest = t.subject)))
  WHERE ((t.state IS NOT NULL) OR (t.requested_at IS NOT NULL));


--
-- Name: leases; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.leases (
    queued_at timestamp with time zone NOT NULL,
    taken_at timestamp with time zone NOT NULL,
    lost_at timestamp with time zone,
    duration interval NOT NULL,
    holder uuid NOT NULL,
    attempt integer NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    replica text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: lease_states; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.lease_states AS
 SELECT l.queued_at,
    l.taken_at,
    l.lost_at,
    l.duration,
    l.holder,
    l.attempt,
    l.owner,
    l.task_id,
    l.request,
    l.context_id,
    l.agent,
    l.replica,
    (GREATEST(l.taken_at, r.beat_at) + l.duration) AS expires_at,
    ((l.lost_at IS NULL) AND ((GREATEST(l.taken_at, r.beat_at, pg_postmaster_start_time()) + l.duration) > now())) AS is_alive
   FROM (eventstore.leases l
     LEFT JOIN eventstore.replicas r ON ((r.id = l.holder)));


--
-- Name: log; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.log (
    only_row boolean DEFAULT true NOT NULL,
    id bytea DEFAULT uuid_send(gen_random_uuid()) NOT NULL,
    hint_secret bytea DEFAULT uuid_send(gen_random_uuid()) NOT NULL,
    schema_version integer NOT NULL,
    oldest_code integer NOT NULL,
    CONSTRAINT log_only_row_check CHECK (only_row)
);


--
-- Name: tokens; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.tokens (
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    owner bytea,
    sha256 bytea NOT NULL,
    expires_at timestamp with time zone,
    rate_requests integer,
    rate_seconds double precision,
    CONSTRAINT tokens_rate_is_whole CHECK (((rate_requests IS NULL) = (rate_seconds IS NULL))),
    CONSTRAINT tokens_rate_requests_check CHECK ((rate_requests > 0)),
    CONSTRAINT tokens_rate_seconds_check CHECK ((rate_seconds > (0)::double precision)),
    CONSTRAINT tokens_role_check CHECK ((role = ANY (ARRAY['writer'::text, 'auditor'::text, 'operator'::text])))
);


--
-- Name: named_tokens; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.named_tokens AS
 SELECT t.name,
    t.role,
    o.name AS owner,
    t.created_at,
    t.revoked_at,
    t.sha256,
    ((t.revoked_at IS NULL) AND ((t.owner IS NULL) OR (o.salt IS NOT NULL)) AND ((t.expires_at IS NULL) OR (t.expires_at > now()))) AS is_valid,
    t.expires_at,
    t.rate_requests,
    t.rate_seconds
   FROM (eventstore.tokens t
     LEFT JOIN eventstore.names o ON ((o.digest = t.owner)));


--
-- Name: orphans; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.orphans AS
 SELECT lease_states.task_id,
    lease_states.owner
   FROM eventstore.lease_states
  GROUP BY lease_states.task_id, lease_states.owner
 HAVING (NOT bool_or(lease_states.is_alive));


--
-- Name: remote_children; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.remote_children (
    holder uuid NOT NULL,
    is_due boolean NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    child text NOT NULL COLLATE pg_catalog."C",
    context_id text NOT NULL COLLATE pg_catalog."C",
    agent text NOT NULL COLLATE pg_catalog."C",
    link json NOT NULL
);


--
-- Name: request_digests; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.request_digests (
    expires_at timestamp with time zone NOT NULL,
    digest bytea NOT NULL,
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    request text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: search; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.search (
    began_at timestamp with time zone NOT NULL,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C",
    task_id text NOT NULL COLLATE pg_catalog."C",
    words tsvector NOT NULL
);


--
-- Name: search_progress; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.search_progress (
    only_row boolean DEFAULT true NOT NULL,
    "position" bigint NOT NULL,
    indexed bigint DEFAULT 0 NOT NULL,
    CONSTRAINT search_progress_only_row_check CHECK (only_row)
);


--
-- Name: tree; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.tree (
    level smallint NOT NULL,
    index bigint NOT NULL,
    hash bytea NOT NULL
);


--
-- Name: unsealed; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.unsealed (
    id bigint NOT NULL,
    first_sequence bigint NOT NULL,
    last_sequence bigint NOT NULL,
    owner bytea NOT NULL,
    context_id text NOT NULL COLLATE pg_catalog."C"
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


--
-- Name: unsealed_id_seq; Type: SEQUENCE; Schema: eventstore; Owner: -
--

ALTER TABLE eventstore.unsealed ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME eventstore.unsealed_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: webhook_secrets; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.webhook_secrets (
    owner bytea NOT NULL,
    task_id text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    settings text NOT NULL
);


--
-- Name: webhook_states; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.webhook_states AS
 SELECT w.created_at,
    w.due_at,
    w.failing_since,
    w.given_up_at,
    w.claim,
    w.endpoint,
    w."position",
    w.failures,
    w.owner,
    w.task_id,
    w.id,
    w.agent,
    w.site,
    w.last_error,
    COALESCE(head.version, 0) AS latest,
    COALESCE(eventstore.is_terminal(head.state), (eventstore.requested_at(w.owner, w.task_id) IS NULL)) AS is_over
   FROM (eventstore.webhooks w
     LEFT JOIN LATERAL ( SELECT e.version,
            e.state
           FROM eventstore.events e
          WHERE ((e.task_id = w.task_id) AND (e.owner = w.owner) AND (e.version IS NOT NULL))
          ORDER BY e.version DESC
         LIMIT 1) head ON (true));


--
-- Data for Name: absences; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.absences VALUES ('2026-12-30 03:56:51.0914+00', '01:00:00', '\xda716980c53d3ca12757c5f305f3d9f9', 'crashed', '');


--
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.alembic_version VALUES ('0001');


--
-- Data for Name: checkpoints; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.checkpoints VALUES (193, 'example.com/compatibility+cafd1692+AUejwAamlRMu4eWzoknJgdj5DTpjWzO7ZHnNL8K/J6Z6', 'example.com/compatibility
193
Y40la0FMKXkPJqSma5QqW1lnEu8LKnoMszTh8iRzWis=

— example.com/compatibility yv0WkmgjPaCaI7b0Zq5bWdIQi9TJACTQSMrncKoAVA70DdR5J8yBs3LmfcwT/YE+glPu5pDLSGnH95op+KG/enf9YAU=
— example.com/compatibility c4YBNwAAAABrNID8zpOWrPFGfR64i+ziEm60jcJitNO81d28EcHgwu1o6xfyAvrdBatKDdIZ/TqakE8JB9ven7h+ahbURJXR/7+CAA==
');
INSERT INTO eventstore.checkpoints VALUES (241, 'example.com/other+031c8a73+ARkiyRiXOcD+Qfpm+pOoJeaqEK8ZqmVOroTKZuhv0kk6', 'example.com/other
241
j51R6lweWCJdaLrgkyCoUq72H4Y9N8VPWztzIn9iMWQ=

— example.com/other AxyKc9h/CuswltkVvF4LR3VIPr7TfwcjeA3z9RQO1xCRXDsZR/77Zpn4+XfsUiY2KEMyTEw86X5CprH3M91QMWivXAo=
— example.com/other MR7cEwAAAABrNID9OlDK7np3B1DTpmolfk+vASYvPCObJudy6apLXcFhtZZ0sS3vM8iLlK3yEcd+HTx9HxaNL0Hfh3ddHcZw9s4CBQ==
');
INSERT INTO eventstore.checkpoints VALUES (242, 'example.com/other+031c8a73+ARkiyRiXOcD+Qfpm+pOoJeaqEK8ZqmVOroTKZuhv0kk6', 'example.com/other
242
FLT+clWaXbH6YyGv51ffMPisbb8nrn89YN/RceJOapQ=

— example.com/other AxyKc31bdPH9XdFeqLUU5hM9hkCYNweK8AgbXpjHw8EUk1GfMGtxqAIIFLvmXNxGpr8Q6EAfG8FyikbowQRzcwDRUwM=
— example.com/other MR7cEwAAAABrNID9ly6pOa2OuKkhCMOLR2y394Qcj6ME5rZdXJBaTre5oP3vTVuYsOAaZnQes9W+NMvBrTPeiKf1PQNYIpp7Hu3ICA==
');
INSERT INTO eventstore.checkpoints VALUES (244, 'example.com/other+7947302e+AXvlKWZKfkngK7UgWZ4pU+N6xh5Kd0zAmyh6Pp6sILpJ', 'example.com/other
244
APHUOeFCQbkt4TrLwrY0sj3rAvX/kJGPS+feM9IhJYU=

— example.com/other eUcwLjc0TpRFylcMO/Ay6ptXKdm9/X26aQG26WnRHBbOOB7waVi+XkCVCYKqD9kwG11UefydpqtCxgrdfYrJkmNT4wA=
— example.com/other 3m8bOAAAAABrNID9dUB/7yoQ/6YQkgxSY0SBF8BOVewRxE+sdQCHwqoXdrdLw7wCricwn2gjyt5NAD4iY+E3k89Tz2fnyHIgWjs+Ag==
');


--
-- Data for Name: consumers; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.consumers VALUES ('billing', 193, 'AAAAAAAAwT7NgKEAZ5ob');


--
-- Data for Name: contexts; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:45.150416+00', '2026-12-30 03:56:45.165233+00', 1, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.contexts VALUES (3, '2026-12-30 03:56:45.235991+00', '2026-12-30 03:56:45.24084+00', 1, 0, 0, 0, 0, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in');
INSERT INTO eventstore.contexts VALUES (2, '2026-12-30 03:56:45.336056+00', '2026-12-30 03:56:45.352232+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260');
INSERT INTO eventstore.contexts VALUES (1, '2026-12-30 03:56:45.360346+00', '2026-12-30 03:56:45.360346+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/da716980c53d3ca12757c5f305f3d9f9');
INSERT INTO eventstore.contexts VALUES (3, '2026-12-30 03:56:45.367855+00', '2026-12-30 03:56:45.382271+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention');
INSERT INTO eventstore.contexts VALUES (3, '2026-12-30 03:56:45.547281+00', '2026-12-30 03:56:45.624736+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:47.790015+00', '2026-12-30 03:56:48.294171+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.contexts VALUES (21, '2026-12-30 03:56:43.931041+00', '2026-12-30 03:56:44.079409+00', 3, 1, 1, 0, 0, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:48.337556+00', '2026-12-30 03:56:50.702716+00', 2, 2, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:44.088059+00', '2026-12-30 03:56:44.110179+00', 2, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.contexts VALUES (161, '2026-12-30 03:56:44.14214+00', '2026-12-30 03:56:44.163999+00', 1, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.contexts VALUES (1, '2026-12-30 03:56:44.174056+00', '2026-12-30 03:56:44.174056+00', 1, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', '');
INSERT INTO eventstore.contexts VALUES (3, '2026-12-30 03:56:45.511012+00', '2026-12-30 03:56:51.059611+00', 0, 0, 0, 0, 0, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:44.179525+00', '2026-12-30 03:56:44.275082+00', 1, 0, 0, 1, 0, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-30 03:56:51.079046+00', '2026-12-30 03:56:51.656504+00', 1, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');
INSERT INTO eventstore.contexts VALUES (15, '2026-12-30 03:56:44.345182+00', '2026-12-30 03:56:44.481581+00', 2, 0, 1, 1, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.contexts VALUES (7, '2026-12-30 03:56:44.500422+00', '2026-12-30 03:56:44.74202+00', 1, 0, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.contexts VALUES (11, '2026-12-30 03:56:44.876692+00', '2026-12-30 03:56:45.124395+00', 1, 1, 0, 0, 0, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');


--
-- Data for Name: events; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:43.931041+00', NULL, NULL, 1, 268, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\x8399b60b1381171d09141aed12e46ef0', NULL, NULL, NULL, '\xb4e4ae77b90f3aa195c8c5ea86cbd193fedc5f10215345ff4c5b261007b801ea', '\x9e13a60539dda2567fb2c53a7a9d426d84f2c1805f86b0115b8c74e8e4fdac7e');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:43.967091+00', NULL, NULL, 2, 350, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, '["def86b753c66a64cd4d169f34a07b842"]', NULL, NULL, '\x704e461d8c600a7fd94a85a233e9b658b5daa9f774ae7219acb4644725e7d35d', '\x8725b9555d70986341b6360df7184919454900b71bf8677862e85f20e12f269f');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:43.972492+00', NULL, NULL, 3, 103, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '', 'task.status', 'TASK_STATE_COMPLETED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xaa032f71dd0a07cda72370782db43a94e6c924d05be7e89e31c92eae437d3288', '\x2b43ac001ab79bd91791db763ba0876eaf7b60ed4940145554737b030f911d34');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:43.981239+00', NULL, NULL, 1, 201, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.created', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, '{"references":["first"]}', NULL, '\x66a8d13d8eb7733017c3a6eef5894b6be6fd2abca29b557bb6db69cee4a61a0b', '\x7d1912e45444b1efe2d3f869bd77e6c92aa91d273a5ce7e21904b4d3bacb77fa');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:43.985448+00', NULL, NULL, 2, 139, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4c4739010316457619d6be87d6971c97fb96b8a477a6eebbb704cd74270753fb', '\xee3a778008dc3023fb329fc14b490162c9b2e1039b5ef64ca7a3d5c29d8bf786');
INSERT INTO eventstore.events VALUES (6, '2026-12-30 03:56:43.988583+00', NULL, NULL, 3, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9b3617c14aa5e57912037ea7aed1d0f07db8b1669b9701fa484b560cd23fe8cd', '\x6820be7d1a28bbab0026444e9534020b8b13a66d57992eb09c74604b1115532f');
INSERT INTO eventstore.events VALUES (7, '2026-12-30 03:56:43.991617+00', NULL, NULL, 4, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x19f8a221d687bee798517d63da01849e0251a17ef8cb9843a4a9b2e5653c1045', '\x2a94731cad42c90d380ecbdc5a0e559b67bcc3fd437d35ae967eea65782eaf59');
INSERT INTO eventstore.events VALUES (8, '2026-12-30 03:56:43.994497+00', NULL, NULL, 5, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xaeed47b108ef4a448d9ebfc70d7881c6e079c4982a1e2178ace90c52a73b91b5', '\x3e0c84af71afb464f23592a99d30707ddacbf74e32e1769d9bf168d632ad763f');
INSERT INTO eventstore.events VALUES (9, '2026-12-30 03:56:43.997473+00', NULL, NULL, 6, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd650c3382ed14a9e7e5e8f8e18e1c06bb8c1ec9120006abab6f1c9fa92c95211', '\x372b94104a5f5d604447c296af84fedf340bbaecfbf2d3066ece0f58d0269cb4');
INSERT INTO eventstore.events VALUES (10, '2026-12-30 03:56:44.000216+00', NULL, NULL, 7, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x842e0338c2f07d5fb0b622a0b14b6bef29ff93c8b9397f263edee774f113525f', '\x0e4d3567638ff603216bd845d386e1ed093fdf849e95f83820b2b0020deae8af');
INSERT INTO eventstore.events VALUES (11, '2026-12-30 03:56:44.00273+00', NULL, NULL, 8, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x160e9e4420676d7653a49bc3c07920b1e0d9a3c8b9042e0cf8e7859dae75f896', '\x7b15e7405d22580293dc2357ecd75501430eedad0780bd7cda5bc2da5c5f0ede');
INSERT INTO eventstore.events VALUES (12, '2026-12-30 03:56:44.005411+00', NULL, NULL, 9, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa312061b7e201329dd00a3c6d6b8b69e6f71504e2b26360b7dd4e6265dd8d2b1', '\x9a49828592f7d87587fe21e26b7999697151e9d81dc690bc871a47ce3417454f');
INSERT INTO eventstore.events VALUES (13, '2026-12-30 03:56:44.007908+00', NULL, NULL, 10, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8a8adeb083f7bc2033548cee0078e175c96ddd82f5f35efc8518ce48d9a8d14e', '\xa2f4d57398d8e8b92778dd02421b568dfffbcfbdbb150ecbfa5071dea0252dee');
INSERT INTO eventstore.events VALUES (14, '2026-12-30 03:56:44.010955+00', NULL, NULL, 11, 135, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5498b71eeccda3dbd6b648652404726373dbfea7eb5bcebeb9c4a2172a687c5e', '\x8f4bf76c6b2b078998366abb4a6ef26c0a8ad311c26538ec4711b924c49cc765');
INSERT INTO eventstore.events VALUES (15, '2026-12-30 03:56:44.013178+00', NULL, NULL, 12, 115, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.message', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc0b23825f557b5e400bdc6afd7388d526cf79dd327b98dfd17c2a8c9a032c748', '\x49f2260c44ad98ca2df597be8247ddf92f751c834cd1ffbbb0085751af7aec41');
INSERT INTO eventstore.events VALUES (16, '2026-12-30 03:56:44.018847+00', '2026-12-30 03:56:44.016514+00', NULL, 13, 165, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'task.status', 'TASK_STATE_CANCELED', 'client', '\x8399b60b1381171d09141aed12e46ef0', 'eventstore', NULL, NULL, '{"supersededBy":"third"}', '{"replica":"replica-1"}', '\x52d8c6cd0cd09cbf8c3d8b2b9ed6d0c43e50ad54504aacc5ac52306e8e9b8015', '\x6e28c16ce0a93c4a98a2e88e534e4b358fd243b5b381ad4205e26f34f6f527ac');
INSERT INTO eventstore.events VALUES (17, '2026-12-30 03:56:44.047546+00', NULL, NULL, NULL, 139, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'write.refused', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"basedOn": 12, "attempted": "task.artifact"}', '\x70f4bc691b86e20f0e97230ba1cafdf2fec9d565eeccc84c486bcde4cd590601', '\x434d81f1b1a0c3d333fc265cc379fc39b96e0f7db70ab095108d77a6b1ec377e');
INSERT INTO eventstore.events VALUES (18, '2026-12-30 03:56:44.057861+00', NULL, NULL, 1, 202, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'third', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, '{"references":["first"]}', NULL, '\x9c2217a33c57b3ace00d021e5980c3250ea6427f5eb685ef0b4d6d3cc57d4276', '\xe0b070b478a6bb44299cb4b34f08e88633454cb88f2ddf91985889efb31f9ea6');
INSERT INTO eventstore.events VALUES (19, '2026-12-30 03:56:44.061412+00', NULL, NULL, 2, 50, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'third', '', 'task.snapshot', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7a5992bf5fc9b09a19967695c143b65d4ef5ff5d6b1234c03a991d0b17847632', '\x0ea7f3cfa13395141e4ad2f33bf423bcba30b1a4e14060258bd46071630cfd31');
INSERT INTO eventstore.events VALUES (20, '2026-12-30 03:56:44.069565+00', NULL, NULL, NULL, 111, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', NULL, '', 'context.message', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9972c50bbf4c011b8653facff969ec637a0dbca2b9a55905b3ce45befc67c4fb', '\x6ecf296f1a32a9a705f9c59733b1560fa1fc18d4466dc1464c27e9b100f24634');
INSERT INTO eventstore.events VALUES (21, '2026-12-30 03:56:44.079409+00', NULL, NULL, NULL, 18, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '', 'note', NULL, 'operator', '\x74844addb9dae4e4377c76657597dd68', 'eventstore', NULL, NULL, NULL, NULL, '\x714b30ae83100e002e4e2962a55b999570111db216ef12f9c417b842bba01db0', '\xc6b6e702de9423c5ff5bf7d874bb31ed383d4d16804c2f04d369b62300703b41');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.088059+00', NULL, NULL, 1, 173, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '', 'task.created', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x42ff623e6037e6fea789ec6ff9bc2894ae86c606aa4724b5bd44a717db4e696b', '\xdb0d5118efe0edf58dabf6ac37ca32bbd0c947031079b283921c7ce09f333075');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.095457+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '', 'write.unchanged', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"basedOn": 1}', '\x3d94246d032af9ce77091abaca08131d5fb91628dafdfee4e663129370d149da', '\x1bc708d01c336d0890ffb8c81cf787af06da3c935a7e5ef0af9124b558a93421');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.099484+00', NULL, NULL, 2, 141, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8bd7940ccae75c8ff54b14e174dfa4cbe1984b9428f48a016200d4f8824b5f7c', '\x7e93b283fbdddc2001ed9f51260e637d031f0a0fb54f8b97665c6d8e8190c9d3');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.104849+00', NULL, NULL, 1, 177, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'hidden', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf0d17dddb72599b763ecdae9c52ef3fb61ea696178d3d75f9657144328aa34d5', '\x3d951337096e640d3fa8bcdd40395928aaf96acd4021fcf669a72138bc37758b');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.110179+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'hidden', '', 'task.hidden', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xabcd403f543180626bc5878426d30a7bff95563e1b005f42dde3d537d569aa11', '\x3936802e130bbaff85ce063960c30ca263874bdbf301603a3d98fb690d18452e');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.14214+00', NULL, NULL, 1, 175, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xae47eedc363f3d1816dfbc5a8b8d6235143bc6552d047cff6576fb251ff31eca', '\xa1f2d58140abfb08fb9e59f760fa9cf0263b8c05582a56b38dd7fd0e8af392ba');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.143743+00', NULL, NULL, 2, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa5a0e89a8693f1d92e29dd3a6472ac07d02058780a63da4ddddd13f975f7c292', '\x19a2b6a28d1cc5f77953c4c4e4b010b869f3e2ec22079dd21612522bb3c6962b');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.144149+00', NULL, NULL, 3, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7946ddf191f9d21e48e762fb6294b1a26de873cf089fbe297b1b8c72a82068d1', '\x0da44e6abff1491b10699989d4f30a93444b10ba68468c10fab7e9a8956b90ff');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.144463+00', NULL, NULL, 4, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbab194c319ca4a2c74f42ccd6cbd64eb1304a0ea2e846a2370bea20fe5161ec1', '\xcbf34831b74b61e2bc620a606de8210afbfeae8cc84961c6d10e5315d84dfa6f');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.14478+00', NULL, NULL, 5, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb90cb167bc183887a2c5bf78cd8d0dc167b3d4d12e60e9e73b0ba8b7b2e73a4c', '\x055a64cf62089a42e4cc5e830ff753ab0b67e09ac369560896b46e0ed0a4ddc2');
INSERT INTO eventstore.events VALUES (6, '2026-12-30 03:56:44.145097+00', NULL, NULL, 6, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe2d985ff4f7ca02cc5f542482b8aa01b3af6fde3a376297f0e80340b78807db7', '\xd2fc718f2de3efa8f8a8ec24d2966f9cf040ea4826a3720ae3bd8427e7671b73');
INSERT INTO eventstore.events VALUES (7, '2026-12-30 03:56:44.145844+00', NULL, NULL, 7, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3648c6b4f7b3471f83a8d40f10b2ef36660848c90d8ce583904347dbd8cfcd62', '\x9650405417faec44564fc6e58fe8a2f0fc8e2d72cfe5c1a7276e34ffcd705046');
INSERT INTO eventstore.events VALUES (8, '2026-12-30 03:56:44.14596+00', NULL, NULL, 8, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x0369e26327b4310f79aa21a0b35a5a3f74c506ce1833c9ed16134f3746e31de1', '\x67ada5c23652f8851ab1db780727c25914f70be0d87c7a442653bbb02c1bda33');
INSERT INTO eventstore.events VALUES (9, '2026-12-30 03:56:44.146049+00', NULL, NULL, 9, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3511a1a21cda25322a354a51a9430e0122efc7ada210d757d9b3bbdc40353208', '\x304ef1880d32262895ab6baf612f67db9b93160c69576274de7c9cff0485b246');
INSERT INTO eventstore.events VALUES (10, '2026-12-30 03:56:44.146138+00', NULL, NULL, 10, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x67cbea20ae6041c83a87fffcb2680be844ed17dfd9117b718dc24bd1a5ab0bb0', '\x8a2b23f214229153be241f86d57cb5d88dc901be6ebc7ada95bbb2495e5067a9');
INSERT INTO eventstore.events VALUES (11, '2026-12-30 03:56:44.14622+00', NULL, NULL, 11, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x82dd2d78a728b00fc278f9eb61642d2db6892706688478ed96366fb0afc15cad', '\xb4193639bde9e57d03e3d58d2c01319dc687a7517bbe91440babb8ad33d20fa3');
INSERT INTO eventstore.events VALUES (12, '2026-12-30 03:56:44.146305+00', NULL, NULL, 12, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd72d93e88ca2a69db9c0af85587e888d360b65f2135c289938ce0266bbd15c1a', '\xa85f1f433ad9cb8d6bf08c8502d58fc9a54fcc2eaabb5ca4db7f7ff14d8f1717');
INSERT INTO eventstore.events VALUES (13, '2026-12-30 03:56:44.146388+00', NULL, NULL, 13, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x08c0738ed24b3a90407e89cc8d428b17338cf8fb818d45e123473e54e56dfcdf', '\x3bbbbe88bc39bd7583f5677c39d8015b1bbb1838e352cafd5079226ab4a3ce06');
INSERT INTO eventstore.events VALUES (14, '2026-12-30 03:56:44.146651+00', NULL, NULL, 14, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5be9f1e5828d01bc5ae2383cffc7518135d61d842302f10234140c2aa540b99d', '\xe2fc5402128c1227e1666881094e5acbcaf134bb2dd10381c7e8b1883670de56');
INSERT INTO eventstore.events VALUES (15, '2026-12-30 03:56:44.146784+00', NULL, NULL, 15, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x468fd8b8c778875435c443b3d90a493dc1afd20c4211b65edc3a2c1881842049', '\x9ecdeb97eba305f4b873aa88fc1c665c089a2abe45ab84ec88640b644c60e08f');
INSERT INTO eventstore.events VALUES (16, '2026-12-30 03:56:44.146876+00', NULL, NULL, 16, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x97554693b71d392c0f97ac0433f21f7dd02ad3969e7e5131f2b06ba4406dc432', '\x342f2ef56841ab444c8672848344014ef574be55360c0207f5ff18da359437b7');
INSERT INTO eventstore.events VALUES (17, '2026-12-30 03:56:44.146958+00', NULL, NULL, 17, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x2a00e6a2b2c8c41c9d8da983c58bef033d7c0930e6297f7023c83469d5754499', '\xbf227d3e99b3b2e11655dad692643d5541c75b298c810be356eb876b138d18c6');
INSERT INTO eventstore.events VALUES (18, '2026-12-30 03:56:44.147041+00', NULL, NULL, 18, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1741c8aa7f77a071088ada845c687e3bcb1be6d9309e608dace72522f8809a43', '\xa7f6bf592c31182625cd1986629811a9426e6c5ff6db893b5cad6add2349c31d');
INSERT INTO eventstore.events VALUES (19, '2026-12-30 03:56:44.147123+00', NULL, NULL, 19, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x523c44b138261df66a404f1a4234c75761c43fed04a97bd8fe314f20d676aec2', '\xf0013139cea3d7bae90108bc70a4a324789ac88b998fb2e958494284ae1e073c');
INSERT INTO eventstore.events VALUES (20, '2026-12-30 03:56:44.147205+00', NULL, NULL, 20, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x027634048373ab123ccd0d079c8c84346186363029b5e25a72954a67c59b992a', '\xaad8a859ec8a8313b17d664d7dc4f93465e4c1e358166aea818f16498645d7df');
INSERT INTO eventstore.events VALUES (21, '2026-12-30 03:56:44.147288+00', NULL, NULL, 21, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc81641af8d48878cadbf76e08bdf106b02477171465a93d5fc441d17fbad16da', '\xc11002771e978dde6d4e12449c5502e10b6fef4fa96fd08569615aa0651baf25');
INSERT INTO eventstore.events VALUES (22, '2026-12-30 03:56:44.147369+00', NULL, NULL, 22, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4b674c6cabedf02f14536661217620acaa5aeb8019aa24692ef357e8412edbe7', '\x805bae743675555292376011767a1b9af0af9fb71fa923746911b227a0cd0b44');
INSERT INTO eventstore.events VALUES (23, '2026-12-30 03:56:44.14745+00', NULL, NULL, 23, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe9b9e438875f2b8bece7b4edd1d50e72529eeb4cb9ffab051566b9d19803df7b', '\x5301e677f4c8292c2ae2ec1accc553ce62c2687746dde18569d713da5cede4ce');
INSERT INTO eventstore.events VALUES (24, '2026-12-30 03:56:44.147531+00', NULL, NULL, 24, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x840f34f7c352428a2cd3abdc70b07e455b8c2f033dd1bf12a72eac36f89fc0f5', '\xd9e367677d85633fb8e267665d85e89540a63c08d539db62b06bb059dd81fa02');
INSERT INTO eventstore.events VALUES (25, '2026-12-30 03:56:44.147615+00', NULL, NULL, 25, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x567bc37c2095b7d7b62779a0cbc014ca0cf7155748544650dcf97512991ae92a', '\x13a7dbe6653fc55dc977d983e7c9501f761eda4de05531a8870b71dce6e2d15f');
INSERT INTO eventstore.events VALUES (26, '2026-12-30 03:56:44.147718+00', NULL, NULL, 26, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8edad0dbf4a05f6c7c1a0938a5fa6cf95292dd2aee33123199fdffec217b6724', '\xfa795350bcc5691fba4a22a85a2bc959e7ed8be9a126ba9904f12c41abe5c07e');
INSERT INTO eventstore.events VALUES (27, '2026-12-30 03:56:44.147806+00', NULL, NULL, 27, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xabb7a40c1be0042ba325463d56d2bb1d0c4fffccff5b32324aef87b71e3a1160', '\xc9db6b6fdedb4daeb73dabdf30e3366e3ba43fce2e60e4add8b249c6e0bab1db');
INSERT INTO eventstore.events VALUES (28, '2026-12-30 03:56:44.147891+00', NULL, NULL, 28, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5b9a4e09972055a3d9feef1de4a0c51dda68793391d349e7538863d1ad9bf40e', '\x638e0d9d8b55da58ff9a5e1b6e1cbac5300a7633f2ef09f798283ae9089e8e58');
INSERT INTO eventstore.events VALUES (29, '2026-12-30 03:56:44.147975+00', NULL, NULL, 29, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb4dc5b20ea54b5ed896bff4949e8bcb2c20485c2e5ae44677f897b2999b5f79e', '\x2a247c681d75bf3d8ba412722be80663ad767122f0b7275383ad5d7592dd4ffc');
INSERT INTO eventstore.events VALUES (30, '2026-12-30 03:56:44.148061+00', NULL, NULL, 30, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xdb084ef0c0cb7d822170f4c85ba52dafb355e4e878664ffbe02d61f8a668e185', '\x1db9d543f574d6bbcb3af8e13b77a5f64e78a61e8c328acc120414e3d43d69c6');
INSERT INTO eventstore.events VALUES (31, '2026-12-30 03:56:44.148143+00', NULL, NULL, 31, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xcf241e086e4b7c2bed859aad129686195d1e644b19a3a0ca1bfbaf98571166ca', '\x52acc7539ca107936e6af77d2e97a512c442a7263ce96f0178eb14dbf9cf92df');
INSERT INTO eventstore.events VALUES (32, '2026-12-30 03:56:44.148225+00', NULL, NULL, 32, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf521656a9e35eef2ca36b1aa4485a176661a2b56b355cdffc73744664737a655', '\xee856cb562f063c9f93678876064cbcbe4b439bfdcc85a2875d79131f021daad');
INSERT INTO eventstore.events VALUES (33, '2026-12-30 03:56:44.148307+00', NULL, NULL, 33, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbbe07fb3f52a746935b8dcea13b257362d83018c43cc971731f063be777e46ae', '\x59b946d40ed629941382b4d165ddd0fb1efc0d2be752ce56b050e4925708cae0');
INSERT INTO eventstore.events VALUES (34, '2026-12-30 03:56:44.14839+00', NULL, NULL, 34, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe8aa076825956abb8b7ba6b0073c38ff962b7aadf19833f7a5ad7431d0621b07', '\xec3fc140a5ff20762d5e6a88bc401a74e54dda4cf33d2ec6decbf0c4d1bffc6d');
INSERT INTO eventstore.events VALUES (35, '2026-12-30 03:56:44.148476+00', NULL, NULL, 35, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x49a30b8afbf9623b799be3a546c5af3da109c1430d384567daf4a1c7a38710a3', '\xbee128d26e1b65d848095532d6d661e63d5be69bb0244a6227671fd9cff26af3');
INSERT INTO eventstore.events VALUES (36, '2026-12-30 03:56:44.148559+00', NULL, NULL, 36, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa79ad053e7dd5395358579d5a1812b4b3a0cc96aaf6ea1338d60887ed61a0f75', '\x7fd78a88fd5977f6692ac4ddc8a7711c20c32bb5c1dada139f5affa971be7187');
INSERT INTO eventstore.events VALUES (37, '2026-12-30 03:56:44.148642+00', NULL, NULL, 37, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x756ebf4fb457df2018275ddd5eb27c36cb7f0d08b940c3b910c36acf5f39dd8d', '\x4e5c9c345b79c5d3ade5ae7295ffeffa7217833cf03bf553cb7a06adc6359fea');
INSERT INTO eventstore.events VALUES (38, '2026-12-30 03:56:44.14874+00', NULL, NULL, 38, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd9de9d4d6b8028d1708093abe50e3668bf0d2406d3d58098a56a2064bbd3efe8', '\xc653357aba060a96d84a83e0921dbf0a48f4f9e7a27a4dde63b7dfb20ec5e3df');
INSERT INTO eventstore.events VALUES (39, '2026-12-30 03:56:44.148849+00', NULL, NULL, 39, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x66bace5af2cb8cc0403588fdd5d17deb0615186cdcca9074f1e15cac5fe6cf9a', '\xc8ba1fdaf004090a6d665daa0c5818dfede2e4362dee0086f7c5a992bb75c64d');
INSERT INTO eventstore.events VALUES (40, '2026-12-30 03:56:44.148935+00', NULL, NULL, 40, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf2d24e2a07432e3d386a1a81e45b9d9354f70b8e475fcc56e9dc2b1e3790c3f5', '\x108c86d32f18887cacd84282ceaa34598e9edbdf8947b74f8bdbb62d89449ea3');
INSERT INTO eventstore.events VALUES (41, '2026-12-30 03:56:44.149019+00', NULL, NULL, 41, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbcc8492c75d6a1bd1bd6615afbcd70e17be711462fd376dd94972313eb809cb4', '\x330250779db901711df4ae6725b55e4ea23d375ca918112a60c5d43f6b2b411c');
INSERT INTO eventstore.events VALUES (42, '2026-12-30 03:56:44.149103+00', NULL, NULL, 42, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd219d630037dd349403377cf383bd15e2f1d8ad919f50780dc00a7f8207ef443', '\xf41ad1608f746cbc84c88cf5d064d6396c9e491d8d992e7b051c380e43e8ba72');
INSERT INTO eventstore.events VALUES (43, '2026-12-30 03:56:44.149188+00', NULL, NULL, 43, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x72d22389a52e38eceac6f8350e5a079324347efd60d68f926da092bd58dd17d6', '\x5bc14b349f09ebc3cb82fe7f90b22c9013801634e6ede153aefa57b7a9a65b54');
INSERT INTO eventstore.events VALUES (44, '2026-12-30 03:56:44.149272+00', NULL, NULL, 44, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3ede3cb4b66fdde8474ce9ea96fe957c9bb33bfce89233c9ed6afa571927d5be', '\xbec35d5c066283c72b52a267b85b3f96fe331587a53ada1b9a8dfbb6a248a86a');
INSERT INTO eventstore.events VALUES (45, '2026-12-30 03:56:44.149355+00', NULL, NULL, 45, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb515676d8e0832daeea76f27c794fa9c2c7afaa88d3984e10902b12df8610864', '\x9971036001f441169758a39b904a17133c0d51053367ddfe0032088072cbe0eb');
INSERT INTO eventstore.events VALUES (46, '2026-12-30 03:56:44.14944+00', NULL, NULL, 46, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd5f38526bc1970f84caeeb85193a122409357bf74b0517b0ab7f4db235bd521a', '\xe3d842cf3b10902c9e262450e0c4537185f3c8137d4a5ad5b83468b48dc96a84');
INSERT INTO eventstore.events VALUES (47, '2026-12-30 03:56:44.149524+00', NULL, NULL, 47, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x31d44ea31655eab0ec0e3e97ed7e802ad11f68be89461f1c2f27fe678ffbf1c2', '\x274683deae1153de14940857dd53806b09e8462f85642aa6e6dc9acf48186dec');
INSERT INTO eventstore.events VALUES (48, '2026-12-30 03:56:44.149609+00', NULL, NULL, 48, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5f0f2278a72ba31ef34cd5e9dd638d26ef8888c55f2556d5b704472489af46f8', '\x6af7dd41fc6eb08d2048fa4bad548d0cb1326d6b77f5d59798047a14a768f17e');
INSERT INTO eventstore.events VALUES (49, '2026-12-30 03:56:44.149705+00', NULL, NULL, 49, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x34c1dca1a40867a33f89bea35e0abfd21153c8dd83caa7bc64ee7d7248d9a04e', '\x815ec19479ce3ab6323d844fc2e6052d2816899769d64dac7b21ea0216549085');
INSERT INTO eventstore.events VALUES (50, '2026-12-30 03:56:44.149797+00', NULL, NULL, 50, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x43dbebbaa722c2490e0a5bc21bf7ca84f44df41798176885cd160e2f37e171d3', '\x0c40276ae5e7745fd0c52b34ed39fc4000ba4a05570c487f6662fb76584e56eb');
INSERT INTO eventstore.events VALUES (51, '2026-12-30 03:56:44.149885+00', NULL, NULL, 51, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xad28dea86bc2c9ed7de434f0711291c6bdab2c4e10066340e433683d5c369c45', '\xa35c81dba81d50aa7b1557132177e5a58693edc54ed9d3e4879db63ff20728ab');
INSERT INTO eventstore.events VALUES (52, '2026-12-30 03:56:44.14999+00', NULL, NULL, 52, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4f117b2b9a576860201aea255030a5881e7612ef5f2f68f435d7588633e0b0d8', '\x08c571f6475ace2eb8587f2c34b76c6d7622a4a780bb3ead53d58cf961e8a9f1');
INSERT INTO eventstore.events VALUES (53, '2026-12-30 03:56:44.150079+00', NULL, NULL, 53, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9db808495b84cde9b76f92db01bc1afa978e912457070c1e0f8357ce1852f4ca', '\x79288ecafe1cdd89e883f96e9d066490c2d1776efb8835541b6eb366d15bfed0');
INSERT INTO eventstore.events VALUES (54, '2026-12-30 03:56:44.150166+00', NULL, NULL, 54, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe9ff0250d5c76f760e9c77aa58b5f4d6f6d63ab5367d7b20a1b29c8f60c75ce2', '\xbfa4eda9714f7f6a257cf6aef379b1c2798b1f133ada9357c12211b13e1b279b');
INSERT INTO eventstore.events VALUES (55, '2026-12-30 03:56:44.15026+00', NULL, NULL, 55, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4b10d164e2c42484e5ffe3151772043f3d26db04b30a065b479ed242bc8a828e', '\x477f9ecf0d195fff7fe4dd2d3de948768ebbdca90ead85615b55fcd0bc9cf908');
INSERT INTO eventstore.events VALUES (56, '2026-12-30 03:56:44.150347+00', NULL, NULL, 56, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe97c00c198ebbd370ad11ec8964fc4edc304109bd3ff85ea02ab5fac4186e948', '\x75c52029e9048422e544b704e5daeff1e16763a16040a70e3951c7847d7445c3');
INSERT INTO eventstore.events VALUES (57, '2026-12-30 03:56:44.150434+00', NULL, NULL, 57, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xdc154bc8949ff90b227a68570c029b54eb821af09cd4dcf5809a7ab00367e8c7', '\xfb06cf3b9c7bb9866789b824e02a8bfa7e287524dcfc8228ab600e4784346673');
INSERT INTO eventstore.events VALUES (58, '2026-12-30 03:56:44.150549+00', NULL, NULL, 58, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4d3fbc0d2731e948a17f82a1934ec5e73ed273954e8bacc88b1ba6e60ca228bf', '\x5124836422e808ef73c6eb472ddd0e0a18c9e9e73e4bcd8e89ff560f02853581');
INSERT INTO eventstore.events VALUES (59, '2026-12-30 03:56:44.150665+00', NULL, NULL, 59, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1de45c6fe73f1dca702b5ae199ebc56da84379257bdc10840284fa8d4685d6d9', '\xe0c788f99226e6a787ea3f469a1765a96a9ce092094e3707cffaa82758b8b6d2');
INSERT INTO eventstore.events VALUES (60, '2026-12-30 03:56:44.150775+00', NULL, NULL, 60, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x56fe113993ddc2f9ee4d69e62120a9c39bd656b1dbad649ecc42748d0b5fb89d', '\x96ba5d2a4da023f81f9fb6187c9ab20cc9aa5b717457b020983b2197e9492c0c');
INSERT INTO eventstore.events VALUES (61, '2026-12-30 03:56:44.150868+00', NULL, NULL, 61, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5fd70333db54946789d4013b5b4f042780a734392bdc9b75809606d82ce5013f', '\xa03841bcad2bce30493055cb32297e332a72b0200be0a0039e1a7770cd31db6c');
INSERT INTO eventstore.events VALUES (62, '2026-12-30 03:56:44.150965+00', NULL, NULL, 62, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc12cc9eb9d910e6d950018587b72e0e64c1026e2fa471c2d854de6f3fe130923', '\xfbee487e1db1c70993fd130f8c5f66ff6232eb91a3b361f775abfbd00042593d');
INSERT INTO eventstore.events VALUES (63, '2026-12-30 03:56:44.151059+00', NULL, NULL, 63, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb03004de47473ca30a21644350b70aa7a5c33330d82b2e1cb24f48fafa5a1d6c', '\x8dbf5aad4762462a3b1443aea2fa371eb25b19ae2bd11733084329b2d2aaf885');
INSERT INTO eventstore.events VALUES (64, '2026-12-30 03:56:44.151155+00', NULL, NULL, 64, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb37fc7f2b8d5d27188fcce9950b09ba41e50a27d9540c561cfa3e1700c0c8e99', '\xd137ba2c65c264b0b0d6ac1dd76d1267b0e546f2802571908ffa0b35adbcf72d');
INSERT INTO eventstore.events VALUES (65, '2026-12-30 03:56:44.151247+00', NULL, NULL, 65, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4c01e5e12126014d9682ac6fbe6f5fa95bff2c30af50361b6299dfbec403a258', '\x0d2ec2169e9f838fccd6fb203e1e1d0ccd60c66e9064742e8b0463e997c96085');
INSERT INTO eventstore.events VALUES (66, '2026-12-30 03:56:44.151338+00', NULL, NULL, 66, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe1849a1a265d6abf6e64e0f95b658998b3a7fbffa9591610444577fe7b9c5ef0', '\x69d6d2f1ea65d5654a3b5da7ade49b67bc641a2bc4d8a61e8e8e70ddf4f91b55');
INSERT INTO eventstore.events VALUES (67, '2026-12-30 03:56:44.151442+00', NULL, NULL, 67, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xab203e89d603ec5ea844d80769abc64607d7a2df4d7a48fa3ed8d2835f25810b', '\x547140be0a1aff08932620b05ee091e161a7ad6ac078135afc69620f786a3c8c');
INSERT INTO eventstore.events VALUES (68, '2026-12-30 03:56:44.151538+00', NULL, NULL, 68, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa400c33ddfb2a28351064cdd7b692903a7fb77685399d0d7b5e58b5aaaa1d2ed', '\x654aa93f5719ce734fc4bb113d60f016cecb77c67672106e89f49cd8181e014b');
INSERT INTO eventstore.events VALUES (69, '2026-12-30 03:56:44.151631+00', NULL, NULL, 69, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5815bc0ef29546ed836138c84fbce75d4663518505c828a8765c8f8e61ecc2ac', '\x48331fdb0c30b36e28567ab0aa7437c1bb715cf2eda99d75fcc849efa3e5cd97');
INSERT INTO eventstore.events VALUES (70, '2026-12-30 03:56:44.151733+00', NULL, NULL, 70, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1a9e38443c032dff99973054218be37c298e990f3cb88d672eb28ba310df6e35', '\xfe0b0c5d1bcbbf3a9faa506fce21ed46cb2ede34146014192220e9311e93418a');
INSERT INTO eventstore.events VALUES (71, '2026-12-30 03:56:44.151849+00', NULL, NULL, 71, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x19a512e1e6316e3b4ec1408f4c0cabc142408eaeeb536479a2d2cd4b18eaf7c9', '\xe4370ac8f457b1be738a6636ff9bb8d6a508cf4bb64700519dd7613aae50b2ad');
INSERT INTO eventstore.events VALUES (72, '2026-12-30 03:56:44.151941+00', NULL, NULL, 72, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x14c0cced0f8f2507156fb7ff0d73e2069f5c400918f2ae197012a0781381b767', '\x1944920ac2f728402de0ab236d37cc9fd133f23b45b58f99f73325c5af0bc0e1');
INSERT INTO eventstore.events VALUES (73, '2026-12-30 03:56:44.152032+00', NULL, NULL, 73, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd2ea0d18e990257d1bba8238b2a48b33a02e6db2fbf44c06832ced50ad11d751', '\x1901ff981aea0c0eb184a931729f76206e37738e301476495534c27eb80dbd31');
INSERT INTO eventstore.events VALUES (74, '2026-12-30 03:56:44.152121+00', NULL, NULL, 74, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x6837c5f11a28f4ee84224cbaabe2c4723d219016e22e90a2d2e229d3eb57345f', '\x6929a858fb40e6654ac7e3fbb137c41a93cb3cc98fff6b240d0812ee2861385c');
INSERT INTO eventstore.events VALUES (75, '2026-12-30 03:56:44.152209+00', NULL, NULL, 75, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8c66d2166a6f4dc1d13b952453090883bf1a3b84cfa864c9c471045f4580dc2e', '\x4b297d32c8311510c37c166a7f49fa531a3c115baf503a5076103e8077373632');
INSERT INTO eventstore.events VALUES (76, '2026-12-30 03:56:44.1523+00', NULL, NULL, 76, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x468218db855c378cceff1649afcdb28e8a9ffde04483d6f45b7006e70b2ecd8f', '\xf62732b197a7dd6ceef18b043cc3a543bf43a59ce319cbe13137dcd8071b97b2');
INSERT INTO eventstore.events VALUES (77, '2026-12-30 03:56:44.152388+00', NULL, NULL, 77, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x29913e2df208a6f327e20418c330c6d087c878c1d6e6cac8c94c625c2ddd27c4', '\xadb1f6f18bf019492c515d9083bc0726981d3c4637bd2a9ca88ed7c90fc200c4');
INSERT INTO eventstore.events VALUES (78, '2026-12-30 03:56:44.152476+00', NULL, NULL, 78, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xdc10cfede1822089ea797db3d2cef396fbaa8ccda8c28b4d8d00b339d6b5e6e2', '\xe30f481378850b190261a811ec762e42a1d0fc4ba8ff7fc6a780d25f3fb30710');
INSERT INTO eventstore.events VALUES (79, '2026-12-30 03:56:44.152564+00', NULL, NULL, 79, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb05a923f24665215ca31f4706dbb7218c6d5c6443e1d2212c14be824a65b59e8', '\x258072c81a2fccaf8a7e8d2f356745b1469d94974217708948c9d7d4a5e1de42');
INSERT INTO eventstore.events VALUES (80, '2026-12-30 03:56:44.152653+00', NULL, NULL, 80, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc0baf2691d1b06e505e69a3a538d398b26715c7fdccc618fb1a2cef53f07b37c', '\xae5748e51e17da6123998d158afa03b4e1beff062cc90f09faf5b52726712f8a');
INSERT INTO eventstore.events VALUES (81, '2026-12-30 03:56:44.15276+00', NULL, NULL, 81, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5bd82417f5f2f5a4c4422edb3dddfbd7aa67186a3e8a89e2e1a510d666458af5', '\xb5b75be288dbeb006d417b3fbbc3485acf7eb0b5b834628b21d8d8b396021761');
INSERT INTO eventstore.events VALUES (82, '2026-12-30 03:56:44.152854+00', NULL, NULL, 82, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x6e2e637d2455a2d43f2946336edb203d722427163af6a1db8979cbb1acfbccf5', '\x961931f2f4eb6dbc600aa979bc9b5df5c3286b978615f78498b3e6cdb0800fa2');
INSERT INTO eventstore.events VALUES (83, '2026-12-30 03:56:44.152944+00', NULL, NULL, 83, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x6dd3b6d367ca426e253fe261a3f8052a51acf3c79c10f987ba64454f2b7a7edb', '\xa0de999027e28d2a99cab52e6715d7250a4c0c4ed8dc97d14a6a53ac070f7a19');
INSERT INTO eventstore.events VALUES (84, '2026-12-30 03:56:44.153034+00', NULL, NULL, 84, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe50d00e633c48873abdaf16934ef88f52589b04b976f4b8a1c64a3d026962cd8', '\x11dc553af9dabf5f30a2b8f671f55c33606dd144a5118ddcc08d96217596fd82');
INSERT INTO eventstore.events VALUES (85, '2026-12-30 03:56:44.153125+00', NULL, NULL, 85, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc431de5f700bae90c40c9e616a814a13eb390e174fea28554ed80522bc5568d0', '\x638d99361208c7c3444aad4103841d6e6e4b05adb2fa4fd274eca5e6795851ac');
INSERT INTO eventstore.events VALUES (86, '2026-12-30 03:56:44.153214+00', NULL, NULL, 86, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbeb9d512c0276e879c7a0edca245138d92cab6317d007383190d30d43ce66098', '\xc853d2fb0366ace7cf9204b7680a44665b724cf5efd9131ae0fac644b00824d6');
INSERT INTO eventstore.events VALUES (87, '2026-12-30 03:56:44.153304+00', NULL, NULL, 87, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf2c3733b999bc680a8464f92bb94f30c70bf1c1a3d054f86df7e31eea9fe5a4e', '\xc8024340ba7a341de583a08af31a663820c1be674f9e84def5b97b8ff2b03a84');
INSERT INTO eventstore.events VALUES (88, '2026-12-30 03:56:44.153393+00', NULL, NULL, 88, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x867b45655fec0e9ba09f4e56555445390baa1be014eafe2707ac27ef63e098bf', '\xc782a31ee6c0edb969af0c1391149f992bac01c2e21b68116ef7ba799a1c91c8');
INSERT INTO eventstore.events VALUES (89, '2026-12-30 03:56:44.153482+00', NULL, NULL, 89, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x82dc69864928d7ef9b2e8652977aa7340b8afb73fef684dd27cee62480ad0f80', '\x165448f47e33328b3a3f6543904c8d5b3f1ae23e1f3f76f8103fa670b66a649d');
INSERT INTO eventstore.events VALUES (90, '2026-12-30 03:56:44.153591+00', NULL, NULL, 90, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc908e0e83674f6bc86202cc13d5de89203bd51b4d4a6093b64f5c19a3e2dc62d', '\x70e3e5178bfa75473ca257eb48514900b1b3a15b47b91d9dc41ab8b0b9987edf');
INSERT INTO eventstore.events VALUES (91, '2026-12-30 03:56:44.153692+00', NULL, NULL, 91, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x78fe4e92fdf9166dbbaf1ad5044ad5a2a94250aebc71e314c91e4eb1f0f5d53b', '\x424f6712af42b530c304aa5a38fde1ea486fe6ab1e0c6a03cd6294fb73be5bf6');
INSERT INTO eventstore.events VALUES (92, '2026-12-30 03:56:44.153791+00', NULL, NULL, 92, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7cfa13caf84452f7a53515e43e6d228c10b254279d4ea38a3b3dcba85c36e7c0', '\x629b7c299825d759d648166761d349a7c17fb0093ad29d8a320adb806ced3c59');
INSERT INTO eventstore.events VALUES (93, '2026-12-30 03:56:44.153886+00', NULL, NULL, 93, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb47b26f96edb3e275baf48bb6412d5fd1b6b98c875260d2170eee261e67537d4', '\x0407a989acc85cfd0ae68591a26a41f594c2f1a096f5ea4d91784866d2433c62');
INSERT INTO eventstore.events VALUES (94, '2026-12-30 03:56:44.153981+00', NULL, NULL, 94, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x947367a3f367facdde21919e68be18381dd0a639746a98d91258482b7bb2c80a', '\xd7b71e78e1dc1dde647c6333a52988996d243e8ed55257b01189e36364802aeb');
INSERT INTO eventstore.events VALUES (95, '2026-12-30 03:56:44.154075+00', NULL, NULL, 95, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x341eafb9ff2154d10f2846709e9845e151cf9018a5b6327327b6c2d431e10a26', '\x7c5c3c5998541a05245d650f52fe4477065227e425d7580007a8b10391a21107');
INSERT INTO eventstore.events VALUES (96, '2026-12-30 03:56:44.154168+00', NULL, NULL, 96, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3153c428becc08a31e10f74a391176ca0b567ed6720e1e0b36b176d13d5610b2', '\x2faf466e20af0dcefd49fceb8e95dabb9ab2fd29f48acb26964378ec0454c812');
INSERT INTO eventstore.events VALUES (97, '2026-12-30 03:56:44.154261+00', NULL, NULL, 97, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x508693595423ab78b2eec898ee5fde9e589efba8c4c054c98eb550e71a5fea71', '\x9344cd952556c1752ef275279fc9d3a352f4216f79dd9489dae00001af404ae7');
INSERT INTO eventstore.events VALUES (98, '2026-12-30 03:56:44.154353+00', NULL, NULL, 98, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbe86937684592585b774ea550bd963885a3479d0105bfb90d4c36e5e1ea30827', '\x7818595d3d655d1f32686822b469fa23d7d80459cfcaf604e77cf07a96a97cdd');
INSERT INTO eventstore.events VALUES (99, '2026-12-30 03:56:44.154445+00', NULL, NULL, 99, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1e247748203f806238826637bacc0cd23ab9e1d095acfd82850639ca4525353d', '\x5e3dc6b4c2636bc0f4c8f2b6d6dc5104fc68fff7c7f4ede833a1a5f19a325ca2');
INSERT INTO eventstore.events VALUES (100, '2026-12-30 03:56:44.154555+00', NULL, NULL, 100, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x166f4b64d63e8477bafae9cbb1127a33772f2cc4b69b7028be04115f8cc559f7', '\x9ce5a2baea4574de9c6976497d48311de2233c661fb7f8508d091c253d794bb5');
INSERT INTO eventstore.events VALUES (101, '2026-12-30 03:56:44.154653+00', NULL, NULL, 101, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x36ec05665ca7c80896e3093fd06ff6b67e0adca29fd6ecb892aedb64fd776652', '\x56fafb7857857a1c6d639d25425a7909f7c8ac496e2ec38fc192b9a322df367f');
INSERT INTO eventstore.events VALUES (102, '2026-12-30 03:56:44.154761+00', NULL, NULL, 102, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xefae916f4fcb5298b6af1d52188f4b4b2595ba4f2a214c9720fcc11d7ec9bd00', '\x80dc12e2d5b14357a6db12df067ffc38fdf64d3d5a5dd0cf0a6524df3c5dab73');
INSERT INTO eventstore.events VALUES (103, '2026-12-30 03:56:44.154875+00', NULL, NULL, 103, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x2459d8908bee7af4c5a1ba1b526e537b3ce58eb83898de6e7c7c29cb5322bef5', '\xdd9f78d7acb963a2f8c11d2d8296e5e447dcde3126b174978923a90730a2bd8c');
INSERT INTO eventstore.events VALUES (104, '2026-12-30 03:56:44.154972+00', NULL, NULL, 104, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x6eef7901d6be2412961682251eaef56ff271a9ccbe3abcbfa85563e3ac25dd1d', '\x18a634343e4f821e8936ff6a4a5462d3cfceb47f85c4ab82865fefbb76348f8d');
INSERT INTO eventstore.events VALUES (105, '2026-12-30 03:56:44.155067+00', NULL, NULL, 105, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8aa3331fd5572e28866afcf16326cb280444d1021bae72ad7fb04976d1df4f69', '\x09d194447aea5690b71ea50324ab663f54f2b2348b6a7a6c03b5492e3a49888b');
INSERT INTO eventstore.events VALUES (106, '2026-12-30 03:56:44.155161+00', NULL, NULL, 106, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1df794b70b160f6c87da16b0efc61f2452b074983ab8b1d3ba23b38714832da7', '\x204641bea62457405124bdf1fc926896f4e4e1a7f31424de0de68873059c4bf4');
INSERT INTO eventstore.events VALUES (107, '2026-12-30 03:56:44.155255+00', NULL, NULL, 107, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe50871c267e4f89a3b14232795bb810c727b36b0de4970e2916f948f3bce8eb2', '\xd5dfe22fefbfa8d68781a5fce70f8e86dbd09b2e7efe486719e569b9996bca95');
INSERT INTO eventstore.events VALUES (108, '2026-12-30 03:56:44.155351+00', NULL, NULL, 108, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x41c99e815afef443306ce25ed35f0e0f2cff20ec6b9e6a31e8425a1eb335f130', '\xb806900656508b2ba4e1e1a5d7705853ca9076de727858313a9a3b5c7d0eb1a9');
INSERT INTO eventstore.events VALUES (109, '2026-12-30 03:56:44.155446+00', NULL, NULL, 109, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9f0c67a1f7126d45da747d49faf9eb39f3b766aa6f930a8411d723ee347df38d', '\x05c47599994870e69230ea0016e535e13ef947b7b5bbceb2c8496a6b993102dd');
INSERT INTO eventstore.events VALUES (110, '2026-12-30 03:56:44.155551+00', NULL, NULL, 110, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x85576c445526fdb0583efe3c8d13b383d0a67a0410e78c53540fbcaa00347b18', '\xfc812d8dfccfd95a3a71ab5c77e513de5e234dafeb2e3240ec63cd953a8e85b0');
INSERT INTO eventstore.events VALUES (111, '2026-12-30 03:56:44.155647+00', NULL, NULL, 111, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xaf40eea3aff54be2e774a61e81df1b470fa285f5bf3a78595fc93b5a2c552afb', '\xd35b97c718f27127e04ec7639540f4a31c2f7b1398b6095c8b24ba8d60f76e2c');
INSERT INTO eventstore.events VALUES (112, '2026-12-30 03:56:44.15579+00', NULL, NULL, 112, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x120cc7325080b7f483191dd6c2ec6ca17530e42c18e0443c2050c2fd0dfd2d30', '\xb51e9e6d1437a07305c3fa24863356056d981a0aac31d64db54700b5bec24ea0');
INSERT INTO eventstore.events VALUES (113, '2026-12-30 03:56:44.155913+00', NULL, NULL, 113, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe9b58d68788b1c1a3c871979995a7e4a0bd7475c1bae0a0ea272b71f1d555cbe', '\xaaacb34e26be4bc879c8bdaad207c2c8dce9072081ae02ddf65faeac62d779b8');
INSERT INTO eventstore.events VALUES (114, '2026-12-30 03:56:44.156029+00', NULL, NULL, 114, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3967c7d2d41d4df5512d96f60b293e91fb3eb1d7e1cc5e2a02017a12b76eed14', '\xc09d7f99ac2e742246b9947324c1746ebc4fddb10391eb4ef42b83d676e971d1');
INSERT INTO eventstore.events VALUES (115, '2026-12-30 03:56:44.156145+00', NULL, NULL, 115, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x2c8b10a5da6d807f30f4d15ee9b8f76722395f67d700f3308c9f91a235f132d8', '\x9cb50bb2be37d87dc4f2fa35810f2b902e8fb5b5959f307f7932883104e7f901');
INSERT INTO eventstore.events VALUES (116, '2026-12-30 03:56:44.156246+00', NULL, NULL, 116, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9c9b64908b294b71a284ca9b28285201b99e8fd1049ad677875ad65fdac69c46', '\xa60cf3026d7d3a0f108dc642cc562f08517736021a3ea94bb21c83ae647b2f8c');
INSERT INTO eventstore.events VALUES (117, '2026-12-30 03:56:44.156348+00', NULL, NULL, 117, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4c3ca41956858a0c6db46ee27eb546a78431aa6468635c820cbaa65836b96093', '\x6713fc724891231c106708826dd6521f2d69eedaafcb2e934d51ddafaa6f8958');
INSERT INTO eventstore.events VALUES (118, '2026-12-30 03:56:44.156451+00', NULL, NULL, 118, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x559805d78919b2f78307074fc5defbc46ca922b8f508a2cdcf3619808ed33e11', '\x4545b8b9aad67e0e6e11f35147557fdb60baba3f9a30bb474417d7448501e237');
INSERT INTO eventstore.events VALUES (119, '2026-12-30 03:56:44.156552+00', NULL, NULL, 119, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4f66af5bb1662936749ea1a7f7bcf18d51fe94c11296a724a8f421aa04f9d009', '\xaa9dd3d50fa9abae7ce3d02bcb46c9baeb8264c4ad2c154704196d1d607cba4d');
INSERT INTO eventstore.events VALUES (120, '2026-12-30 03:56:44.156651+00', NULL, NULL, 120, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf09f9a7a05a212b25e86bc09b4dc032729fedb8eecdb66785b0b2da0053809fb', '\x0a794bce9dc3e57030a5ba3ac8df01d20bbfba292556d29a2c1b6ff2924d3c9f');
INSERT INTO eventstore.events VALUES (121, '2026-12-30 03:56:44.156776+00', NULL, NULL, 121, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x6b2c1a73d170dcceebe9366c790fcb076b8a2ee8405509d70917c12f34192ddd', '\x175edaf3acb89c4606eaa872ef3e3c01f16f87440574f9e34fd4808699b16a20');
INSERT INTO eventstore.events VALUES (122, '2026-12-30 03:56:44.156882+00', NULL, NULL, 122, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x3b1cd527f0248b106526975b5def46c14747849320b8f62a33ee8c85003a3a72', '\x50390748b12f9701e0c8c168be7c08eb2ab66de738e320bd480a11f8d6c0062e');
INSERT INTO eventstore.events VALUES (123, '2026-12-30 03:56:44.156985+00', NULL, NULL, 123, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x772990e39dd774181a96ea882bc3449934c70aaab38e72e44fa857b17bcaf590', '\xa54689314d0d016f4ee1bd59b75e9c334ab45f36ce1d4d08259c375d5daf679b');
INSERT INTO eventstore.events VALUES (124, '2026-12-30 03:56:44.157086+00', NULL, NULL, 124, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd40758b302200613d303dd57f867d9d9032c2112097055b9650a7cdac21b3d1e', '\x75dc327011e525516ce6a5d7d20a3706b6f8b491f66e8bbcc1ed9d5e6f940abd');
INSERT INTO eventstore.events VALUES (125, '2026-12-30 03:56:44.157189+00', NULL, NULL, 125, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1bf3bb8794afe7b7d597b7a57e91e216bd6cc695a64b5722ec001be50fc0fd99', '\xe946d2cae608a2206067b6cfdf7db73bb1981165d7261e87c56b4f3a69853609');
INSERT INTO eventstore.events VALUES (126, '2026-12-30 03:56:44.157289+00', NULL, NULL, 126, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd93a714fa9f4745ad7bd6857132bc05a111d4dc4815f59a7b21a35c4dc4c9893', '\xe9714b59887d52094834795daf1e625e620f6e38d7fafcf82725485a1b83389d');
INSERT INTO eventstore.events VALUES (127, '2026-12-30 03:56:44.157391+00', NULL, NULL, 127, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x329558be93cd37232bfd17d4d397e8f5ef3c814e85c8172d117cadc4a0627a7a', '\x500070bdcecc3860e3089f1f73eec2fc510e72556f7964307026f0441190c8ce');
INSERT INTO eventstore.events VALUES (128, '2026-12-30 03:56:44.157509+00', NULL, NULL, 128, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x29b2b83fd70c1e0adf007fba56aad5010d18802be31a05fa2a3e9d2819eac0d8', '\x4e7fdc1813b02e57ddb942e0cdfaf9ead5086e79520be7f03eacf89459421fc7');
INSERT INTO eventstore.events VALUES (129, '2026-12-30 03:56:44.15761+00', NULL, NULL, 129, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x0f1f4a8b97fc1044904de781c74144d18506caca0af7862e1e62f71cb3259069', '\xe8152b38a569282d444f811f219ac7835a3629a946806a392cfc6cf6d57c14ea');
INSERT INTO eventstore.events VALUES (130, '2026-12-30 03:56:44.157724+00', NULL, NULL, 130, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xcc02f46580dfb455ad13e4ad78207c8370c5702caebc89103f7c4d8d85012d50', '\x530fee8749439bdcef34b2e4c8ef1cd8a137cc7f7e6c0f6a4592d65cb45a9a67');
INSERT INTO eventstore.events VALUES (131, '2026-12-30 03:56:44.157834+00', NULL, NULL, 131, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa99b33c8b4845474359f6cb765403d42cfe5fed3b154a550daff4029b5982f07', '\xd4f19f886dd179fcabd05d8fb34476006ba2e1c3d18264632b8376be2a3fe310');
INSERT INTO eventstore.events VALUES (132, '2026-12-30 03:56:44.158088+00', NULL, NULL, 132, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xa10531ef19bbd4eda143ec8eb26945c0d9fc471ebd6ceade06858091fb68af20', '\x197001b4f6638e2343e805b57ef111d13406e7ef1b91632ab0983c29c9b6d445');
INSERT INTO eventstore.events VALUES (133, '2026-12-30 03:56:44.160445+00', NULL, NULL, 133, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd6e945ae5bc6237a888035b4052a13c40104cad4e06a5adc1e7520ca46b2a91f', '\x3706da402875c073c7228759fb0dc0f4d8318480ff65348cb07190b09b2b8c32');
INSERT INTO eventstore.events VALUES (134, '2026-12-30 03:56:44.160622+00', NULL, NULL, 134, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xddb4fb99adcde8a64aec4946ee406b06e4aed3c13cd8a04f49a0e5101a2890cd', '\xe2e164ab4ed5f5ce61f215f065ee6b4fe07ce227e9691e2866239820df80b4e4');
INSERT INTO eventstore.events VALUES (135, '2026-12-30 03:56:44.160836+00', NULL, NULL, 135, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd3d19e376f0a934056143054493c9b1436c43ce528748a342462c57daf57abe1', '\x2cb01c23ae7aede0e5eb477b597d615375ec9affe9e61cc2c22056886e67c950');
INSERT INTO eventstore.events VALUES (136, '2026-12-30 03:56:44.160961+00', NULL, NULL, 136, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd350de5ae7de7efbee934ed2b2fa85423058fd46048e59211e7bb9965ec5ecac', '\xf246aeab108dde46adbc15740ca0b42545befd525419996077bdff19ed6cb04f');
INSERT INTO eventstore.events VALUES (137, '2026-12-30 03:56:44.16108+00', NULL, NULL, 137, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xcbe914d55bd65d08e01bb90d206ce2c519257108272b945bc94176808242173a', '\x2bab3219b65827032cb87397d314002efb5197c76ea8533ad0bda4b090d3bb73');
INSERT INTO eventstore.events VALUES (138, '2026-12-30 03:56:44.161192+00', NULL, NULL, 138, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x14a12f3c798676af0bef19605f205674bcc25ef57c0293dadb730c9582e22f51', '\x81efee42299946ef4917d41e0dd5e7a250a31817b076392ac09fdf33163ab664');
INSERT INTO eventstore.events VALUES (139, '2026-12-30 03:56:44.161304+00', NULL, NULL, 139, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xbfa8282ce5df7d11a3adac4042e8e9fe646f6e7b5ef9582651b2c991a5e90308', '\x7ee47f99333a0f399abc5961fe7fd0eda598c447af29725a815de5370f66a418');
INSERT INTO eventstore.events VALUES (140, '2026-12-30 03:56:44.161412+00', NULL, NULL, 140, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb4e03f7e308d751e06eab357fa4b682a62873b569fe4b701e0d69cedf8186528', '\x2cb70b1efb68eb3ffda28c2b241a90336fa08cd42aeb5270905f9a0c52b36487');
INSERT INTO eventstore.events VALUES (141, '2026-12-30 03:56:44.161519+00', NULL, NULL, 141, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4b1b45c7d88c5b8b6ec6d0766c258f45e90c2108aacf27d48a242fd9090e20ed', '\x609df7f34d6c12a1acdca4d202203f5938f1d3cb2ec3be69ef5b36cb95d3e3bf');
INSERT INTO eventstore.events VALUES (142, '2026-12-30 03:56:44.161628+00', NULL, NULL, 142, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xdf11c57a704921d1593636a726dab7ac804d592c42b2e05ffdb340dc98618156', '\xccba5bda46dde538efdba7d278d581697ebd3c958888698ac04fc62d65bf5b9d');
INSERT INTO eventstore.events VALUES (143, '2026-12-30 03:56:44.161775+00', NULL, NULL, 143, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x0e58f30cd0ed41577bf9a6cfc30b08b854f6241a755bc56367b513f4ace9bd4a', '\x3b290c1aa186c7a75459603a207a009652f1028f6a8af998395f9631c483922b');
INSERT INTO eventstore.events VALUES (144, '2026-12-30 03:56:44.161892+00', NULL, NULL, 144, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x117281fcc5bc898c930cd63929fc55719ca11335637699a98743ccb0b562c5d2', '\x283bc7ba91b48950f12df81f9cd30b836f74a2a5a4e535224d11de18e05436da');
INSERT INTO eventstore.events VALUES (145, '2026-12-30 03:56:44.162003+00', NULL, NULL, 145, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf9f5c11eb26310a073d41c32be752a058078bc898458127ffab9b65005f76f8a', '\x1b168dc396ec58e3d65880a27f21b1eba3b10021fdf8a5dfc34d901bf7b4b033');
INSERT INTO eventstore.events VALUES (146, '2026-12-30 03:56:44.162116+00', NULL, NULL, 146, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x147e3b5d69594206947d5ab814adae011a55d9f9e484bad9bc9d9cf35a20f04c', '\xf8d4d9afeee1f01f98e65bce19c7f1e93f97defe895613bb8df2c5622861fc6b');
INSERT INTO eventstore.events VALUES (147, '2026-12-30 03:56:44.162224+00', NULL, NULL, 147, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xadaff626d9ba0801704d0e9221756d8e5b3a8971dc7a7bb6054c3f881c99ed1f', '\x1abfcd038501af78271d36f7c129cc8812ea9d06a6f7eb89051e592bb362055a');
INSERT INTO eventstore.events VALUES (148, '2026-12-30 03:56:44.162335+00', NULL, NULL, 148, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1dc5029930e26bbb62997432033a85198b8d45252d47e3cafdeab28260c772bf', '\x94f3ae6766f025e2e85d75a88eb88489e7872bc204c0f90c4a3a386fbf162801');
INSERT INTO eventstore.events VALUES (149, '2026-12-30 03:56:44.16256+00', NULL, NULL, 149, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x69f3a57eb12f9ab50231281fa7cb4e06806937be9552efdcd68c56b851a4943c', '\xc3f38da5865f675bd8b99b73efc11c08acdfd2247b88cfe52c71ea582ce9aad9');
INSERT INTO eventstore.events VALUES (150, '2026-12-30 03:56:44.162694+00', NULL, NULL, 150, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9161aa638bc8cfaa238c6e73ed148103c2afc94f935be0c0c2423431950efe2d', '\xdd7277b233cc720665f4b17bd90d50bb443a6249befbfa4a1b318294aa9601d5');
INSERT INTO eventstore.events VALUES (151, '2026-12-30 03:56:44.162814+00', NULL, NULL, 151, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xe78426d54f87330088c5998bf3d939306b566e6271d38ebbbef9dec3336a7121', '\xe2f4d654f36aae2e1c3cb25a74179b3943ad8aacec4ac5143d339df571c0993b');
INSERT INTO eventstore.events VALUES (152, '2026-12-30 03:56:44.162924+00', NULL, NULL, 152, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc3a23a293ec6f7ca5130c909439e89c9157afa03c26e38be56932f81a430e118', '\x39d1c42d562bac6992e2ae16aa257aa0e220bc00f4740dc7720f3739dfacf4fc');
INSERT INTO eventstore.events VALUES (153, '2026-12-30 03:56:44.163035+00', NULL, NULL, 153, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xdc2320a1949ec328ee3284aaf77d856617998f4236c85a3bbda97246e6b93a6d', '\x91c2f208e82a4413b5292ba309573b42430d2130f92b4168829acc41c664f587');
INSERT INTO eventstore.events VALUES (154, '2026-12-30 03:56:44.163144+00', NULL, NULL, 154, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x2bb62319a93b4938081e4280d6400346823ee68738db4b8ca183966939e48536', '\x704fbf79162558f2ddb75e722df5026c458896d313f396d762469fc207f1e9b6');
INSERT INTO eventstore.events VALUES (155, '2026-12-30 03:56:44.163253+00', NULL, NULL, 155, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xfe1d5e59097494d6c710e3c157f757e2a3bf620617d302eddaae9824c0a4780b', '\x65e84f488fbc98d4b865d06551dfa802a698fa80565f5c67154730104b28d80f');
INSERT INTO eventstore.events VALUES (156, '2026-12-30 03:56:44.163361+00', NULL, NULL, 156, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf86e4d5f192866b7b06647044d404cd8b8e08c6ffe42e06551a39c26cd67c37c', '\xe17a125ac65de764743b09b3b1a0635c90972cc7d312e67eca3ee47e429def7a');
INSERT INTO eventstore.events VALUES (157, '2026-12-30 03:56:44.163469+00', NULL, NULL, 157, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x49b098890a3cf9046c7c948d4c2154be926e1860177afa6c8da0585f78645ab3', '\xcda1a2d9e33831c3e884adff3f9b451fc6faa4e655d8462fa13b69678959a458');
INSERT INTO eventstore.events VALUES (158, '2026-12-30 03:56:44.163578+00', NULL, NULL, 158, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x9eb39525a51f62de1808de79f155500790f84e99848b5a29523a58e4b7e886d1', '\xc011cc5a2258752af5d6f7e819ce0cac3293ef5f204fcdf4d98c87c09ef91625');
INSERT INTO eventstore.events VALUES (159, '2026-12-30 03:56:44.163696+00', NULL, NULL, 159, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1b69061432a645cc46bef987ae8f8b8b87bc27d3e316ba987a7ab6cef5b6df35', '\xf1a1f313297be48a3f3ee8d7a78026a9c79793c7380867835bbc19b5a03d4c15');
INSERT INTO eventstore.events VALUES (160, '2026-12-30 03:56:44.16381+00', NULL, NULL, 160, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x5bb7d4c0cf90d01a29c4d1402fc01beb23448dc740a1343f9186f743bbc9efbb', '\xae1877c31a98f08ad5c4f51bf05c369f8af81d472634bc1dbfbebdc4ff1dae1e');
INSERT INTO eventstore.events VALUES (161, '2026-12-30 03:56:44.163999+00', NULL, NULL, 161, 133, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x063fde59ae860d9a4ad97d336d16a7d96a797e99c8e2a2f8ad67d8d62c51ce94', '\x2fd5d9b771c2b3ed7a0265ff4323f21ff63f7a6b9d857169f504c6de61607961');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.174056+00', NULL, NULL, 1, 80, 1, '\xda716980c53d3ca12757c5f305f3d9f9', '', 'no-context', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x23aeb2c7523ccf7e457ce72812e5f763c28a2f5011831e53e3ad2823afc08dd4', '\xbb19e0669eb1681fbea66b6cb27e74d38db129b62af0c2204208260ccb96ae0a');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.179525+00', NULL, NULL, 1, 177, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased', 'gone', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\x6fa32765e05d527e50fdbf18f3e2dcf1', NULL, NULL, NULL, '\x96aeca6a94e822329efd5a41cb50f26b36a520d05c71d95be484bb52b55c972d', '\x22d883b9f3ba572d5618789b5573f5d297acaeb68e185920f9c2d04993d5818c');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.196071+00', NULL, NULL, 2, 354, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased', 'gone', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\x6fa32765e05d527e50fdbf18f3e2dcf1', '["91873326ca1e58d0e1d5997ad7b4f7b8"]', NULL, NULL, '\x84eb7316f22f43de548a8aeab997e98758553a046dbc426aaece289739fc77f5', '\x7af98a21306af321d39cf50ce6b003e60cd5532ae0f5acfc4b83b9bbc8c9e387');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.199587+00', NULL, NULL, 3, 104, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased', 'gone', '', 'task.status', 'TASK_STATE_FAILED', 'agent', NULL, 'eventstore', '\x6fa32765e05d527e50fdbf18f3e2dcf1', NULL, NULL, NULL, '\x7d6b5602e83c26693be2ee1649393c142ad546aa21d13cb27a857eb3205490f5', '\x5aac267218ec6afdac357b07c05757cdedd6320aac5150dee736de30e92385e1');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.259632+00', NULL, NULL, NULL, 28, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased', 'gone', '', 'redaction', NULL, 'operator', NULL, 'eventstore', NULL, NULL, '{"redacts":{"scope":"subject","through":3}}', NULL, '\x9f4fbb00c2ee6dbe23e86e283212b0b462855c9f076ed98ff1e6c57a7fb081e8', '\x73fe4f929138f8278f1041b8b005cacece99dcf8cd6d51f2759faa6e7d7a6d10');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.275082+00', NULL, NULL, NULL, 28, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased', NULL, '', 'redaction', NULL, 'operator', NULL, 'eventstore', NULL, NULL, '{"redacts":{"scope":"subject","through":0,"subject":"6fa32765e05d527e50fdbf18f3e2dcf1","erases":"6fa32765e05d527e50fdbf18f3e2dcf1"}}', NULL, '\x19510976d79ffc4bc6ec1fe8da5cb75efae708d4665deada109fd081dc7ea186', '\x3ecd80a100679a1b0dfa367d2ea06c162f5e84c4403dd7d2d437451ec46efc04');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.37011+00', NULL, NULL, NULL, 222, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"scripted","version":"1"},"request":"fd2dfd2c0dbb4e18b7256ac460715755"}', '\xf60dbaf1acf678f7042cc644002539dc0d68c02304ef300caa1e2f1e0c3a2f61', '\x588998069c9b6e185ba1ab1d2e36904f18771e1185bc983e2b888f29d334bbad');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.37571+00', NULL, NULL, 1, 306, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x2c44165e08a069e1285365fcf88d794f5464150a0f40a3d2d1fb84db75da1de1', '\x44636c7fc45028879da051239ecbd447ea0e0933e8739cbb65c0db8cfeec03ae');
INSERT INTO eventstore.events VALUES (8, '2026-12-30 03:56:44.41539+00', '2026-12-30 03:56:44.378699+00', NULL, 3, 175, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'task.message', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xebe32ce1fa210bdcc272e635dab34dc4abc3e978e58f522678ed51b4a5b77438', '\x90a8b2c9107c35cbbbbd79fec1cc548f25e75f3a88edae4a2636fa522c98598e');
INSERT INTO eventstore.events VALUES (9, '2026-12-30 03:56:44.418886+00', '2026-12-30 03:56:44.413781+00', NULL, 4, 147, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'task.status', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x8773971f24c10701a511d5340ffabf41aff1f6a87952a56e3aa91ead2cb665a5', '\x96ec0e5ea610d138ced9a825756526044e3b6aadd268068a01709ad89b180b19');
INSERT INTO eventstore.events VALUES (10, '2026-12-30 03:56:44.429296+00', '2026-12-30 03:56:44.427584+00', NULL, 5, 148, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'task.status', 'TASK_STATE_CANCELED', 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xc0c9577a653254c489507f887ad6b4ec0e6a9e116e4d939dac6d6f11bd7ecce4', '\xa404e4bd1d9bd14b2d0293bc619dd006267c7fb754c8d0069358648600d1679a');
INSERT INTO eventstore.events VALUES (11, '2026-12-30 03:56:44.448891+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'execution.stopped', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xcb7660fa0968319eb824bb99482d9fe18f043c1a3cdf696fe1103c57462a7ced', '\xef9307a5246a4e4390137bf8d3b40098e422dcb06c743215f0a314df0643d119');
INSERT INTO eventstore.events VALUES (12, '2026-12-30 03:56:44.463725+00', NULL, NULL, NULL, 188, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"scripted","version":"1"},"request":"ab191f853731419f9d6a36dd4209b000"}', '\xc9ffe18acf4fe53516085235542d7dd3d1bc6fa51173a9f253500fcf121af79f', '\x2abaed057cb98bfe07a55fecd2a4cc1e598f681ea7deb80a4f95a86375715913');
INSERT INTO eventstore.events VALUES (13, '2026-12-30 03:56:44.470197+00', NULL, NULL, 1, 304, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","sentAsError":true}', '\x242f71527a65cc0f435855317559f9739ee6fe60f19277effd0b18bc9185d193', '\x88c4729fda625e37111f7f271d84e1e5aa871bdc8b637877a1f74fe6449dddf1');
INSERT INTO eventstore.events VALUES (7, '2026-12-30 03:56:45.088158+00', NULL, NULL, 2, 197, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'task.message', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x7687b0825eb3ac053abaa02d6b526576567c33e798ae1d51304a4000a0b827a6', '\x6843f1fbb94a7e1ca4562b006a87c14af9cda6cebfa552a19aea91d0708ca2b4');
INSERT INTO eventstore.events VALUES (11, '2026-12-30 03:56:45.124395+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'request.dropped', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"7aebfc0fbd0742ad87ea305c16a361af"}', '\x08321cf862cbd6faeb3e0a79499f28e93f9ee5711b9ed1e61457b8ea8300393e', '\x01a1f7430ac9a01f3e65e0e700f63672871eb52d1288a9c2b81e3a583344bfd7');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.150416+00', NULL, NULL, NULL, 305, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"billing","version":"1"},"request":"b55a4c2e9a6644aa891d54a347406710"}', '\xb86135d3ab78dfbeb3c44a877ef6291e61b62039d8535b477ca7fc57c4ab1d9e', '\xe418cf96a6752955fb5df0b95bdb4dc4e741e800891b0b747d2cd7da49a05031');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:45.159745+00', NULL, NULL, 1, 317, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xc4b37641d0800d83394b9fc8637319bc4ea2aa9f48db5723bb49fe3f03e9355b', '\x45dd859829b294a45661cf8c599aa78321dbcb7a394c8cd2999968a7bbc18b3f');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:45.160468+00', NULL, NULL, 2, 124, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xe3d285b2f10fd39ee5c382cecad815abba691756a80fdc857eefbb655b753fdf', '\xbaf16cb1c8d20300227bfb3baa3cd1b6138e66f1b4b0a3a5ae8c8d7c6782b62c');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:45.164355+00', NULL, NULL, 3, 177, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","mergedOverMs":3}', '\xabc80dffb882ef1b087c57746d91ddd7fde42f466fce7d8708e46e714b34c8c4', '\xc32f2a93c3f0678f87cdb90fa83b1f54c7b62a448b0b43b86d059ae99a79da54');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:45.165233+00', '2026-12-30 03:56:45.161887+00', NULL, 4, 158, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '', 'task.status', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"b55a4c2e9a6644aa891d54a347406710"}', '\xc8faffcfd87a617358788684a7fd853ce49f55067c98e7b0972b52c1285851b3', '\x5ed2ac6c52a33a7287afce4763bcb9a914a0c1022afc91bf52241b4543d1f07b');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:51.079046+00', NULL, NULL, NULL, 303, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"c45c4e5fa5414059bb7475e32a5dd6fc"}', '\xbfc05938236d409fe99c66c43ca25ae3aed9b02dfbece91847c43bd0a369f72c', '\xa249f53942a5626219f8abda8f4f2b6e8598c3c5cd3f08a9d90adda60161148c');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:51.0914+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '', 'client.disconnected', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x3c52fcffca18f43cb94115919fb869425c5b75e86c13f88b01891f1cb9f45481', '\xdd995a2c06a0bd35032c72036d0c8f8ec7e31447cea9b3d6763d25df48fc1a36');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:51.110109+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '', 'delegation.started', NULL, 'agent', NULL, 'eventstore', NULL, NULL, '{"delegatedTo":{"agent":"scripted","taskId":"a230f56b-d2b7-4038-8ea1-10c4015864dc","contextId":"5c371508-76b5-44e3-85c2-6ed2c43e2b60","cascade":true}}', '{"replica":"replica-1"}', '\x0b4a59bc51d3b8eb338bf738595706828921850165da1c0daa192d4b15b2a8f0', '\xb865f32c40e9ea7ab488c2dd56cd02a7986d396d5338107e7581231b254bdfaa');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:51.656504+00', NULL, NULL, 2, 148, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8b66b684ab62a891bd8cf55e0d2b36b43b658e92a254920a1c6751a3504ceb0d', '\x121cb9557d6092faccde0ae205b276dcad0afe6375bdd0b57ad750d0b353aa32');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.345182+00', NULL, NULL, NULL, 203, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '92d704d9-1ac2-410a-928f-7e05740f1cc8', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"scripted","version":"1"},"request":"7be9f9b2df2a4e90b56667f747a2ab7a"}', '\x4356ef0716ce97b619bc45feda412a114f638a698b40b8971e2cda8abf0889bc', '\xac8d183e1dfae8449c1045d18626a8aeba9097fcd73f754476272831939c06e0');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.359135+00', NULL, NULL, NULL, 86, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '92d704d9-1ac2-410a-928f-7e05740f1cc8', '', 'request.answered', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"7be9f9b2df2a4e90b56667f747a2ab7a"}', '\x41895d805648e5321cb8e1428ea7aba4268b5b4cb665300d25d43c7e00e663ee', '\x93154145d21a2b1fbe8190b1065d0aa48e0cdbf4f52b60f53251dd83485dd912');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.381411+00', '2026-12-30 03:56:44.378699+00', NULL, 2, 154, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'task.status', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"fd2dfd2c0dbb4e18b7256ac460715755"}', '\xdb1bd9136992427e6bb214aa3173d4455abc0ae6e8406f8830f1b4afbf29aec6', '\x52f4bb714a27f80fb9762088bf7b2b66fe648df2e96f4179f492a72e1de30505');
INSERT INTO eventstore.events VALUES (6, '2026-12-30 03:56:44.39199+00', NULL, NULL, NULL, 177, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"scripted","version":"1"},"request":"5c16fe921cc248249dcf45adf8d69808"}', '\x4ea662b43324dc63d965376f2101583716a6c046f809774c6345a220cd68feef', '\xb53958b57e9ff0dab4785d7bd32ea6e9c875fef1a9d2889fd4c561dc698d0c08');
INSERT INTO eventstore.events VALUES (7, '2026-12-30 03:56:44.407867+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '', 'request.dequeued', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"5c16fe921cc248249dcf45adf8d69808"}', '\x019050678afecceeb5f88a15a0218c6a447af9b1a6d7f0c399259f69904be6b9', '\x80124f9ceefbdf8e1e6b44848a7100b1db684a2f1827900ce47517730c381de0');
INSERT INTO eventstore.events VALUES (14, '2026-12-30 03:56:44.476779+00', '2026-12-30 03:56:44.475112+00', NULL, 2, 422, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '', 'task.status', 'TASK_STATE_FAILED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","sentAsError":true,"request":"ab191f853731419f9d6a36dd4209b000"}', '\xe55b6518ee806950a426e187c8012f5ef13a9ae17280020051016fe19fe6d17d', '\x34ed47c2a51bd051f125f5528bb76b9e899955a3f5c3a645512edbfca318fcd7');
INSERT INTO eventstore.events VALUES (15, '2026-12-30 03:56:44.481581+00', NULL, NULL, NULL, 171, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '', 'execution.failed', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"ab191f853731419f9d6a36dd4209b000"}', '\x4765c8746451617ed75661695ce73f740b122fbb5a1d3286163c41cb529882ea', '\xa7fb35c872ac81c36758578468149b2f8933ba09e914a71096bc0f1f4dccfbcb');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.500422+00', NULL, NULL, NULL, 233, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"1a14cc93a05649328448cb1d30762c07"}', '\xef2b191e99141d171e0f86f646c684beb45b0a7b5d1cad9d7e926af2438e59e2', '\x49a542b93adb7843213ff5e6c9b9fe011959bd936557f9537970ee2ef18ffd07');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.505094+00', NULL, NULL, 1, 323, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x8c48be732797590a9e8b2d1d79842b0b585b811392c7531fd51af53f38cf0b96', '\xf70d254cfc2285315aecd0245dfa8eb195e35b46e62f192c45a9f7dc4b18464e');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.509951+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'client.disconnected', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x4c1ff3490b1bf6a9ecc4d80e4446697a918f0058c953b86a53c0e649a83c9ce2', '\x6bb32b2bccae21d554560a45791d5b417a7926b15d2206d069d1d79eea6ab73f');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.531831+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'execution.lost', NULL, 'reaper', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"1a14cc93a05649328448cb1d30762c07","attempt":1,"cause":"shutdown","noticedBy":"replica-1"}', '\x96faca0cfda396d889df67b0761956041c3c4f05ed4811d0015beedd0624f910', '\xddb8d240e0e225aae7e6cb17414e74fd46a3b6f52c0e7cbd5eac1be3119cbafa');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.559297+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'request.retried', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"1a14cc93a05649328448cb1d30762c07"}', '\x1e01f982ee672b403805efe99166964f846874577d0dee17a3cf4ee5b408a3f4', '\x13049f86a57bd3cc0fb16ba9c2bc540aca4db447b8f9d52655b3094348b4c463');
INSERT INTO eventstore.events VALUES (6, '2026-12-30 03:56:44.732552+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'execution.resumed', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"1a14cc93a05649328448cb1d30762c07","attempt":2}', '\xa7af9fb54fd1711a8080589682387ead5e29ff739c3adc085bd2b1fb815ebeca', '\xdb605837a0156cbdd7fc159dc95bac9e52ba3eeaec82d474f2670fc63ecfd418');
INSERT INTO eventstore.events VALUES (7, '2026-12-30 03:56:44.74202+00', '2026-12-30 03:56:44.739132+00', NULL, 2, 160, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '', 'task.status', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","afterResentTask":true,"request":"1a14cc93a05649328448cb1d30762c07","attempt":2}', '\x2223dfc4565a5bbf35995c0edc3f9e27cf5b81df0b9cdabf45c50ebf44963fa1', '\xdc4dc9df4223bf3568d046e6dff7346f3d18bd6d4b52187d368c18e68af44800');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:44.876692+00', NULL, NULL, NULL, 305, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"477a139d3c484a1baff4a6432a19facd"}', '\x8d4e12365f8de64e4506fd272a97f38959abe5d8fcfb9252f2c36eddfa34c7c4', '\x41c0a03e07442683f2261a172b7b9b8c70586210832c700cd613196542cc2bb2');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:44.880871+00', NULL, NULL, 1, 393, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xcce307186e08aaa9b80fe4fd6635800a235ed6043cfe9c11ec5cfbe8e2319546', '\xb127d49491194d9849e6e4962fb6f5a071e4c9f7291357c789cebb0c9d0deffc');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:44.940164+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'delegation.started', NULL, 'agent', NULL, 'eventstore', NULL, NULL, '{"delegatedTo":{"agent":"scripted","taskId":"06912a16-948f-4805-941d-b95cc52e6fa8","contextId":"36c5e8e4-7def-4d71-af31-e51883fec6b4","cascade":true}}', '{"replica":"replica-1"}', '\x19a8345b9bbe456da8b83339a7b243b18698e35754939bff1388f8862c6001f6', '\xc69c206407dc50f13b0c7dcbcb3760f853437778d0409342d8211d13496cc6d8');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:44.950196+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'delegation.ended', NULL, 'agent', NULL, 'eventstore', NULL, NULL, '{"delegatedTo":{"agent":"scripted","taskId":"06912a16-948f-4805-941d-b95cc52e6fa8","contextId":"36c5e8e4-7def-4d71-af31-e51883fec6b4","cascade":true}}', '{"replica":"replica-1","outcome":"finished","state":"TASK_STATE_COMPLETED"}', '\x4ebe014907cb0ee6214dd9e8476e7db74d0c55f0744a763c9c39a3658bdf9a6d', '\xaff5f720339b5a86294d19c2faf6414149b20674bad979b023f51537ab77beee');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:44.95275+00', NULL, NULL, NULL, 2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'execution.stopped', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"477a139d3c484a1baff4a6432a19facd"}', '\x23c2a1d48fcfdc76ba56e8ee7e7162287b24cdd0354d0d0733cbfa01816cde01', '\x7f4edded12cdf1fc559c36227f74ec9bd83db33c737ff30d7ff30c1f8a9ecb27');
INSERT INTO eventstore.events VALUES (6, '2026-12-30 03:56:45.081401+00', NULL, NULL, NULL, 199, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"0590f43943054bdf908fa088aacddeeb"}', '\xa61f6106a341de62aac5ec401f65a136a3b8f5d051314a5ae46335e0f26f25cb', '\x47a74e3e9707766c9d5b5c02c08d4a12ee85e6e1cad98e791cd188d6d0b34f9a');
INSERT INTO eventstore.events VALUES (8, '2026-12-30 03:56:45.09148+00', '2026-12-30 03:56:45.086372+00', NULL, 3, 151, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'task.status', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x3d3a0cb8005e043902bdc06094914645aec512177cfe9448a2c8edf71a3b0b22', '\x7bb2e181ac08c1272198db53bd8249e37db9cfaa0d2f1718801e86f0ea8a6fd0');
INSERT INTO eventstore.events VALUES (9, '2026-12-30 03:56:45.096328+00', NULL, NULL, NULL, 173, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"planner","version":"1"},"request":"7aebfc0fbd0742ad87ea305c16a361af"}', '\xaa0728a67a5b2db54e58bc2962ff5000041e8c73e0f539fc25bd431b43c35c73', '\x0157bd4654943c4a0455cecdcedb483542dcad882c3d350c1cf88a1bc39e7caa');
INSERT INTO eventstore.events VALUES (10, '2026-12-30 03:56:45.119183+00', '2026-12-30 03:56:45.11705+00', NULL, 4, 153, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '', 'task.status', 'TASK_STATE_COMPLETED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"0590f43943054bdf908fa088aacddeeb"}', '\xf49142280513dff10451394152485bb40d68354629d3d3e218569bfbccd91b8d', '\xc9be728b908264a697e997692a8f6253ff803ef19be803136def3977e9e84867');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.235991+00', NULL, NULL, NULL, 224, 1, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '', 'request.received', NULL, 'client', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'eventstore', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', NULL, NULL, '{"replica":"replica-1","agentCard":{"name":"billing","version":"1"},"request":"66f7eda4169c4059bb7b418e73b2b6e2"}', '\xe64a4e7a6a4ddcbb312b19b5a750676d0a5aac54de2f71c021e47c55bf28318e', '\xb32954e015fcd3c547bc995f95421fb2ce59e2d344748b738b4e9dea26cdbb23');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:45.240312+00', NULL, NULL, 1, 318, 1, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', NULL, NULL, '{"replica":"replica-1"}', '\xf73b4929b113be65573b638a31aacde1388ad17da6180394a410016da82dcba7', '\x5da7052cb73ae330fca426a218f0741838346767e1f0fd1b374ecfdaa3ef0b18');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:45.24084+00', '2026-12-30 03:56:45.23838+00', NULL, 2, 164, 1, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '', 'task.status', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', NULL, NULL, '{"replica":"replica-1","request":"66f7eda4169c4059bb7b418e73b2b6e2"}', '\xd10e34d4cf28aa2bc59937719cc1d8a032869f7c4f243a9c95c2f2a8d03033e1', '\x7b5e0b036d956cab6df92d7edc0103de002b3fb50aa3a94213c7655096838b6b');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:48.337556+00', NULL, NULL, 1, 185, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch-redacted', '', 'task.created', 'TASK_STATE_COMPLETED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xc7df8a790af6e24ecc87e4cb7a5b9516258a597eb4e63147114622caa3c22389', '\xe8967b37713cc81f92806ed91af82195a3b6468e4cfa8ae698cb3cfbd09cdd93');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.336056+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260', NULL, '', 'hold.placed', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"hold": "0019eb855acb", "owner": "b348ae3579e76a6f33580da7088ad260", "reason": "Case 1", "contextId": "c"}', '\xf69c3830a9d7e15ec139d619f86db0bf6257ff634e386c82de92bca74618f9ec', '\x80daea5ef93437fe244e2ae6989d3daac37b33ec2cec75d572711622dfeb5a02');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:45.352232+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260', NULL, '', 'hold.released', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"hold": "0019eb855acb", "owner": "b348ae3579e76a6f33580da7088ad260", "reason": "Settled", "contextId": "c"}', '\xde0104f1b2ea7b698439763e127d6b1fd7dad9e50be1ad93a6b4d58d64707abd', '\x3d49ab9c0fc298c6a8bee02a08836f2a90ad1769e3d92728eb6cb3cf224e6471');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.360346+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/da716980c53d3ca12757c5f305f3d9f9', NULL, '', 'hold.placed', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"hold": "41dec13a4024", "owner": "da716980c53d3ca12757c5f305f3d9f9", "reason": "Case 2", "contextId": "mine"}', '\x3265434ac543a03199551b28eaa341ffa3ff203cd9463464eaf4caff64c15707', '\x0b386dde48e7383cf95ce30f858c1efad8d6f3b7943c519b2358bb2d1e901019');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.367855+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', NULL, '', 'retention.set', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"dates": "recorded", "owner": "b348ae3579e76a6f33580da7088ad260"}', '\x13287401496977c82f6f1046c5311d8da0f741efaf4111eab145eb965b41149d', '\xde8ff58a5bbf2bfb48ad4616aafa496604bdfd51d23e55f365c2f4f306a64b53');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:45.376154+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', NULL, '', 'retention.removed', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"owner": "b348ae3579e76a6f33580da7088ad260"}', '\xcb6542e7454cf47e93074f7cb2bee744605f1ae977ed4087d938d005ba74b352', '\x0ee31f52830bc03dfbfb1c1b7e027e1b3eb39a8d1393cffa5700c4b73a04a313');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:45.382271+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', NULL, '', 'retention.set', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"agent": "triage", "dates": "recorded", "redactAfterSeconds": 2592000.0}', '\xe0645a091875dec5c38ba9d3c7b3fd17134122cd9595e04d67203a414534835f', '\x1163d5ba4f81f0876a4426cd88e1ce6fccf0c6b002118e0d8e72ba05175b17bc');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.511012+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', NULL, '', 'export.history', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"owner": "b348ae3579e76a6f33580da7088ad260", "checkpointSize": 240}', '\x06616b430f88533068d7c2a2f3c5464bf98e88a7b9c7e01a1baa810c592636c3', '\x328cd2b037ebb78c8e9232fce44cc97503ad314869ff24f23dc20c46b51fd874');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:45.547281+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', NULL, '', 'key.added', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"publicKey": "example.com/other+031c8a73+ARkiyRiXOcD+Qfpm+pOoJeaqEK8ZqmVOroTKZuhv0kk6", "checkpointSize": 241}', '\xcf196d6c642a7cabb5a98fa6bb3ac2d045db47a1e15eaf2e746d9136f87ed5d4', '\x5b49ca6a52a8dd182ae5e8b9c1fbd18d7ff702fda835a7065b19fbaef13cb452');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:45.585465+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', NULL, '', 'key.restarted', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"publicKey": "example.com/other+031c8a73+ARkiyRiXOcD+Qfpm+pOoJeaqEK8ZqmVOroTKZuhv0kk6", "checkpointSize": 242}', '\x53ae5896a8964c4d3e092d834ae2c2559a147891468f33e1da76affc5e6bac33', '\x461fc743b95796e99014262488d2dfe475d300e51359673fc7172ab856f178fd');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:45.624736+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', NULL, '', 'key.rotated', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"replaces": "example.com/other+031c8a73+ARkiyRiXOcD+Qfpm+pOoJeaqEK8ZqmVOroTKZuhv0kk6", "publicKey": "example.com/other+7947302e+AXvlKWZKfkngK7UgWZ4pU+N6xh5Kd0zAmyh6Pp6sILpJ", "checkpointSize": 243}', '\x46190022abe844aa82dd1fee2c0b8e87de5d87a79543e14f2ce33e04b1cbc14a', '\x90a4e951a5a35403aab5f1377043b563a9a54b10d26f2af4c937aa1faf595fdf');
INSERT INTO eventstore.events VALUES (1, '2026-12-30 03:56:47.790015+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', NULL, '', 'token.created', NULL, 'operator', '\xa1b5f02e8444417664eee7dccff31ff2', 'eventstore', NULL, NULL, NULL, '{"role": "operator", "token": "operator"}', '\x27466ff4c7e853511d152bd560a604e7a8a207652d04e93a6a53d8f6e0fcf9fc', '\xbe8da2a2631125ec749594969a95f1a8f88f06f654f2d896be1f9a35f9bc5709');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:47.909804+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', NULL, '', 'token.created', NULL, 'operator', '\xa1b5f02e8444417664eee7dccff31ff2', 'eventstore', NULL, NULL, NULL, '{"role": "auditor", "owner": "b348ae3579e76a6f33580da7088ad260", "token": "acme"}', '\x0572c14cbe5248589d8b40537390a7073329e422e9b80af86bae9244d93cd9a8', '\x98d15ea88f60465cfacb252f8bdf76ae5fa26f26f097aca78d994a4e3560e6ce');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:48.044694+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', NULL, '', 'token.created', NULL, 'operator', '\xa1b5f02e8444417664eee7dccff31ff2', 'eventstore', NULL, NULL, NULL, '{"role": "writer", "token": "revoked"}', '\x546b6a9135acf6788262086b0e353ab9117a944dc0b8067acd6341bd80ca1d07', '\x2f0c113b8898ed45930d2cf697b11fb053be2763598e2ddd052cdc56dc19e356');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:48.161203+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', NULL, '', 'token.created', NULL, 'operator', '\xa1b5f02e8444417664eee7dccff31ff2', 'eventstore', NULL, NULL, NULL, '{"role": "writer", "token": "limited"}', '\x3f3c56958a8b5294d8251acf99c3d3b4950a950387545876d18e92468978abdf', '\xc647e4ff33877b095caf2471a58d95f553e64711c9cc8241b61991d848d65e5a');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:48.294171+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', NULL, '', 'token.revoked', NULL, 'operator', '\xa1b5f02e8444417664eee7dccff31ff2', 'eventstore', NULL, NULL, NULL, '{"role": "writer", "token": "revoked"}', '\x6d9cf5ea7f58c62570afa123c780c69e9ec3155e3b28836b4267f99a0bd700cf', '\x1fa5f163fd50d3d395e3d56f0113d15890dcac27a58bcc7355ab2d129c4d75fd');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:50.631291+00', NULL, NULL, 1, 176, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '', 'task.created', 'TASK_STATE_SUBMITTED', 'token', '\x4308965d04c3bcd62d0047f7e52c352e', 'eventstore', NULL, NULL, NULL, NULL, '\x906f4a35c8289db29cbeddce0374cbaca0b34047bbe0b5c81f9ab16a6995da3c', '\x269da2e2853b8507a2ef18985f49180f9e5c95a6df8aef2e57c8e7f1de1146d5');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:50.634887+00', NULL, NULL, 2, 143, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'token', '\x4308965d04c3bcd62d0047f7e52c352e', 'eventstore', NULL, NULL, NULL, NULL, '\x8fcd545c42e92c57a0c8490ab75d816a5b63149127ac494cb6f0dccf7d35cb77', '\x94decbec295c3752e7e025ad1d2381484095b2cf050a6e19583062a3bde06dc4');
INSERT INTO eventstore.events VALUES (4, '2026-12-30 03:56:50.635898+00', NULL, NULL, 3, 106, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '', 'task.status', 'TASK_STATE_COMPLETED', 'token', '\x4308965d04c3bcd62d0047f7e52c352e', 'eventstore', NULL, NULL, NULL, NULL, '\xba7d066234704af9e2eb804010b84b1a6a6fc315f11a1c13fedb34f61ab72212', '\x98f6fc401410354d5fa63f3f410ba463b76c04ff882983f5e0248158941cb998');
INSERT INTO eventstore.events VALUES (5, '2026-12-30 03:56:50.702716+00', NULL, NULL, NULL, 22, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch-redacted', '', 'redaction', NULL, 'token', '\x4308965d04c3bcd62d0047f7e52c352e', 'eventstore', NULL, NULL, '{"redacts":{"scope":"task","through":1}}', NULL, '\x8a6d23e3f360a8986b5718d974dc6059e241a6059776ef5004266c07774ef30a', '\x917a32fa810b475f4e383ddd9ac54d23b4a3fea0cd8a96ba7ac3596ad60b7834');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:50.979133+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', NULL, '', 'export.context', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"owner": "b348ae3579e76a6f33580da7088ad260", "contextId": "c", "checkpointSize": 254}', '\x58407e0e3c51f9df47081803d0ce2fb5f03183ce3a0bfcebd4c1ca7ba2660a5c', '\x4bdfefd387bc4161e2703a0a360f42f1d59e0c89c0ea9a736b5102143eb01d54');
INSERT INTO eventstore.events VALUES (3, '2026-12-30 03:56:51.059611+00', NULL, NULL, NULL, 2, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', NULL, '', 'export.context', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, '{"owner": "b348ae3579e76a6f33580da7088ad260", "contextId": "erased", "checkpointSize": 255}', '\x9e0788f51162f1412168453da433d31a186a10124e380318982090d3d44a78f7', '\xaefd83a5b0835faee5a7b84399ac11701fa9fc821bb5bc7fdf47704a65f3db38');
INSERT INTO eventstore.events VALUES (2, '2026-12-30 03:56:51.08386+00', NULL, NULL, 1, 393, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xd0249340b251a05dd93f5f9fced04c663bc9cb3702a895a1019f81644d267c10', '\x3b9f0842af3b50d04f02af8cba62c5cb5b40b675599c314141b124501ef769fe');


--
-- Data for Name: files; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.files VALUES ('\xdef86b753c66a64cd4d169f34a07b842', '2026-12-30 03:56:43.950407+00', '\xb348ae3579e76a6f33580da7088ad260', '\x6308f918134c936f3e7489b345c750056b34af6c1bf18557489b74dc6aeeab41', NULL, '\x612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520');


--
-- Data for Name: leases; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.leases VALUES ('2026-12-30 03:56:51.079046+00', '2026-12-30 03:56:51.079046+00', NULL, '00:00:01', '3a2b896b-83ba-49a8-aa58-cc891374ee2f', 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'crashed', 'c45c4e5fa5414059bb7475e32a5dd6fc', 'c-crashed', '', 'replica-1');


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.ledger VALUES (0, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (1, 2, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (2, 3, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (3, 4, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (4, 5, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (5, 6, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (6, 7, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (7, 8, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (8, 9, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (9, 10, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (10, 11, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (11, 12, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (12, 13, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (13, 14, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (14, 15, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (15, 16, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (16, 17, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (17, 18, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (18, 19, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (19, 20, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (20, 21, '\xb348ae3579e76a6f33580da7088ad260', 'c');
INSERT INTO eventstore.ledger VALUES (21, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.ledger VALUES (22, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.ledger VALUES (23, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.ledger VALUES (24, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.ledger VALUES (25, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine');
INSERT INTO eventstore.ledger VALUES (26, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (27, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (28, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (29, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (30, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (31, 6, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (32, 7, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (33, 8, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (34, 9, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (35, 10, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (36, 11, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (37, 12, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (38, 13, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (39, 14, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (40, 15, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (41, 16, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (42, 17, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (43, 18, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (44, 19, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (45, 20, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (46, 21, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (47, 22, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (48, 23, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (49, 24, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (50, 25, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (51, 26, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (52, 27, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (53, 28, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (54, 29, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (55, 30, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (56, 31, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (57, 32, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (58, 33, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (59, 34, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (60, 35, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (61, 36, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (62, 37, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (63, 38, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (64, 39, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (65, 40, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (66, 41, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (67, 42, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (68, 43, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (69, 44, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (70, 45, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (71, 46, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (72, 47, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (73, 48, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (74, 49, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (75, 50, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (76, 51, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (77, 52, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (78, 53, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (79, 54, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (80, 55, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (81, 56, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (82, 57, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (83, 58, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (84, 59, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (85, 60, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (86, 61, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (87, 62, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (88, 63, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (89, 64, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (90, 65, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (91, 66, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (92, 67, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (93, 68, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (94, 69, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (95, 70, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (96, 71, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (97, 72, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (98, 73, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (99, 74, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (100, 75, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (101, 76, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (102, 77, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (103, 78, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (104, 79, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (105, 80, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (106, 81, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (107, 82, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (108, 83, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (109, 84, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (110, 85, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (111, 86, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (112, 87, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (113, 88, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (114, 89, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (115, 90, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (116, 91, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (117, 92, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (118, 93, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (119, 94, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (120, 95, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (121, 96, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (122, 97, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (123, 98, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (124, 99, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (125, 100, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (126, 101, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (127, 102, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (128, 103, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (129, 104, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (130, 105, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (131, 106, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (132, 107, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (133, 108, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (134, 109, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (135, 110, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (136, 111, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (137, 112, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (138, 113, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (139, 114, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (140, 115, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (141, 116, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (142, 117, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (143, 118, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (144, 119, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (145, 120, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (146, 121, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (147, 122, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (148, 123, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (149, 124, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (150, 125, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (151, 126, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (152, 127, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (153, 128, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (154, 129, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (155, 130, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (156, 131, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (157, 132, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (158, 133, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (159, 134, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (160, 135, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (161, 136, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (162, 137, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (163, 138, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (164, 139, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (165, 140, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (166, 141, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (167, 142, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (168, 143, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (169, 144, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (170, 145, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (171, 146, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (172, 147, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (173, 148, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (174, 149, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (175, 150, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (176, 151, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (177, 152, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (178, 153, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (179, 154, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (180, 155, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (181, 156, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (182, 157, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (183, 158, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (184, 159, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (185, 160, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (186, 161, '\xda716980c53d3ca12757c5f305f3d9f9', 'long');
INSERT INTO eventstore.ledger VALUES (187, 1, '\xda716980c53d3ca12757c5f305f3d9f9', '');
INSERT INTO eventstore.ledger VALUES (188, 1, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.ledger VALUES (189, 2, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.ledger VALUES (190, 3, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.ledger VALUES (191, 4, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.ledger VALUES (192, 5, '\xb348ae3579e76a6f33580da7088ad260', 'erased');
INSERT INTO eventstore.ledger VALUES (193, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (194, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (195, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (196, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (197, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (198, 6, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (199, 7, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (200, 8, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (201, 9, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (202, 10, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (203, 11, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (204, 12, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (205, 13, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (206, 14, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (207, 15, '\xda716980c53d3ca12757c5f305f3d9f9', 'served');
INSERT INTO eventstore.ledger VALUES (208, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (209, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (210, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (211, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (212, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (213, 6, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (216, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (217, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (218, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (219, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (220, 6, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (221, 7, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (222, 8, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (223, 9, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (224, 10, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (225, 11, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (226, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.ledger VALUES (227, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.ledger VALUES (228, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.ledger VALUES (229, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.ledger VALUES (230, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge');
INSERT INTO eventstore.ledger VALUES (231, 1, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in');
INSERT INTO eventstore.ledger VALUES (232, 2, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in');
INSERT INTO eventstore.ledger VALUES (233, 3, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in');
INSERT INTO eventstore.ledger VALUES (234, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260');
INSERT INTO eventstore.ledger VALUES (235, 2, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260');
INSERT INTO eventstore.ledger VALUES (236, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/da716980c53d3ca12757c5f305f3d9f9');
INSERT INTO eventstore.ledger VALUES (214, 7, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed');
INSERT INTO eventstore.ledger VALUES (215, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent');
INSERT INTO eventstore.ledger VALUES (254, 2, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export');
INSERT INTO eventstore.ledger VALUES (255, 3, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export');
INSERT INTO eventstore.ledger VALUES (256, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');
INSERT INTO eventstore.ledger VALUES (257, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');
INSERT INTO eventstore.ledger VALUES (258, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');
INSERT INTO eventstore.ledger VALUES (259, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');
INSERT INTO eventstore.ledger VALUES (237, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention');
INSERT INTO eventstore.ledger VALUES (238, 2, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention');
INSERT INTO eventstore.ledger VALUES (239, 3, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention');
INSERT INTO eventstore.ledger VALUES (240, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export');
INSERT INTO eventstore.ledger VALUES (241, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key');
INSERT INTO eventstore.ledger VALUES (242, 2, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key');
INSERT INTO eventstore.ledger VALUES (243, 3, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key');
INSERT INTO eventstore.ledger VALUES (244, 1, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.ledger VALUES (245, 2, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.ledger VALUES (246, 3, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.ledger VALUES (247, 4, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.ledger VALUES (248, 5, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token');
INSERT INTO eventstore.ledger VALUES (249, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');
INSERT INTO eventstore.ledger VALUES (250, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');
INSERT INTO eventstore.ledger VALUES (251, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');
INSERT INTO eventstore.ledger VALUES (252, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');
INSERT INTO eventstore.ledger VALUES (253, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'http');


--
-- Data for Name: log; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.log VALUES (true, '\x7080e4f206eb452b989e15d20b81471b', '\x963babc6771b4f91aa3d6af804ee2bba', 2, 1);


--
-- Data for Name: names; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.names VALUES ('\xb348ae3579e76a6f33580da7088ad260', '\x65a7d89ca1884056aa46b22ce116fdff', '\x', 'acme');
INSERT INTO eventstore.names VALUES ('\x8399b60b1381171d09141aed12e46ef0', '\xbe1e0373b94346e3a29b2d084e89a000', '\xb348ae3579e76a6f33580da7088ad260', 'user-1');
INSERT INTO eventstore.names VALUES ('\x74844addb9dae4e4377c76657597dd68', '\x44c4319e6e3a44e89aec27eed420fb42', '\x00', 'on-call');
INSERT INTO eventstore.names VALUES ('\xda716980c53d3ca12757c5f305f3d9f9', '\x39eab12c0c5d4f208387ac8aecfe884b', '\x', '');
INSERT INTO eventstore.names VALUES ('\x6fa32765e05d527e50fdbf18f3e2dcf1', NULL, '\xb348ae3579e76a6f33580da7088ad260', '[erased 6fa32765e05d527e50fdbf18f3e2dcf1]');
INSERT INTO eventstore.names VALUES ('\x3b6853fb3dfcbb8f285dc9d8063f6dfd', '\x635380e9c3be451782727e4c8a3962ae', '\x', 'Alex');
INSERT INTO eventstore.names VALUES ('\xa81a60199c818be399b4dcd1b1b1a543', '\x53a8a298d2cf4817942d5f727f929520', '\x', '[administration]');
INSERT INTO eventstore.names VALUES ('\xa1b5f02e8444417664eee7dccff31ff2', '\xda084d697c824edf9445bb158e80e58a', '\x00', 'root');
INSERT INTO eventstore.names VALUES ('\x4308965d04c3bcd62d0047f7e52c352e', '\xb35eae429d3d4265ba9b350ee0ade01d', '\x00', 'operator');


--
-- Data for Name: parked; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.parked VALUES ('056274f0-b4e5-4c0e-b507-ffda97991324', false, '\xda716980c53d3ca12757c5f305f3d9f9', 'resumed', '1a14cc93a05649328448cb1d30762c07', '');
INSERT INTO eventstore.parked VALUES ('f1b6ace2-2597-4b94-9d23-a06cfc969a2e', false, '\xda716980c53d3ca12757c5f305f3d9f9', 'charge', 'b55a4c2e9a6644aa891d54a347406710', '');
INSERT INTO eventstore.parked VALUES ('f1b6ace2-2597-4b94-9d23-a06cfc969a2e', false, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'signed-in', '66f7eda4169c4059bb7b418e73b2b6e2', '');


--
-- Data for Name: payloads; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.payloads VALUES (1, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '\xdedc5fdf12dd45e8a1e73ea1996f9574', '\x0663d1e523fb213b0f38ad9db1285202', NULL, NULL, '{"frame":{"task":{"id":"first","contextId":"c","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-heat pumps","role":"ROLE_USER","parts":[{"text":"heat pumps"}]}],"metadata":{"nul":"a\u0000b","emoji":"🙂","big":1180591620717411303424,"empty":{}}}}}');
INSERT INTO eventstore.payloads VALUES (2, 2, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '\x01954b61126c42169d80c4919f9e248a', '\x0663d1e5249fc1111bb613ebe63157ff', NULL, '{"\\xdef86b753c66a64cd4d169f34a07b842"}', '{"frame":{"artifactUpdate":{"taskId":"first","artifact":{"artifactId":"a","parts":[{"raw":"","filename":"f.bin"}]},"append":false,"contextId":"c"}},"files":[{"path":["frame","artifactUpdate","artifact","parts",0,"raw"],"size":70000,"id":"def86b753c66a64cd4d169f34a07b842","sha256":"6308f918134c936f3e7489b345c750056b34af6c1bf18557489b74dc6aeeab41"}]}');
INSERT INTO eventstore.payloads VALUES (3, 3, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '\x64453d05923848b689df3ae601ce197b', '\x0663d1e524c7caadb270501daf3d7412', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"first","status":{"state":"TASK_STATE_COMPLETED"},"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x2536db928b194fcc96f87688c916cd77', '\x0663d1e524e630df968551caf7740d1b', NULL, NULL, '{"frame":{"task":{"id":"second","contextId":"c","status":{"state":"TASK_STATE_WORKING"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}],"referenceTaskIds":["first"]}]}}}');
INSERT INTO eventstore.payloads VALUES (5, 2, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x9bb233e7e98a449786fd1bd99f945649', '\x0663d1e524fa5dd106a8563fc1367514', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"partial "}]},"append":false,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (6, 3, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x8f88374aca304f3a9f98c33beb66537f', '\x0663d1e52507185f473d0565e301a591', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (7, 4, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x543f3cce35924ee6bcdc25a76dd390a8', '\x0663d1e52512f798e0ba6ce8b0c9d662', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (8, 5, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\xc06a7db9214841f2a6563327646688a3', '\x0663d1e5251e264e55be2d698b533a5f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (9, 6, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x9616a18dd0274864b8c11f16f14f1462', '\x0663d1e52529b1c348a1a45ba27aa1de', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (10, 7, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x1a0228aaabee465bb7a93a73df265edb', '\x0663d1e52534db5bbcec65e99c813a25', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (11, 8, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x10215341f47e45b6835d780e9dc1a8bd', '\x0663d1e5253ee93108400346b9e50d4e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (12, 9, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x00743933eb9a4e14929e5f811efebc46', '\x0663d1e5254916bc36b029aee6bd174a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (13, 10, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x7ed2aa305b5945e1bf7a913d02666504', '\x0663d1e52552d3ce9c73d0586d65b296', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (14, 11, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\xf0dba0dd63c549a18834a03b18b60149', '\x0663d1e5255ed12f33a94b17ab506c93', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (15, 12, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x9828d66b22ab4f34aad5dc2b299f5c00', '\x0663d1e5256816787a7053d5d4e8fda3', NULL, NULL, '{"frame":{"message":{"messageId":"m-and more","taskId":"second","role":"ROLE_USER","parts":[{"text":"and more"}]}}}');
INSERT INTO eventstore.payloads VALUES (16, 13, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\xd3ceb062063248d8a29edfb8eb2985d6', '\x0663d1e52578a19e30fba4e0ac94cf33', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"second","contextId":"c","status":{"state":"TASK_STATE_CANCELED","timestamp":"2026-12-30T03:56:44.016514Z"}}},"reason":"reworded"}');
INSERT INTO eventstore.payloads VALUES (17, NULL, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x33fb9111a02c4660bc9538a99d8322b2', '\x0663d1e5258ed82768dad83e742dbe4d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"too late"}]},"append":false,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (18, 1, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'third', '\xe1554b71bb5b43f4af292366a25c858e', '\x0663d1e52615a7e3aafedce7d93cdcd2', NULL, NULL, '{"frame":{"task":{"id":"third","contextId":"c","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}],"referenceTaskIds":["first"]}]}}}');
INSERT INTO eventstore.payloads VALUES (19, 2, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'third', '\x66ce93f75fde47069630a754f24b36fa', '\x0663d1e526226f56779185f273aa45bc', NULL, NULL, '{"patch":[{"path":["metadata"],"set":{"step":2}}]}');
INSERT INTO eventstore.payloads VALUES (20, NULL, '\xb348ae3579e76a6f33580da7088ad260', 'c', '', '\x273a664458e34665aa0219f2f1159375', '\x0663d1e5263f1ed0f32ecd855df38546', NULL, NULL, '{"frame":{"message":{"messageId":"m-no task","contextId":"c","role":"ROLE_USER","parts":[{"text":"no task"}]}}}');
INSERT INTO eventstore.payloads VALUES (21, NULL, '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '\x5d62f700b8e145499ba922b0927dde69', '\x0663d1e526665d2551145c0b39fa6f03', NULL, NULL, '{"text":"Checked"}');
INSERT INTO eventstore.payloads VALUES (1, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '\x96a3e7ab29d542408b8e57d0f7a1549b', '\x0663d1e52687995c777227f26ef201b4', NULL, NULL, '{"frame":{"task":{"id":"open","contextId":"mine","status":{"state":"TASK_STATE_WORKING"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '\xe2678d320bfd4f60934caab92a700be0', '\x1c3e847463ad2dbc111ca30546bc1261', '\xaf458c02b9e59ea59eb5042857f99c47', NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '\x3c48b736340e4736a02a294e8c0b0069', '\x498257d63e33086b1ed62d85e989440d', '\xa1e38674076e3f0ff2ea4ad6afead9b4', NULL, '{"frame":{"artifactUpdate":{"taskId":"open","artifact":{"artifactId":"keyed","parts":[{"text":"keyed"}]},"append":false,"contextId":"mine"}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'hidden', '\xdadf672b040e462394d32109d38c1b5d', '\x0663d1e526ca9d922c6293cdb551a396', NULL, NULL, '{"frame":{"task":{"id":"hidden","contextId":"mine","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'hidden', '\x308a90ffe67c4ef09c1d9b448f79f8db', '\x0663d1e526e009b058e73e1696700ed3', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1e5680344dd34fc2b53542a871e2a109', '\x0663d1e5273147abc08d350f28b51e6d', NULL, NULL, '{"frame":{"task":{"id":"long","contextId":"long","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (2, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xb499ddbf33e049ac8392aea3a09880dd', '\x0663d1e52731abaaeddeec9f9dcf5c78', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (3, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2b8c012624ef4da286d2167950a4ca20', '\x0663d1e52731cbaf3bd12960719e70e2', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (4, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1e91d8ec5de1419d930f4141161943c9', '\x0663d1e52731e4a3799a43143727e87f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (5, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xcb037936c6aa46a2b95e2d7f864ae68e', '\x0663d1e52731fa3ba2d24fd0ca1ffc02', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (1, 1, '\xda716980c53d3ca12757c5f305f3d9f9', '', 'no-context', '\x26affbdb56d9455da75c68083f39dbdc', '\x0663d1e527db0a8eb1a415340b92cb25', NULL, NULL, '{"frame":{"task":{"id":"no-context","status":{"state":"TASK_STATE_SUBMITTED"}}}}');
INSERT INTO eventstore.payloads VALUES (6, 6, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2fccbde1d86a44559c72552227621dbd', '\x0663d1e527321591a874a2d7a04d2a0f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (7, 7, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xfb7312f807f04ed1ba366be4a5a8ddaf', '\x0663d1e527322ad3068e94013c7c2e2a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (8, 8, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xd95f9379a19042f89c84072398fe779a', '\x0663d1e5273241146bdd3f98866acbe5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (9, 9, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x0f87879478f04a199db31e2c2abf0ce3', '\x0663d1e5273257a1d526ddfbc41a8384', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (10, 10, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x487cf5b7b6304897914411809cbc9c57', '\x0663d1e527326d885e9758629242dcba', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (11, 11, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc3233dc42cd84dfc9dae947cc9fed7f5', '\x0663d1e52732820a13d1629f36a577f0', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (12, 12, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf45777da87ca4c94be8dc9bff7c168cc', '\x0663d1e5273297f52f1653465582338e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (13, 13, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa9396509bb3b40dbb7b4b3b895e4a384', '\x0663d1e52732acd59c70a48afc810b00', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (14, 14, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x44a3982ccd35416a89b35130514a3714', '\x0663d1e52732c1860482141ef1456917', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (15, 15, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1a01482a1554449aa98baf07f35fcfe4', '\x0663d1e52732d9924a0c6218081ca117', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (16, 16, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xd509a976ae9e44ebb9d3ca059d475473', '\x0663d1e52732eea6ed1bda599c71da09', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (17, 17, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xed64bea8c6bc4cc39628daae283c7f72', '\x0663d1e52733029ed5246258ecf69a15', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (18, 18, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x452bdcabfba1426cbcaa61bdd0af84c8', '\x0663d1e52733179eee68482c6ffaff75', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (19, 19, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x636dd4e0f6a74f4abb039ad8670d8476', '\x0663d1e527332c7cae2d4d6eddd9a9ea', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (20, 20, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x686e5bcc0edd4b2cbadea14a841b36ea', '\x0663d1e5273340944d2bcf0991314e0c', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (21, 21, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x4e9d59c65a0046079475c8a11fd27da1', '\x0663d1e5273354abdaf5bffdc5ff841e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (22, 22, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x33681c8ccabc41ddb5f26e8c835405c0', '\x0663d1e527336875f148938f6525c019', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (23, 23, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xef8b3d30d571459e8a95185911b43e2b', '\x0663d1e527337c52d09947eb5a625da3', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (24, 24, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xaf88dc494a024fef91aa60fc4848e696', '\x0663d1e5273393ad38e6cbd1932b914b', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (25, 25, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8871104ca7604539a918d33297832326', '\x0663d1e52733a86d903fa2bc0b160ed3', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (26, 26, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x983bdf242e5749178a38492541f3da56', '\x0663d1e52733bc5b4b8af008ec934b0f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (27, 27, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x291a63c5772d4e8087182d9516993cdb', '\x0663d1e52733d057e879c84802d3488b', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (28, 28, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xb39745c4ed2f4a3587c9358c4ebbe4e0', '\x0663d1e52733e4bc21953a10dd52fb66', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (29, 29, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa45183ba3dfd4842b13d04be72009918', '\x0663d1e52733f90a3101efb128fa5fa8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (30, 30, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x143ee09f63ed48dea8a5af4ec73a4952', '\x0663d1e527340d3d95ff4816a8d5e25f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (31, 31, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x9d73ef2f96b949418457702bc20eea65', '\x0663d1e5273421f1c3db7f52334f39be', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (32, 32, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x31381111715a44ceb315c12d7f354b7c', '\x0663d1e52734347732a2c0d7456d6c19', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (33, 33, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa8f1ac0312d646478ca1236553ac7543', '\x0663d1e527344baf3539d32c3d380c51', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (34, 34, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf0c8b3cae94c4b86af0c536bb3fe22db', '\x0663d1e527345f5e9a0a33344b22203e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (35, 35, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xaa9fc970d87947b1ad53b53de2f2f6f5', '\x0663d1e52734740c4c4d8b9c859c785a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (36, 36, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x231daeaab2874910ab2bd80d392ba76d', '\x0663d1e52734889de7660b9f2e7310f3', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (37, 37, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf123db159fd54765b6705e96ec75ed25', '\x0663d1e527349c2d812c1cd8b5c7c2f9', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (38, 38, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x4974e1f9e02f43c098a4eedf9931d398', '\x0663d1e52734b164ce5408a31633c4e6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (39, 39, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xac48038b01b249d0a7fa88bdaa98b649', '\x0663d1e52734c5e5fa67900f74238ffa', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (40, 40, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x21118d204ae5404d9651d4f9f795a39a', '\x0663d1e52734fd0e0d62f15fbcc3fdf6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (41, 41, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x057c1e75518640adb1d0e0de6ab0b5a0', '\x0663d1e527351334657c1bc1e1148a02', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (42, 42, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x49603ada275845a1b829d1648a26861c', '\x0663d1e5273527bfd641ad61707f1f75', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (43, 43, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xef4ada61c07640e1922ef38a4441f224', '\x0663d1e527353d407490130f4118d345', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (44, 44, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa767f86404ca4877a5964b83588251ca', '\x0663d1e527354f22bc84061d02779ee9', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (45, 45, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2a7b585705794b28b1d6356b004aec88', '\x0663d1e5273563178c1d148211e7b022', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (46, 46, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe982921abcc844fda4867cb8f136d1e9', '\x0663d1e5273582a500b7efe42db7dfd4', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (47, 47, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xbb5706db662c4c0fb97c337ac21a1bb9', '\x0663d1e527359c41cfab5372545eb86b', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (48, 48, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x681d654e84b5477299ec66e82ca57417', '\x0663d1e52735b2b8e3b68af9919e2dfb', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (49, 49, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x5fd50a5370f04eca9aa6925f8f9c4f00', '\x0663d1e52735c5258bb518690c656c3e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (50, 50, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x6a9242fd1db24182b1464323c6384abc', '\x0663d1e52735dac5a9ea75dee9810955', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (51, 51, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa1228a990ae54b21bd1aebd5f7d4c8c9', '\x0663d1e52735ed42a1e64fd54d589f2c', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (52, 52, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xeffca1e9cff84165a821f825a4c5a29a', '\x0663d1e527360ccf8ff30c5c420d672a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (53, 53, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3b8f8ba7deda42f99f82b4cb3a6645cd', '\x0663d1e527364f5c6d5d14261735ea2e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (54, 54, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe8a86dd6f1064d049db5d014a61b7bcb', '\x0663d1e527369398856a79a0e50cf301', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (55, 55, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x47f034ceaf7a4b149bb67c1ca9c54d99', '\x0663d1e52736db5604e6634c19f0bacd', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (56, 56, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x62e870585f814db188ab40b9b280af31', '\x0663d1e52736f2b46c0f851f249d701a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (57, 57, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x0aa9948542e7477085e3b9b02a2abd82', '\x0663d1e52737073b93c0890c6c68d745', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (58, 58, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2ce58c244e8d45059cda5b6977c9762a', '\x0663d1e527371d127993b054e469c56a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (59, 59, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xcfab2e14bad147968cd630254b6c824a', '\x0663d1e527373518d1944a157be6989d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (60, 60, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe6d86f483c174f6eb327943694e711df', '\x0663d1e5273748653990640e2fdc0660', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (61, 61, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc83c5eb36aae4c2f920c007f401183f2', '\x0663d1e527376056abf3884f6aa937f0', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (62, 62, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x4f6c70722ceb4605b72a67491cb25a1e', '\x0663d1e52737749aa8205f1de8e534eb', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (63, 63, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x331cdafc31994b198bb154d0c6cca8dc', '\x0663d1e527378a9c4bb3d1f96718db41', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (64, 64, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x9502920002374da488c6d9fbc0b68087', '\x0663d1e52737a0a73dd71cc80db2afa8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (65, 65, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8c77f772b5854790b6dc6c28103dac32', '\x0663d1e52737bcede2ff6d9b19fd93b5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (66, 66, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x99c81aba86944ae387e30d19045ec561', '\x0663d1e52737d6ee8b61600f20ea42c8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (67, 67, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2d24e689822d44f2b8ea9d82b465ab36', '\x0663d1e52737f2ecb8b24a50e1f6eeb1', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (68, 68, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x995dc0dd2c184e2788e4ae3d01d7a454', '\x0663d1e5273811813ce3ac5afbd525d6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (69, 69, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2ff9078641334579a5a54c051162ccb6', '\x0663d1e527383d2373d944853640b678', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (70, 70, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe8e4a0603e71482c92dd436b6b136438', '\x0663d1e5273872afa70a68ae512f08a8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (71, 71, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3d1b269f933f43aaa183a4fba52a1d20', '\x0663d1e5273898db5d56789581a0d8ea', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (72, 72, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xbec179fc15194ff6a2be29477792263b', '\x0663d1e52738aee4bdb19df4f1908d23', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (73, 73, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe314b7c59867497dada49a3de0f85180', '\x0663d1e52738c383191f6182c2bd8351', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (74, 74, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf413b382a4324479b325b271e4c40323', '\x0663d1e52738d8b48febe62bbe1b7722', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (75, 75, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1c6c516813a54fac8d414e2aa806a9cb', '\x0663d1e52738ee2b99f03d7e06a22584', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (76, 76, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa2be0d1640614a1a8275bcd43e3cf216', '\x0663d1e52739024b67725405505e8059', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (77, 77, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe2c0f3fcc16d4c7dac44493d48bec1e3', '\x0663d1e527391710c623f5d205fb5a28', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (78, 78, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x912e117847964d5d8b2f3410957bfa7e', '\x0663d1e5273934c5dc624d9bb53cea93', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (79, 79, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x799bfb574a714e39b7aad25256d265bd', '\x0663d1e52739553fd83de3cffcdd0c03', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (80, 80, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe68f8853c0564b5bb5065088e5a8409d', '\x0663d1e5273998fc334d5e60c836f4e1', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (81, 81, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x61e13e02a6194218a4857e4c458d742e', '\x0663d1e52739ba640684955ea4897c1a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (82, 82, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xd9342000da70464fa4807a2e927627bb', '\x0663d1e52739d0692ace88abf5940654', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (83, 83, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x7dbe3c86bc424f5eb2209deea7456c7d', '\x0663d1e52739e74085032e1bb3fb1eaf', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (84, 84, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x92309040e6d2462bba5aeeebf43b599d', '\x0663d1e52739fd3b2ddd03d4f0b85cd6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (85, 85, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x291464f08e214cdb89ba0502c5dbce42', '\x0663d1e5273a2495b3cb51b535278219', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (86, 86, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc1c0fb527fe34ad0ac476853b8f9f343', '\x0663d1e5273a4f2814e9645b593d63d6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (87, 87, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8ff7a9e6dbc842d4aebbfa7c0828e121', '\x0663d1e5273a782c53d4d89b55a199be', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (88, 88, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x9744805eccbc4a46b1443bbda4c4231e', '\x0663d1e5273aa0e26640e9c2175ea126', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (89, 89, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x64825726318a46bdbe1cd19cb6c4320c', '\x0663d1e5273ad0e3805abaf8853d534f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (90, 90, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2d5752a1a17841dd9ed9e7bab9c867af', '\x0663d1e5273ae766f2c10beab280741d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (91, 91, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa5fca2b6eea64225be88c4f33d2b8780', '\x0663d1e5273afc042fbd10571adafacf', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (92, 92, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x0d2aa9d9416c42619554e04ed4e8f127', '\x0663d1e5273b13db3cfdd7c5f174e3ad', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (93, 93, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe2da8a2820c74aecbae8155c16437ad7', '\x0663d1e5273b30be7a6d0cb3f1456671', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (94, 94, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa4691e1f913b46ba9ffa6509be1beb33', '\x0663d1e5273b4d8218ea8f5526cbf297', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (95, 95, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xd19f4ec21ab8419ca8816d19fa68ccaa', '\x0663d1e5273b68e64c766bbb1bb08668', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (96, 96, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3c879d19365041b99526c979665ca6f1', '\x0663d1e5273b801be2bcf806265905bb', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (97, 97, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xbdb4f10c87b64ae39396b5019b133114', '\x0663d1e5273b9d04cad411dc412b968f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (98, 98, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x688187322b14489fb76b91b1c6e69c97', '\x0663d1e5273bccccf397da37a345905a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (99, 99, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa77e92d17999460c95aaf8b48e97e92f', '\x0663d1e5273bfc40acd83e4c429acefa', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (100, 100, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc64538dabc58408584a3e97f609e1966', '\x0663d1e5273c29378edbc72e08ad6e43', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (101, 101, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x11944ed6bda04f1184f6ae0fabb39468', '\x0663d1e5273c4de747f67d829b5b7846', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (102, 102, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1b68f99a743e46fab669c97955ce0b3d', '\x0663d1e5273c62e0fb90d1e22c439db5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (103, 103, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe194fe286b144dbd8d39439668a5fcad', '\x0663d1e5273c784fd82dc9256b9791f8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (104, 104, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x06de26b9cc304bdb947d5d618131a9da', '\x0663d1e5273c8d3e13115a7da9f90ce5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (105, 105, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x647436ee25904295b135877140a889de', '\x0663d1e5273ca64e8a781c8a4f0ae8da', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (106, 106, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xab157fea13714c3491f39f6c5f4cb506', '\x0663d1e5273cba6caf134998261fef92', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (107, 107, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf9df8cca39fa4464b8f183d05b971c3e', '\x0663d1e5273cd737c656a86f9993ab78', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (108, 108, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8c153080957d4ddd9fc6e3ce35d7ddef', '\x0663d1e5273cfc688d3e30bcd73dd024', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (109, 109, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe8c35459025749889d1249dd37688d81', '\x0663d1e5273d1446490abf72ca67cb84', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (110, 110, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xb481d554950548899af5e72e279cc074', '\x0663d1e5273d2e45334fc31d551ce292', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (111, 111, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x884a11f9cf9f4fc397beb07f3ea46d59', '\x0663d1e5273d5554648551e2686ac53a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (112, 112, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x85f258f253db45bf8db5e9c0a95539c9', '\x0663d1e5273d7518c2d00eebd652fc67', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (113, 113, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x92e6c49bc4b940a88b8ee0f9c49b0e10', '\x0663d1e5273d8daaba62fb1624d47779', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (114, 114, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3f1dae1e1cb5478dad65d4fa79f88f80', '\x0663d1e5273da3437fbffeff2ba78796', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (115, 115, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x739748afda9c4e7d84bf6a5c227783aa', '\x0663d1e5273dba6d5e4d009a9919ae89', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (116, 116, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x16398b2a9d494cd8ad73dcb8d56169fd', '\x0663d1e5273dda42755b8b7bf5cef18c', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (117, 117, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x95c33832479a4322a87f84aa4e8fea30', '\x0663d1e5273df23ac6f9b609660e10a4', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (118, 118, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x01c19f8d19bc439ba85eaf2d703920b3', '\x0663d1e5273e094209f1b0f1057769d6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (119, 119, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x7fd670ddb0164fea902b4679cc478f2a', '\x0663d1e5273e2075dfead5f2ac548333', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (120, 120, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3c0c8b6909e14a44a5d2264e68d91ce3', '\x0663d1e5273e36b6509dbc4ce2505699', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (121, 121, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x166f0f1307894ce0b0f59afc54d1c141', '\x0663d1e5273e4b405ce4aa004879ce31', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (122, 122, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa49fa0b4ab954784823848810707044c', '\x0663d1e5273e6000ece7609a821fe952', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (123, 123, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x7e5aeab94ff246e0b11c6bd987687c69', '\x0663d1e5273e74c9f6d02166efb0ef94', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (124, 124, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x53ca31e0fbe5420e83090d63451bb704', '\x0663d1e5273ea127d299dafaa10bc136', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (125, 125, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x72f522dbe331439cb7a946888b1d5c1a', '\x0663d1e5273ed0cca59f29edbc764445', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (126, 126, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xcc9a00a198854f25bd6635e26449371b', '\x0663d1e5273f0808aaf3bd30e1c98789', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (127, 127, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xca0ff4aba31b4fb7a63d2ec2c573ea2f', '\x0663d1e5273f3ad14d2ad06f64161e40', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (128, 128, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x15e8fc95bb2745b4bf449f68ca40f386', '\x0663d1e5273f5baf0adf476d634d9ed5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (129, 129, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x0c0341b5324543c991a7d58eeede640c', '\x0663d1e5273f719fabc6c5796ecad3b8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (130, 130, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x45f5439f30eb41e8948fad0e509f3b18', '\x0663d1e5273f9284f7fa61be448b1a75', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (131, 131, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc257bf9c920f4ff0a04b92ec7a93c3eb', '\x0663d1e5273fb34c253a8b530cd87fd2', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (132, 132, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x67669463e5834ec9ad2d1ac2968202ce', '\x0663d1e5273fd5b384f7ef022dbf94aa', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (133, 133, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x6730d0a9209e457da51284b4e9a43c06', '\x0663d1e5273fed63f0ddd910fa680966', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (134, 134, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x5220ff3b2d0040199ca8f3c6c7cae682', '\x0663d1e5274004975333209fba2977db', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (135, 135, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe8116234841c4c2fb1494518959a90a7', '\x0663d1e52740200d8b1984e39e54da4c', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (136, 136, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x007f3730170a4855827d2f14b4ef7b70', '\x0663d1e527403625c8847d0c0683f617', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (137, 137, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x5bbb7b388f3346fd80756d0d70d66d34', '\x0663d1e527404eba0b84af9eac32d91f', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (138, 138, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xd82758db43eb4e7db85c23b821cbdffc', '\x0663d1e5274065926d83b6ce1a74b742', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (139, 139, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3706e75a42564b04a9d9aeeb7958fd9e', '\x0663d1e527407a5bca4b382df434bcff', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (140, 140, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xae9c2fbfca2041e790fd14efa4c2ae11', '\x0663d1e52740908bf76d6baa57bec4be', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (141, 141, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x0432db2b911b417ca497eff255792204', '\x0663d1e52740a6eddc242e5933d6f24d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (142, 142, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x3d8f807a3a7b4e0cb29fca4439dad71b', '\x0663d1e52740bc3ebcd34c526b71ecd3', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (143, 143, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x4cadd8b05dd84815ab9cea130622ec6a', '\x0663d1e52740d38467ffce8bcd26240b', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (144, 144, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x2f0e1aed4f1947fd8831a4506a4ef388', '\x0663d1e52740f3ee682d92e0ac07b749', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (145, 145, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x7daccc126d734fefaf4283d79c3d755f', '\x0663d1e527410cbf9372365ac05504b6', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (146, 146, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x1b8c7c5e1e4847c69f68ea378c3bbf9e', '\x0663d1e5274124c1f960b82872a48a55', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (147, 147, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xcc59c6b66fc84947ab1fa1be9467b314', '\x0663d1e527415fe84497e7c56aaa91cf', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (148, 148, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xf58b75f05a144b8c971f906d292b2e7b', '\x0663d1e52741851d469d8d3db985fb93', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (149, 149, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x06438b71215347a38bf14d4121054d41', '\x0663d1e52741a51a8f58011f7960cfbc', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (150, 150, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x678d618fa67c4307b6b64250f8be46c9', '\x0663d1e52741c70c7948c0062a06282d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (151, 151, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x79d0683278c44218b6eb9366695be340', '\x0663d1e52741e7c2ddff71a28a6321bf', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (152, 152, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xedb29ea459364db5bfc3403623232ce0', '\x0663d1e52741fe3b00a3b312f0ad1d98', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (153, 153, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xe6869cce2798466e9e5da8d931e3425d', '\x0663d1e52742133114f079cfdf3f793e', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (154, 154, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xaace76dc2f8645beaef92d305df2b04f', '\x0663d1e527422c4068e288c0effbd9d2', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (155, 155, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8457b759b5a44f0db172034b58dfc945', '\x0663d1e52742423abec3f8d5a9dc6600', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (156, 156, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x8faf1e259e174b7bab0b1675599b4434', '\x0663d1e527425747a105605ea3952f7a', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (157, 157, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xa8f67adbce4f41f489738efb222fc5db', '\x0663d1e527426d13d232e2340635ac80', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (158, 158, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x5900e285e17c4309a59c3d9adff93ea4', '\x0663d1e5274282191b5f0532373f41e2', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (159, 159, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\xc5912f3ca8a14bddba64b541a4e4b8e5', '\x0663d1e5274297210045ee3cc5f91983', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (160, 160, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x77882dc259d34baa840f806987eabacf', '\x0663d1e52742ac4e5c0e1034e512cafb', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (161, 161, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '\x64e87f13210047d988c6f29b8dd6a762', '\x0663d1e52742c1baa4cf65824ef07f3c', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"long","artifact":{"artifactId":"a","parts":[{"text":"x"}]},"append":false,"contextId":"long"}}}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\xb348ae3579e76a6f33580da7088ad260', 'erased', 'gone', '\x0c6e3b7cdc5444c6b1b436d278d385b0', '\x0663d1e5290d64775f6f2abee7167b7f', NULL, NULL, '{"reason":"Erasure request"}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xb348ae3579e76a6f33580da7088ad260', 'erased', '', '\x29edd57f63d54b5981be2442863e40bf', '\x0663d1e5290d9db452c4a2a7a0f821d5', NULL, NULL, '{"reason":"Erasure request"}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x48a34021dbb347b49f7324911cbcad65', '\x0663d1e52ad57da165b9ea089c04a608', NULL, NULL, '{"request":{"message":{"messageId":"dcf8799e-7648-40e7-b54e-6c33838d51eb","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\", \"wait go\"]"}],"metadata":{"id":"talk"}}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x3ba5ccfb1354461b8ed1ea09a645f80c', '\x0663d1e52aeb0d97fe43f6518bd52957', NULL, NULL, '{"frame":{"task":{"id":"talk","contextId":"served","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"dcf8799e-7648-40e7-b54e-6c33838d51eb","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\", \"wait go\"]"}],"metadata":{"id":"talk"}}]}}}');
INSERT INTO eventstore.payloads VALUES (8, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x8fcd0ed32cd64e608cf4223299ab06fd', '\x0663d1e52b88f100bd771c9502907f39', NULL, NULL, '{"frame":{"message":{"messageId":"f05b6c9b-6794-4941-b138-36e6d693ba1f","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"working\", \"hang\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (9, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x90494400649d48418467faad7ce71453', '\x0663d1e52b97ebba67296a3b30526c9d', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_WORKING","timestamp":"2026-12-30T03:56:44.413781Z"}}}}');
INSERT INTO eventstore.payloads VALUES (10, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\xdfed2c5f358948a692f098bb10d761d6', '\x0663d1e52bbe1a97192d972778fa9cb5', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_CANCELED","timestamp":"2026-12-30T03:56:44.427584Z"}}}}');
INSERT INTO eventstore.payloads VALUES (11, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x649b72eb3f004c20b9105a6f044eb2cc', '\x0663d1e52c0b05ef59776bf74e93ad2f', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (12, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '\x562689cb0c4c40369b579ca9118ef089', '\x0663d1e52c436cdf11e6a8fc7314345b', NULL, NULL, '{"request":{"message":{"messageId":"611a3510-17f3-4af0-8092-804d96fce21d","contextId":"served","taskId":"0b023aa3-7bcb-4beb-9ca6-3384298bd8c8","role":"ROLE_USER","parts":[{"text":"[]"}]}}}');
INSERT INTO eventstore.payloads VALUES (13, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '\x305c930933384301817a5b2ca57e99c8', '\x0663d1e52c57b0eed6cea914312f6fb8', NULL, NULL, '{"frame":{"task":{"id":"0b023aa3-7bcb-4beb-9ca6-3384298bd8c8","contextId":"served","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"611a3510-17f3-4af0-8092-804d96fce21d","contextId":"served","taskId":"0b023aa3-7bcb-4beb-9ca6-3384298bd8c8","role":"ROLE_USER","parts":[{"text":"[]"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (7, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x00260ae8157c407da9a6f5e9dc81e897', '\x0663d1e535cd2b4072500a6ddbb8a4c9', NULL, NULL, '{"frame":{"message":{"messageId":"21f23c57-a302-42c6-9978-364c2b09c3ff","contextId":"c-parent","taskId":"parent","role":"ROLE_USER","parts":[{"text":"[\"working\", \"wait go\", \"completed\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (11, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x0ef8b06523334340aa665ccb9d7f04d4', '\x0663d1e53658127fb2e275ff9772ce4c', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '\xb5783f6eb284409fb56604947c024ae8', '\x0663d1e536bffb7d53ea4fcf27a854c9', NULL, NULL, '{"request":{"message":{"messageId":"028c1011-d483-40e9-bce8-622c1a73eeb6","contextId":"c-charge","taskId":"charge","role":"ROLE_USER","parts":[{"text":"[\"task\", \"chunks 5\", \"input-required\"]"}],"metadata":{"id":"charge"}},"configuration":{"taskPushNotificationConfig":{"url":"http://127.0.0.1:9"}}}}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '\xd72594a5f7254cb88be9d0173d4eb795', '\x0663d1e536d5c5c6d5c6a8984d26359e', NULL, NULL, '{"frame":{"task":{"id":"charge","contextId":"c-charge","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"028c1011-d483-40e9-bce8-622c1a73eeb6","contextId":"c-charge","taskId":"charge","role":"ROLE_USER","parts":[{"text":"[\"task\", \"chunks 5\", \"input-required\"]"}],"metadata":{"id":"charge"}}]}}}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '\x1c8f7883438a42bb8a0906026d282101', '\x0663d1e536d65fa76f1b5db16c7cb98b', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"charge","contextId":"c-charge","artifact":{"artifactId":"a","parts":[{"text":"0"}]}}}}');
INSERT INTO eventstore.payloads VALUES (4, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '\x2670684ad91742cdabf0ce4a13c11dd2', '\x0663d1e536e338941121efffba6afae5', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"charge","contextId":"c-charge","artifact":{"artifactId":"a","parts":[{"text":"1"},{"text":"2"},{"text":"3"},{"text":"4"}]},"append":true}}}');
INSERT INTO eventstore.payloads VALUES (5, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '\x1812c01eb26d4a1eb4f453f2840393dc', '\x0663d1e536f26a3b8c6db30a52f6b372', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"charge","contextId":"c-charge","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2026-12-30T03:56:45.161887Z"}}}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '\x02138ff4dd07475c899def0fb1db2f44', '\x0663d1e59135038d12e652ba944155fe', NULL, NULL, '{"request":{"message":{"messageId":"0fa5524f-9c05-4523-a37e-92967977e704","contextId":"c-crashed","taskId":"crashed","role":"ROLE_USER","parts":[{"text":"[\"task\", \"delegate {\\\"url\\\": \\\"http://127.0.0.1:37735\\\", \\\"steps\\\": [\\\"task\\\", \\\"hang\\\"]}\"]"}],"metadata":{"id":"crashed"}}}}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '\xa06752033e244054929158fcfc296034', '\x0663d1e5915f604e9b1512233404f089', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '\xb25a5bb16f6340d79c1f30f85206108c', '\x0663d1e591b0472c56f4d90a3cf56169', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (5, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '\x76d07710482a481b98da3a7f804ca262', '\x0663d1e59a034097a59a4e14798c8e8d', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"crashed","artifact":{"artifactId":"a","parts":[{"text":"unsealed"}]},"append":false,"contextId":"c-crashed"}}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '92d704d9-1ac2-410a-928f-7e05740f1cc8', '\xf1edd17ac7ee47aaba69c36c6fa08343', '\x0663d1e52a6988bcf41fbf59ad95e9c6', NULL, NULL, '{"request":{"message":{"messageId":"03befc01-e6f1-40af-86b7-699dedb98f4e","contextId":"served","taskId":"92d704d9-1ac2-410a-928f-7e05740f1cc8","role":"ROLE_USER","parts":[{"text":"[\"reply hello\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '92d704d9-1ac2-410a-928f-7e05740f1cc8', '\xa546ca641bd2409fa8a00c781e05cb46', '\x0663d1e52aa7e9604ebe1352d2423820', NULL, NULL, '{"frame":{"message":{"messageId":"r","role":"ROLE_AGENT","parts":[{"text":"hello"}]}}}');
INSERT INTO eventstore.payloads VALUES (5, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x0d25d73d8e814e1ab22d7faf1318ce6e', '\x0663d1e52aff7eda9922429ca88caf09', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2026-12-30T03:56:44.378699Z"}}}}');
INSERT INTO eventstore.payloads VALUES (6, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\xfc0251578bb14ff9b58bdbd5cb7ecf2a', '\x0663d1e52b2c4e1b580399cf5c5d0ff5', NULL, NULL, '{"request":{"message":{"messageId":"f05b6c9b-6794-4941-b138-36e6d693ba1f","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"working\", \"hang\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (7, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '\x22b2a748c94f4d198154aeee138937c6', '\x0663d1e52b6937e7c090f8d2c71716f3', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (14, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '\x9c8bf2eee22f493290e552e6127676f0', '\x0663d1e52c77e566d15fe2f9c21f65b0', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"0b023aa3-7bcb-4beb-9ca6-3384298bd8c8","contextId":"served","status":{"state":"TASK_STATE_FAILED","message":{"messageId":"52ca3746-d88c-43b2-8108-8c399a839beb","contextId":"served","taskId":"0b023aa3-7bcb-4beb-9ca6-3384298bd8c8","role":"ROLE_AGENT","parts":[{"text":"The agent failed. Reference: request ab191f853731419f9d6a36dd4209b000."}]},"timestamp":"2026-12-30T03:56:44.475112Z"}}}}');
INSERT INTO eventstore.payloads VALUES (15, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '\xdd769ec85bac4a5c96689618e43c05cd', '\x0663d1e52c89cdfecafe3acc9bca06a5', NULL, NULL, '{"error":{"type":"RuntimeError","message":"it broke","traceback":"Traceback (most recent call last):\n  File \"<string>\", line 41, in execute\nRuntimeError: it broke\n"}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\xba16979d6c51407b9b32bff0361e8ec7', '\x0663d1e52cc854d7454fb16cfc6a9645', NULL, NULL, '{"request":{"message":{"messageId":"1f3605ea-faca-4455-bfc6-c03b7acc5c27","contextId":"c-resumed","taskId":"resumed","role":"ROLE_USER","parts":[{"text":"[\"task\", \"hang-once\", \"input-required\"]"}],"metadata":{"id":"resumed"}}}}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\xe153fb01e54a46fca11cd3aefee30491', '\x0663d1e52ce7131ae1948bcff8e88d95', NULL, NULL, '{"frame":{"task":{"id":"resumed","contextId":"c-resumed","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"1f3605ea-faca-4455-bfc6-c03b7acc5c27","contextId":"c-resumed","taskId":"resumed","role":"ROLE_USER","parts":[{"text":"[\"task\", \"hang-once\", \"input-required\"]"}],"metadata":{"id":"resumed"}}]}}}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\x797c7f43424f40c9b96436a475d989c5', '\x0663d1e52cf834c28610730b1c48c668', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\x6461110780c74069a138523648ac3b16', '\x0663d1e52d45e27db0392e042fd89ca7', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\x58a99e7d215b4e02a0c19bccb3af25e5', '\x0663d1e52dbb6454159ca0adb91079f5', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (6, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\xff94d3517e0d4b1fa4e27b2f7ed871dc', '\x0663d1e5305faeaa9ec68fb691988189', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (7, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '\x08e36d4232164ab99f355e4d9c49fa56', '\x0663d1e5307f4621ba9afff354e3dfbb', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"resumed","contextId":"c-resumed","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2026-12-30T03:56:44.739132Z"}}}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x8387bfcda5b6450f959e35df210b8a4d', '\x0663d1e532911f337d15c383bcd6acdc', NULL, NULL, '{"request":{"message":{"messageId":"075dc222-072b-45d3-b70d-a5f2e2cd5e3c","contextId":"c-parent","taskId":"parent","role":"ROLE_USER","parts":[{"text":"[\"task\", \"delegate {\\\"url\\\": \\\"http://127.0.0.1:41505\\\", \\\"steps\\\": [\\\"task\\\", \\\"completed\\\"]}\"]"}],"metadata":{"id":"parent"}}}}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x371af5553f734fdba878ddc570df42b4', '\x0663d1e532a3e350814eeb9ed840f8c9', NULL, NULL, '{"frame":{"task":{"id":"parent","contextId":"c-parent","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"075dc222-072b-45d3-b70d-a5f2e2cd5e3c","contextId":"c-parent","taskId":"parent","role":"ROLE_USER","parts":[{"text":"[\"task\", \"delegate {\\\"url\\\": \\\"http://127.0.0.1:41505\\\", \\\"steps\\\": [\\\"task\\\", \\\"completed\\\"]}\"]"}],"metadata":{"id":"parent"}}]}}}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\xc5bbf1b38bd942b18d3ff2815ab3a8ec', '\x0663d1e53389ee5ae58f00eed02a907e', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x23708f8004294dd887680de736c176b8', '\x0663d1e533afd60cc467465d9238bdb8', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x2648e9b29040473d980a99dc5b3b8bdd', '\x0663d1e533b4271590bc406845b37fcb', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (6, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x7c1bd8b7a61d417bbe5a6162a60c6810', '\x0663d1e535b217bd6ee31c1d98a969d3', NULL, NULL, '{"request":{"message":{"messageId":"21f23c57-a302-42c6-9978-364c2b09c3ff","contextId":"c-parent","taskId":"parent","role":"ROLE_USER","parts":[{"text":"[\"working\", \"wait go\", \"completed\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (8, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x50a82e1cfa644eeb8be39705ddad0a0e', '\x0663d1e535dbab57847b719eb66b6a0f', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"parent","contextId":"c-parent","status":{"state":"TASK_STATE_WORKING","timestamp":"2026-12-30T03:56:45.086372Z"}}}}');
INSERT INTO eventstore.payloads VALUES (9, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x341952cacf0d4d289742105902e3493d', '\x0663d1e535ed5d0600473fd8f02001e0', NULL, NULL, '{"request":{"message":{"messageId":"6d5cec1e-17ef-4df0-b7fe-5667a6233fbc","contextId":"c-parent","taskId":"parent","role":"ROLE_USER","parts":[{"text":"[\"completed\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (10, 4, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '\x6f4d153ab7944976a3c720a7b8b2e6d8', '\x0663d1e53643b59c86836c2b98cdad54', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"parent","contextId":"c-parent","status":{"state":"TASK_STATE_COMPLETED","timestamp":"2026-12-30T03:56:45.117050Z"}}}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '\x6c913ef0fd26442db3dc5c5064e332b9', '\x0663d1e5380cda93ea9395c04ea245ec', NULL, NULL, '{"request":{"message":{"messageId":"aa39d8f6-b587-497f-b62b-d2d8cef86b20","contextId":"c-signed-in","taskId":"signed-in","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\"]"}],"metadata":{"id":"signed-in"}}}}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '\xdfd40af9208e432980824172334efaa5', '\x0663d1e5381c2624f0f24d96154da334', NULL, NULL, '{"frame":{"task":{"id":"signed-in","contextId":"c-signed-in","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"aa39d8f6-b587-497f-b62b-d2d8cef86b20","contextId":"c-signed-in","taskId":"signed-in","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\"]"}],"metadata":{"id":"signed-in"}}]}}}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '\x1a25a1d7ea1149ff851cbc07305e16f9', '\x0663d1e5381d4ec63d5f5341f72a938a', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"signed-in","contextId":"c-signed-in","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2026-12-30T03:56:45.238380Z"}}}}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260', '', '\x2a0eb0db8b3b40b3aa328424ebcafe4b', '\x0663d1e5397743bd3fb876225158e90b', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/b348ae3579e76a6f33580da7088ad260', '', '\x2ea083deb2be4ba3897151cec62ea444', '\x0663d1e539d3876c99992ddcc33f78f4', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/hold/da716980c53d3ca12757c5f305f3d9f9', '', '\x7e28bddefe964c46894479b8c8267200', '\x0663d1e539f42311c894f2690401b9f6', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', '', '\xdae057f337ca4c55bac044bf7674b4a4', '\x0663d1e53a1202ef67e3ee38519784fa', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', '', '\x5b2e44f82bef49f88d74babecbd7dcde', '\x0663d1e53a32e9eb43e991df7547ea98', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/retention', '', '\xa10dd7e28d3c4ea6be45c8a11b94945b', '\x0663d1e53a496e47ae0cf10b2f37a505', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', '', '\x16bdfd6c4c3e42b987da8a2f6fbdcd69', '\x0663d1e53c40749ebcbc67ce9719318a', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', '', '\xca467f2566b149e4898e7f36a6061c83', '\x0663d1e53ccee91133c53b7790ba2740', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', '', '\xa2d9c8ed88074e58961b6cc2e67e5e2d', '\x0663d1e53d644988a929f63f00552e80', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/key', '', '\xcaec3cb5dc8d43afa4a2c343ae88f086', '\x0663d1e53dfbe3e394670b5a098e21fd', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', '', '\x77debc081e4943359a06c933ece1894c', '\x7524f900b7df4cd8858581791f07e9dd', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', '', '\xd46dc81daf444e09a1b6f4547c70c599', '\x2fa6b11c61fd43f792d476d17f3d7bd6', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', '', '\x9152363e74f9493bbf1b8a5ced5a70a9', '\x6dc5affbd6664001847a24492ad5f7e6', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', '', '\xc2a76cf35d9945bba82626459de39042', '\xd286759842f348379cc5688f4ce305d3', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/token', '', '\x512e48a857a04187b3ccc43b56742aea', '\x1ae1d1d6137c4daaa924bc05f635f707', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', '', '\x36fc924a2d7348ee9cd584201e8f4046', '\x0663d1e58fb0f4af78b82ec638d8e9c2', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\xa81a60199c818be399b4dcd1b1b1a543', '[administration]/export', '', '\x1c9d8fcd3f1a43c785876b141ab087a8', '\x0663d1e590ea6f18460124e7a4fa5aa8', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '\x8eab7b55c97144e5a54cee8031175d74', '\x00f5d5c8a06fbf027b623c4d7adf4586', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"task":{"id":"batch","contextId":"http","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '\x8a3c6bbebaa9419cbf71e2bb30400fd9', '\x6a71403ea5f9b97c375976c143af9cb8', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"artifactUpdate":{"taskId":"batch","artifact":{"artifactId":"a","parts":[{"text":"in a batch"}]},"append":false,"contextId":"http"}}}');
INSERT INTO eventstore.payloads VALUES (4, 3, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '\x23c6b214ec20437cb071b5efe1cb457d', '\x44420bd196f020ac3f3572a8765d84d4', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"statusUpdate":{"taskId":"batch","status":{"state":"TASK_STATE_COMPLETED"},"contextId":"http"}}}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch-redacted', '\x0de2362a91da4602b7050857eeafc3df', '\x0663d1e58b4ff71e5318629fea62f3d7', NULL, NULL, '{"reason":"over HTTP"}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '\xda45f591151443a8b97afacc67b10bf5', '\x0663d1e591482cee5e811d8a73a28ef5', NULL, NULL, '{"frame":{"task":{"id":"crashed","contextId":"c-crashed","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"0fa5524f-9c05-4523-a37e-92967977e704","contextId":"c-crashed","taskId":"crashed","role":"ROLE_USER","parts":[{"text":"[\"task\", \"delegate {\\\"url\\\": \\\"http://127.0.0.1:37735\\\", \\\"steps\\\": [\\\"task\\\", \\\"hang\\\"]}\"]"}],"metadata":{"id":"crashed"}}]}}}');


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.receipts VALUES ('\x98147c2434a245b6e3782083c0ddab8f', '\xe2389476f0cc6caad5412e7c8835b780', '{"dryRun":false,"contexts":1,"tasks":1,"payloads":1,"bytes":185,"files":0,"names":0,"examples":[]}');


--
-- Data for Name: remote_children; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.remote_children VALUES ('3a2b896b-83ba-49a8-aa58-cc891374ee2f', false, '\xda716980c53d3ca12757c5f305f3d9f9', 'crashed', 'b197f286f2810963a86e13d9', 'c-crashed', '', '{"agent":"scripted","taskId":"a230f56b-d2b7-4038-8ea1-10c4015864dc","contextId":"5c371508-76b5-44e3-85c2-6ed2c43e2b60","cascade":true}');


--
-- Data for Name: replicas; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.replicas VALUES ('2026-12-30 03:56:51.509242+00', '00:00:01', '00:00:00.2', '3a2b896b-83ba-49a8-aa58-cc891374ee2f', '');


--
-- Data for Name: request_digests; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.request_digests VALUES ('2026-12-30 04:06:44.500422+00', '\x3cb7d552f6e5944b28b1027f71e65d9f', '\xda716980c53d3ca12757c5f305f3d9f9', 'resumed', '1a14cc93a05649328448cb1d30762c07');
INSERT INTO eventstore.request_digests VALUES ('2026-12-30 04:06:44.876692+00', '\xe9c8ffd4fa58cc77da6d528d23299b8c', '\xda716980c53d3ca12757c5f305f3d9f9', 'parent', '477a139d3c484a1baff4a6432a19facd');
INSERT INTO eventstore.request_digests VALUES ('2026-12-30 04:06:45.081401+00', '\x921b8a0eed05d12ae0217e6b22fe6cef', '\xda716980c53d3ca12757c5f305f3d9f9', 'parent', '0590f43943054bdf908fa088aacddeeb');
INSERT INTO eventstore.request_digests VALUES ('2026-12-30 04:06:45.096328+00', '\x0fceab076be7925155d917a6948c29bb', '\xda716980c53d3ca12757c5f305f3d9f9', 'parent', '7aebfc0fbd0742ad87ea305c16a361af');


--
-- Data for Name: search; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:45.235991+00', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'c-signed-in', 'signed-in', '''id'' ''in'' ''input'' ''required'' ''signed'' ''task''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.069565+00', '\xb348ae3579e76a6f33580da7088ad260', 'c', '', '''no'' ''task''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:43.931041+00', '\xb348ae3579e76a6f33580da7088ad260', 'c', 'first', '''1180591620717411303424'' ''a'' ''b'' ''big'' ''bin'' ''emoji'' ''empty'' ''f'' ''heat'' ''nul'' ''pumps''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:43.981239+00', '\xb348ae3579e76a6f33580da7088ad260', 'c', 'second', '''and'' ''checked'' ''do'' ''it'' ''more'' ''partial'' ''reworded'' ''word''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.057861+00', '\xb348ae3579e76a6f33580da7088ad260', 'c', 'third', '''2'' ''do'' ''it'' ''step''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:45.150416+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'c-charge', 'charge', '''01234'' ''5'' ''charge'' ''chunks'' ''id'' ''input'' ''required'' ''task''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.876692+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'c-parent', 'parent', '''0'' ''1'' ''127'' ''41505'' ''completed'' ''delegate'' ''go'' ''http'' ''id'' ''parent'' ''steps'' ''task'' ''url'' ''wait'' ''working''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.500422+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'c-resumed', 'resumed', '''hang'' ''id'' ''input'' ''once'' ''required'' ''resumed'' ''task''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.14214+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '''do'' ''it'' ''x''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.104849+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'hidden', '''do'' ''it''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.088059+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'mine', 'open', '''do'' ''it'' ''keyed''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.463725+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', '''ab191f853731419f9d6a36dd'' ''agent'' ''failed'' ''reference'' ''request'' ''the''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.345182+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'served', '92d704d9-1ac2-410a-928f-7e05740f1cc8', '''hello'' ''reply''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:44.37011+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'served', 'talk', '''go'' ''hang'' ''id'' ''input'' ''required'' ''talk'' ''task'' ''wait'' ''working''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:51.079046+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed', 'crashed', '''0'' ''1'' ''127'' ''37735'' ''crashed'' ''delegate'' ''hang'' ''http'' ''id'' ''steps'' ''task'' ''url''');
INSERT INTO eventstore.search VALUES ('2026-12-30 03:56:50.631291+00', '\xda716980c53d3ca12757c5f305f3d9f9', 'http', 'batch', '''a'' ''batch'' ''do'' ''in'' ''it''');


--
-- Data for Name: search_progress; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.search_progress VALUES (true, 0, 260);


--
-- Data for Name: tasks; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:43.931041+00', '2026-12-30 03:56:43.972492+00', NULL, '2026-12-30 03:56:43.972492+00', NULL, 3, 0, 0, false, false, '\xb348ae3579e76a6f33580da7088ad260', 'first', 'c', '', 'TASK_STATE_COMPLETED', '\x8399b60b1381171d09141aed12e46ef0', 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.500422+00', '2026-12-30 03:56:44.74202+00', '2026-12-30 03:56:44.739132+00', NULL, NULL, 2, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'resumed', 'c-resumed', '', 'TASK_STATE_INPUT_REQUIRED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (18, '2026-12-30 03:56:44.057861+00', '2026-12-30 03:56:44.061412+00', NULL, NULL, NULL, 2, 0, 0, false, false, '\xb348ae3579e76a6f33580da7088ad260', 'third', 'c', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (4, '2026-12-30 03:56:43.981239+00', '2026-12-30 03:56:44.018847+00', '2026-12-30 03:56:44.016514+00', '2026-12-30 03:56:44.018847+00', NULL, 13, 0, 1, false, false, '\xb348ae3579e76a6f33580da7088ad260', 'second', 'c', '', 'TASK_STATE_CANCELED', NULL, 'client', '\x8399b60b1381171d09141aed12e46ef0', NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.088059+00', '2026-12-30 03:56:44.099484+00', NULL, NULL, NULL, 2, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'open', 'mine', '', 'TASK_STATE_WORKING', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (4, '2026-12-30 03:56:44.104849+00', '2026-12-30 03:56:44.104849+00', NULL, NULL, NULL, 1, 0, 0, true, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'hidden', 'mine', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.14214+00', '2026-12-30 03:56:44.163999+00', NULL, NULL, NULL, 161, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'long', 'long', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.174056+00', '2026-12-30 03:56:44.174056+00', NULL, NULL, NULL, 1, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'no-context', '', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.179525+00', '2026-12-30 03:56:44.199587+00', NULL, '2026-12-30 03:56:44.199587+00', NULL, 3, 0, 0, false, true, '\xb348ae3579e76a6f33580da7088ad260', 'gone', 'erased', '', 'TASK_STATE_FAILED', '\x6fa32765e05d527e50fdbf18f3e2dcf1', 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.345182+00', '2026-12-30 03:56:44.345182+00', NULL, NULL, NULL, 0, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', '92d704d9-1ac2-410a-928f-7e05740f1cc8', 'served', '', NULL, NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:44.876692+00', '2026-12-30 03:56:45.119183+00', '2026-12-30 03:56:45.11705+00', '2026-12-30 03:56:45.119183+00', NULL, 4, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'parent', 'c-parent', '', 'TASK_STATE_COMPLETED', NULL, 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (3, '2026-12-30 03:56:44.37011+00', '2026-12-30 03:56:44.429296+00', '2026-12-30 03:56:44.427584+00', '2026-12-30 03:56:44.429296+00', NULL, 5, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'talk', 'served', '', 'TASK_STATE_CANCELED', NULL, 'client', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (12, '2026-12-30 03:56:44.463725+00', '2026-12-30 03:56:44.476779+00', '2026-12-30 03:56:44.475112+00', '2026-12-30 03:56:44.476779+00', NULL, 2, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', '0b023aa3-7bcb-4beb-9ca6-3384298bd8c8', 'served', '', 'TASK_STATE_FAILED', NULL, 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:45.150416+00', '2026-12-30 03:56:45.165233+00', '2026-12-30 03:56:45.161887+00', NULL, NULL, 4, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'charge', 'c-charge', '', 'TASK_STATE_INPUT_REQUIRED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:45.235991+00', '2026-12-30 03:56:45.24084+00', '2026-12-30 03:56:45.23838+00', NULL, NULL, 2, 0, 0, false, false, '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', 'signed-in', 'c-signed-in', '', 'TASK_STATE_INPUT_REQUIRED', '\x3b6853fb3dfcbb8f285dc9d8063f6dfd', NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (2, '2026-12-30 03:56:50.631291+00', '2026-12-30 03:56:50.635898+00', NULL, '2026-12-30 03:56:50.635898+00', NULL, 3, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'batch', 'http', '', 'TASK_STATE_COMPLETED', NULL, 'token', '\x4308965d04c3bcd62d0047f7e52c352e', NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:48.337556+00', '2026-12-30 03:56:48.337556+00', NULL, '2026-12-30 03:56:48.337556+00', NULL, 1, 0, 0, false, true, '\xda716980c53d3ca12757c5f305f3d9f9', 'batch-redacted', 'http', '', 'TASK_STATE_COMPLETED', NULL, 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-30 03:56:51.079046+00', '2026-12-30 03:56:51.656504+00', NULL, NULL, NULL, 2, 0, 0, false, false, '\xda716980c53d3ca12757c5f305f3d9f9', 'crashed', 'c-crashed', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.tokens VALUES ('2026-12-30 03:56:47.77905+00', NULL, 'operator', 'operator', NULL, '\xa414223630b59da28b928896123912c6c20824f1266b92a1ac7a885a0b16b069', NULL, NULL, NULL);
INSERT INTO eventstore.tokens VALUES ('2026-12-30 03:56:47.899122+00', NULL, 'acme', 'auditor', '\xb348ae3579e76a6f33580da7088ad260', '\xf11b928ca7bafdc281eae871d7f23920a7f5eb9288a89cd9af5ad075a9287e20', NULL, NULL, NULL);
INSERT INTO eventstore.tokens VALUES ('2026-12-30 03:56:48.148391+00', NULL, 'limited', 'writer', NULL, '\x6c48d226c612207930fe35512cccc333546181244098dcd07e47db688e752d3a', '2116-12-08 03:56:48.144814+00', 9, 1);
INSERT INTO eventstore.tokens VALUES ('2026-12-30 03:56:48.032443+00', '2026-12-30 03:56:48.285438+00', 'revoked', 'writer', NULL, '\x1b0f6428681d289c205fea34b2a4e151c011413718007bdd1f116ba775cc0e58', NULL, NULL, NULL);


--
-- Data for Name: tree; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.tree VALUES (8, 0, '\x3b5fde5cce80498d1b654a96a7c01f55bbfb0f18b39291b2157b44d9fbe3d516');


--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.unsealed OVERRIDING SYSTEM VALUE VALUES (96, 5, 5, '\xda716980c53d3ca12757c5f305f3d9f9', 'c-crashed');


--
-- Data for Name: webhook_secrets; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.webhook_secrets VALUES ('\xda716980c53d3ca12757c5f305f3d9f9', 'charge', 'charge', 'gAAAAABrNID9elVllMoF4heuekMHBloKrMe2kmMzIXHUd--tPsGFjPDj0xo7q5sV40vGH7ipKfr1YDH3UnY43xl7EslMprw9564_dDjcQ0TkjnlcMbic8SOKnqApgrYV8LpATpmuQIWpqAF2b3UUsV_Br1lOTThYfA==');


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.webhooks VALUES ('2026-12-30 03:56:45.151412+00', '2026-12-30 03:56:45.737282+00', '2026-12-30 03:56:45.224246+00', NULL, NULL, 101133, 0, 1, '\xda716980c53d3ca12757c5f305f3d9f9', 'charge', 'charge', '', 'http://127.0.0.1:9', 'HTTP 503');


--
-- Name: unsealed_id_seq; Type: SEQUENCE SET; Schema: eventstore; Owner: -
--

SELECT pg_catalog.setval('eventstore.unsealed_id_seq', 96, true);


--
-- Name: absences absences_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.absences
    ADD CONSTRAINT absences_pkey PRIMARY KEY (task_id, owner);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


--
-- Name: checkpoints checkpoints_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (public_key, size);


--
-- Name: consumers consumers_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.consumers
    ADD CONSTRAINT consumers_pkey PRIMARY KEY (name);


--
-- Name: contexts contexts_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.contexts
    ADD CONSTRAINT contexts_pkey PRIMARY KEY (context_id, owner);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (context_id, owner, sequence);


--
-- Name: files files_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id, owner);


--
-- Name: files files_sha256_owner_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.files
    ADD CONSTRAINT files_sha256_owner_key UNIQUE (sha256, owner);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (task_id, owner, request);


--
-- Name: ledger ledger_context_id_owner_sequence_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.ledger
    ADD CONSTRAINT ledger_context_id_owner_sequence_key UNIQUE (context_id, owner, sequence);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY ("position");


--
-- Name: log log_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.log
    ADD CONSTRAINT log_pkey PRIMARY KEY (only_row);


--
-- Name: names names_name_scope_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.names
    ADD CONSTRAINT names_name_scope_key UNIQUE (name, scope);


--
-- Name: names names_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (digest);


--
-- Name: parked parked_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.parked
    ADD CONSTRAINT parked_pkey PRIMARY KEY (task_id, owner);


--
-- Name: payloads payloads_idempotency_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.payloads
    ADD CONSTRAINT payloads_idempotency_key UNIQUE (idempotency_key, owner);


--
-- Name: payloads payloads_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.payloads
    ADD CONSTRAINT payloads_pkey PRIMARY KEY (task_id, context_id, owner, sequence);


--
-- Name: receipts receipts_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (key);


--
-- Name: remote_children remote_children_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.remote_children
    ADD CONSTRAINT remote_children_pkey PRIMARY KEY (task_id, owner, child);


--
-- Name: replicas replicas_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.replicas
    ADD CONSTRAINT replicas_pkey PRIMARY KEY (id);


--
-- Name: request_digests request_digests_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.request_digests
    ADD CONSTRAINT request_digests_pkey PRIMARY KEY (digest, owner);


--
-- Name: search search_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.search
    ADD CONSTRAINT search_pkey PRIMARY KEY (task_id, context_id, owner);


--
-- Name: search_progress search_progress_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.search_progress
    ADD CONSTRAINT search_progress_pkey PRIMARY KEY (only_row);


--
-- Name: tasks tasks_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (task_id, owner);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (name);


--
-- Name: tokens tokens_sha256_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.tokens
    ADD CONSTRAINT tokens_sha256_key UNIQUE (sha256);


--
-- Name: tree tree_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.tree
    ADD CONSTRAINT tree_pkey PRIMARY KEY (level, index);


--
-- Name: unsealed unsealed_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.unsealed
    ADD CONSTRAINT unsealed_pkey PRIMARY KEY (id);


--
-- Name: webhook_secrets webhook_secrets_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.webhook_secrets
    ADD CONSTRAINT webhook_secrets_pkey PRIMARY KEY (task_id, owner, id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (task_id, owner, id);


--
-- Name: contexts_by_creation; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX contexts_by_creation ON eventstore.contexts USING btree (created_at) WHERE (created_at > '-infinity'::timestamp with time zone);


--
-- Name: contexts_of_owner; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX contexts_of_owner ON eventstore.contexts USING btree (owner, created_at) WHERE (octet_length(owner) > 0);


--
-- Name: events_notes; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX events_notes ON eventstore.events USING btree (recorded_at) WHERE (type = 'note'::text);


--
-- Name: events_one_per_version; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE UNIQUE INDEX events_one_per_version ON eventstore.events USING btree (task_id, owner, version) WHERE (version IS NOT NULL);


--
-- Name: events_redactions; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX events_redactions ON eventstore.events USING btree (owner, context_id) WHERE (type = 'redaction'::text);


--
-- Name: events_unversioned; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX events_unversioned ON eventstore.events USING btree (task_id, owner, type, sequence) WHERE ((version IS NULL) AND (task_id IS NOT NULL));


--
-- Name: parked_canceled; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX parked_canceled ON eventstore.parked USING btree (agent) WHERE is_canceled;


--
-- Name: payloads_by_file; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX payloads_by_file ON eventstore.payloads USING gin (files) WHERE (files IS NOT NULL);


--
-- Name: remote_children_due; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX remote_children_due ON eventstore.remote_children USING btree (agent) WHERE is_due;


--
-- Name: request_digests_by_expiry; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX request_digests_by_expiry ON eventstore.request_digests USING btree (expires_at);


--
-- Name: request_digests_by_task; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX request_digests_by_task ON eventstore.request_digests USING btree (task_id, owner);


--
-- Name: search_by_time; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX search_by_time ON eventstore.search USING btree (began_at) WHERE (began_at > '-infinity'::timestamp with time zone);


--
-- Name: search_by_word; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX search_by_word ON eventstore.search USING gin (words);


--
-- Name: tasks_by_creation; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_by_creation ON eventstore.tasks USING btree (created_at) WHERE (first_sequence > 0);


--
-- Name: tasks_delegated; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_delegated ON eventstore.tasks USING btree (delegated_from, owner) WHERE (delegated_from IS NOT NULL);


--
-- Name: tasks_for_servers; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_for_servers ON eventstore.tasks USING btree (owner, agent, COALESCE(status_at, '-infinity'::timestamp with time zone), task_id) WHERE ((state IS NOT NULL) AND (NOT hidden));


--
-- Name: tasks_in_context; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_in_context ON eventstore.tasks USING btree (context_id, owner) WHERE (first_sequence > 0);


--
-- Name: tasks_of_owner; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_of_owner ON eventstore.tasks USING btree (owner, created_at) WHERE (created_at > '-infinity'::timestamp with time zone);


--
-- Name: tasks_open; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_open ON eventstore.tasks USING btree (created_at) WHERE ((ended_at IS NULL) AND ((state IS NOT NULL) OR (requested_at IS NOT NULL)));


--
-- Name: tasks_open_children; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX tasks_open_children ON eventstore.tasks USING btree (delegated_from, owner) WHERE ((delegated_from IS NOT NULL) AND (ended_at IS NULL) AND (NOT hidden) AND ((state IS NOT NULL) OR (requested_at IS NOT NULL)));


--
-- Name: events append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON eventstore.events FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: files append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE UPDATE OF id, owner, bucket, bytes OR TRUNCATE ON eventstore.files FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: ledger append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON eventstore.ledger FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: log append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OF id OR TRUNCATE ON eventstore.log FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: names append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON eventstore.names FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: payloads append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON eventstore.payloads FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: tree append_only; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON eventstore.tree FOR EACH STATEMENT EXECUTE FUNCTION eventstore.refuse_change();


--
-- Name: tokens on_record; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER on_record AFTER INSERT OR UPDATE OF revoked_at ON eventstore.tokens FOR EACH ROW EXECUTE FUNCTION eventstore.record_token_change();


--
-- Name: files only_by_redaction; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER only_by_redaction BEFORE DELETE OR UPDATE ON eventstore.files FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();


--
-- Name: names only_by_redaction; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER only_by_redaction BEFORE UPDATE ON eventstore.names FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();


--
-- Name: payloads only_by_redaction; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER only_by_redaction BEFORE DELETE ON eventstore.payloads FOR EACH ROW EXECUTE FUNCTION eventstore.require_redaction();


--
-- Name: events terminal_is_final; Type: TRIGGER; Schema: eventstore; Owner: -
--

CREATE TRIGGER terminal_is_final BEFORE INSERT ON eventstore.events FOR EACH ROW EXECUTE FUNCTION eventstore.require_open_task();


--
-- Name: webhook_secrets webhook_secrets_task_id_owner_id_fkey; Type: FK CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.webhook_secrets
    ADD CONSTRAINT webhook_secrets_task_id_owner_id_fkey FOREIGN KEY (task_id, owner, id) REFERENCES eventstore.webhooks(task_id, owner, id) ON DELETE CASCADE;


--
-- Name: FUNCTION append(drafts jsonb, wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.append(drafts jsonb, wait boolean) FROM PUBLIC;


--
-- Name: FUNCTION append_changes(changes jsonb, rest jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.append_changes(changes jsonb, rest jsonb) FROM PUBLIC;


--
-- Name: FUNCTION beat(its_id uuid, its_agent text, its_lease interval, its_pace interval); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.beat(its_id uuid, its_agent text, its_lease interval, its_pace interval) FROM PUBLIC;


--
-- Name: FUNCTION claim_canceled(its_agent text, claimant uuid, owner_name text, task text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.claim_canceled(its_agent text, claimant uuid, owner_name text, task text) FROM PUBLIC;


--
-- Name: FUNCTION claim_webhook(of_owner bytea, task text, its_id text, its_claim uuid, duration interval, delivered integer); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.claim_webhook(of_owner bytea, task text, its_id text, its_claim uuid, duration interval, delivered integer) FROM PUBLIC;


--
-- Name: FUNCTION delete_webhooks(owner_name text, task text, its_id text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.delete_webhooks(owner_name text, task text, its_id text) FROM PUBLIC;


--
-- Name: FUNCTION drop_unused_files(of_owner bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.drop_unused_files(of_owner bytea) FROM PUBLIC;


--
-- Name: FUNCTION end_absence(owner_name text, task text, began timestamp with time zone); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.end_absence(owner_name text, task text, began timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION erase_name(erased bytea, of_owner bytea, since bigint); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) FROM PUBLIC;


--
-- Name: FUNCTION forget_file(gone bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.forget_file(gone bytea) FROM PUBLIC;


--
-- Name: FUNCTION forget_replica(its_id uuid); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.forget_replica(its_id uuid) FROM PUBLIC;


--
-- Name: FUNCTION index_words(start bigint, finish bigint, threads json); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.index_words(start bigint, finish bigint, threads json) FROM PUBLIC;


--
-- Name: FUNCTION keep_checkpoint(its_key text, its_size bigint, its_note text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.keep_checkpoint(its_key text, its_size bigint, its_note text) FROM PUBLIC;


--
-- Name: FUNCTION keep_receipt(its_key bytea, its_fingerprint bytea, its_report text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.keep_receipt(its_key bytea, its_fingerprint bytea, its_report text) FROM PUBLIC;


--
-- Name: FUNCTION park(owner_name text, context text, task text, requests text[], its_holder uuid); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.park(owner_name text, context text, task text, requests text[], its_holder uuid) FROM PUBLIC;


--
-- Name: FUNCTION put_file(new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.put_file(new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea) FROM PUBLIC;


--
-- Name: FUNCTION record_policy(act jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.record_policy(act jsonb) FROM PUBLIC;


--
-- Name: FUNCTION record_signing(act jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.record_signing(act jsonb) FROM PUBLIC;


--
-- Name: FUNCTION redact(of_owner bytea, of_context text, drafts jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) FROM PUBLIC;


--
-- Name: FUNCTION refold(owners bytea[], context_ids text[], wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.refold(owners bytea[], context_ids text[], wait boolean) FROM PUBLIC;


--
-- Name: FUNCTION release_webhook(of_owner bytea, task text, its_id text, its_claim uuid, delivered integer, error text, pause interval, patience interval); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.release_webhook(of_owner bytea, task text, its_id text, its_claim uuid, delivered integer, error text, pause interval, patience interval) FROM PUBLIC;


--
-- Name: FUNCTION remove_expired(); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.remove_expired() FROM PUBLIC;


--
-- Name: FUNCTION retry_webhooks(owner_name text, its_agent text, task text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.retry_webhooks(owner_name text, its_agent text, task text) FROM PUBLIC;


--
-- Name: FUNCTION save_cursor(consumer text, at_position bigint, its_cursor text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.save_cursor(consumer text, at_position bigint, its_cursor text) FROM PUBLIC;


--
-- Name: FUNCTION seal(most integer, wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.seal(most integer, wait boolean) FROM PUBLIC;


--
-- Name: FUNCTION set_webhook(owner_name text, task text, its_agent text, webhook jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.set_webhook(owner_name text, task text, its_agent text, webhook jsonb) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


