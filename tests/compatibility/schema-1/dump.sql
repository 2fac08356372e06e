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
    PERFORM FROM json_array_elements(answers::json) WITH ORDINALITY given (answer, n)
    WHERE answer ->> 0 NOT IN ('stored', 'repeated', 'unchanged') AND (
        answer ->> 0 = 'finished' AND answer ->> 2 = 'TASK_STATE_CANCELED'
        AND eventstore.sets_status(drafts -> n::integer - 1 ->> 'type')
        AND drafts -> n::integer - 1 ->> 'state' = 'TASK_STATE_CANCELED'
    ) IS NOT TRUE;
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
    -- NULL for a change whose context is locked elsewhere.
    owners bytea[];
    stored eventstore.events[];
    numbers bigint[];
    answers text;
    beginnings bigint;
    projected bigint;
BEGIN
    FOR i IN 0 .. jsonb_array_length(changes) - 1 LOOP
        IF owner_name IS DISTINCT FROM changes -> i ->> 'owner' THEN
            owner_name := changes -> i ->> 'owner';
            of_owner := CASE WHEN pg_try_advisory_xact_lock_shared(eventstore.owner_lock(owner_name))
                THEN eventstore.enter_name(owner_name, '') END;
        END IF;
        owners := array_append(owners, CASE
            WHEN pg_try_advisory_xact_lock(eventstore.context_lock(of_owner, changes -> i ->> 'context_id'))
            THEN of_owner
        END);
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
            -- If the context's last event is the version that this one follows, nothing has hidden
            -- the task since, and this is no retry. Only a caller's own key may have been used.
            WHEN head.task_id = d.task_id AND head.version = d.expected_version AND head.agent = d.agent
              AND NOT eventstore.is_terminal(head.state) AND d.type <> 'task.created'
              AND d.fingerprint IS NULL AND d.idle_for IS NULL AND d.needs_open_request IS NULL THEN true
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
           json_agg(json_build_array('stored', version, state, sequence))::text
    INTO stored, numbers, beginnings, answers FROM accepted;

    IF beginnings < cardinality(stored) THEN
        -- What `next_task` and `next_context` make of a change. Each header is found on its own:
        -- a join that was planned while the tables were tiny would read them whole.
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
            -- A header was lost.
            PERFORM eventstore.refold_context(owner, context_id) FROM unnest(stored) WHERE version > 1;
        END IF;
    END IF;
    IF beginnings > 0 THEN
        PERFORM eventstore.project_beginnings(stored);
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
            -- From here on, these three fields of `e` are the head of the context's chain.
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
        IF d.files IS NOT NULL AND judged.verdict IN ('store', 'refuse') THEN
            IF NOT eventstore.hold_files(d.files, e.owner) THEN
                judged.verdict := 'file_gone';
            END IF;
        END IF;
        IF judged.verdict = 'store' AND eventstore.changes_task(d.type) THEN
            e.version := judged.version + 1;
            answers := answers || json_build_array('stored', e.version, d.state, e.sequence + 1);
        ELSIF judged.verdict = 'store'
            AND (eventstore.stands_beside(d.type) OR may_redact AND d.type = 'redaction')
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
            answers := answers || json_build_array('finished', judged.version, judged.state);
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
-- Name: changes_task(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.changes_task(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['task.created'::text, 'task.status'::text, 'task.artifact'::text, 'task.message'::text, 'task.snapshot'::text]));


--
-- Name: closes_request(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.closes_request(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['request.answered'::text, 'execution.failed'::text, 'execution.stopped'::text]));


--
-- Name: context_lock(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.context_lock(owner bytea, context_id text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((encode(owner, 'hex'::text) || (context_id COLLATE "C")), (0)::bigint);


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    RETURN (((e).type <> 'redaction'::text) AND ((e).sequence <= ((scope ->> 'through'::text))::bigint) AND (((scope ->> 'subject'::text) IS NULL) OR ((decode((scope ->> 'subject'::text), 'hex'::text) = ANY (ARRAY[(e).subject, (e).actor])) IS TRUE)));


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
BEGIN
    FOR id, bucket IN
        SELECT f.id, f.bucket FROM eventstore.files f
        WHERE f.owner = coalesce(of_owner, f.owner) AND NOT eventstore.is_file_used(f.id)
          -- An upload that is still under way after a day has died.
          AND (f.sha256 IS NOT NULL OR f.created_at < now() - interval '1 day')
        ORDER BY f.id FOR UPDATE
    LOOP
        -- An append that held the file may have committed while we waited for it.
        CONTINUE WHEN eventstore.is_file_used(id);
        IF bucket IS NULL THEN
            DELETE FROM eventstore.files f WHERE f.id = drop_unused_files.id;
        ELSE
            UPDATE eventstore.files f SET sha256 = NULL, created_at = '-infinity'
            WHERE f.id = drop_unused_files.id;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;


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
    -- The owner "" is nobody's name, and stays.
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
BEGIN
    PERFORM pg_advisory_xact_lock(eventstore.search_lock());
    IF start <> coalesce((SELECT position FROM eventstore.search_progress WHERE only_row), 0) THEN
        RETURN;
    END IF;
    FOR r IN SELECT * FROM json_to_recordset(threads) AS (
        owner bytea, context_id text, task_id text, began_at timestamptz, through bigint, words text[]
    ) LOOP
        IF cardinality(r.words) = 0 OR EXISTS (
            SELECT FROM eventstore.events e
            WHERE e.owner = r.owner AND e.context_id = r.context_id AND e.type = 'redaction'
              AND e.sequence + 0 > r.through AND coalesce(e.task_id, '') = r.task_id
        ) THEN
            DELETE FROM eventstore.search
            WHERE task_id = r.task_id AND context_id = r.context_id AND owner = r.owner;
        ELSE
            INSERT INTO eventstore.search AS s
            VALUES (r.began_at, r.owner, r.context_id, r.task_id, array_to_tsvector(r.words))
            ON CONFLICT (task_id, context_id, owner) DO UPDATE
            SET began_at = excluded.began_at, words = excluded.words
            WHERE (s.began_at, s.words) <> (excluded.began_at, excluded.words);
        END IF;
    END LOOP;
    INSERT INTO eventstore.search_progress VALUES (true, finish)
    ON CONFLICT (only_row) DO UPDATE SET position = finish;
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
    RETURN (SELECT (eventstore.fold_task(e.* ORDER BY e.sequence)).requested_at AS requested_at FROM eventstore.events e WHERE ((e.task_id = requested_at.task) AND (e.owner = requested_at.of_owner) AND (e.version IS NULL) AND ((e.sequence + 0) > COALESCE((SELECT s.sequence FROM eventstore.events s WHERE ((s.task_id = requested_at.task) AND (s.owner = requested_at.of_owner) AND (s.version IS NOT NULL) AND eventstore.sets_status(s.type)) ORDER BY s.version DESC LIMIT 1), (0)::bigint))));


--
-- Name: is_over(bytea, text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.is_over(of_owner bytea, task text) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((EXISTS (SELECT FROM eventstore.events WHERE ((events.task_id = is_over.task) AND (events.owner = is_over.of_owner) AND (events.version IS NULL) AND (events.type = 'task.hidden'::text)))) OR COALESCE((SELECT eventstore.is_terminal(events.state) AS is_terminal FROM eventstore.events WHERE ((events.task_id = is_over.task) AND (events.owner = is_over.of_owner) AND (events.version IS NOT NULL)) ORDER BY events.version DESC LIMIT 1), (eventstore.requested_at(of_owner, task) IS NULL)));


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
    FROM eventstore.payloads p WHERE p.idempotency_key = d.idempotency_key;
    IF FOUND THEN
        IF earlier.fingerprint IS DISTINCT FROM d.fingerprint THEN
            verdict := 'key_reused';
            RETURN;
        END IF;
        -- If the first attempt was refused, this one will be too, below.
        SELECT e.state, CASE e.type WHEN 'write.unchanged' THEN (e.more ->> 'basedOn')::integer END
        INTO state, version FROM eventstore.events e
        WHERE e.context_id = earlier.context_id AND e.owner = of_owner
          AND e.sequence = earlier.sequence AND e.type <> 'write.refused';
        IF FOUND THEN
            verdict := CASE WHEN version IS NULL THEN 'repeated' ELSE 'unchanged' END;
            sequence := earlier.sequence;
            -- The first attempt may not have reached a synchronous standby. A lock is written to
            -- the WAL, so this commit waits for the standby too.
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

    SELECT e.version, e.state, e.context_id, e.agent, e.recorded_at, EXISTS (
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
            -- A task that was made under a redacted request's id would read as redacted.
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
            -- The agent has answered, and the task waits for a person again.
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

    -- A late write is put on record, unless it says nothing new or the task has had 100 already.
    IF verdict = 'finished' AND d.body IS NOT NULL AND earlier.sequence IS NULL
        AND NOT (state = 'TASK_STATE_CANCELED' AND eventstore.state_asked(d) IS NOT DISTINCT FROM state)
    THEN
        PERFORM FROM eventstore.events r
        WHERE r.task_id = d.task_id AND r.owner = of_owner AND r.version IS NULL
          AND r.type = 'write.refused'
        OFFSET 99 LIMIT 1;
        IF NOT FOUND THEN
            verdict := 'refuse';
        END IF;
    END IF;
END $$;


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
-- Name: opens_request(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.opens_request(type text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (type = ANY (ARRAY['request.received'::text, 'request.dequeued'::text]));


--
-- Name: owner_lock(text); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.owner_lock(name text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN hashtextextended((name COLLATE "C"), (2)::bigint);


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
    ON CONFLICT (id) DO UPDATE SET sha256 = hash
    WHERE f.sha256 IS NULL AND f.owner = of_owner AND f.created_at > '-infinity';
    RETURN new_id;
END $$;


--
-- Name: read_changes(text, text, text, integer, integer, integer); Type: FUNCTION; Schema: eventstore; Owner: -
--

CREATE FUNCTION eventstore.read_changes(owner_name text, of_task text, of_agent text, after integer, count integer, bytes integer) RETURNS TABLE(latest integer, is_over boolean, version integer, state text, body text)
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
    FOR version, state, body IN
        SELECT e.version, e.state, (
            SELECT p.body FROM eventstore.payloads p
            WHERE p.task_id = e.task_id AND p.context_id = e.context_id AND p.owner = e.owner
              AND p.sequence = e.sequence
        )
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
    PERFORM pg_advisory_xact_lock(eventstore.context_lock(of_owner, of_context));
    FOR d IN SELECT jsonb_array_elements(drafts) LOOP
        task := d ->> 'task_id';
        scope := (d ->> 'links')::json -> 'redacts';
        IF task IS NOT NULL AND NOT eventstore.is_over(of_owner, task) THEN
            RAISE EXCEPTION 'task % has not ended', task USING ERRCODE = 'ES005';
        END IF;
        -- A task goes whole: what is left of a fold would be nonsense.
        IF task IS NOT NULL AND (scope -> 'subject' IS NOT NULL OR EXISTS (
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
-- Name: names; Type: TABLE; Schema: eventstore; Owner: -
--

CREATE TABLE eventstore.names (
    digest bytea NOT NULL,
    salt bytea,
    scope bytea NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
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
     JOIN eventstore.names o ON ((o.digest = c.owner)));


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
    t.redacted
   FROM (((eventstore.tasks t
     JOIN eventstore.names o ON ((o.digest = t.owner)))
     LEFT JOIN eventstore.names a ON ((a.digest = t.ended_by)))
     LEFT JOIN eventstore.names s ON ((s.digest = t.subject)))
  WHERE ((t.state IS NOT NULL) OR (t.requested_at IS NOT NULL));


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
    ((t.revoked_at IS NULL) AND ((t.owner IS NULL) OR (o.salt IS NOT NULL))) AS is_valid
   FROM (eventstore.tokens t
     LEFT JOIN eventstore.names o ON ((o.digest = t.owner)));


--
-- Name: owners; Type: VIEW; Schema: eventstore; Owner: -
--

CREATE VIEW eventstore.owners AS
 SELECT names.digest,
    names.name
   FROM eventstore.names
  WHERE (names.scope = '\x'::bytea);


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
-- Data for Name: alembic_version; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.alembic_version VALUES ('0001');


--
-- Data for Name: consumers; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.consumers VALUES ('billing', 31, 'AAAAAAAAHxX18fSvAALx');


--
-- Data for Name: contexts; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.contexts VALUES (21, '2026-12-25 17:06:58.450355+00', '2026-12-25 17:06:58.538916+00', 3, 1, 1, 0, 0, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-25 17:06:58.543883+00', '2026-12-25 17:06:58.555359+00', 2, 0, 0, 0, 0, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-25 17:06:58.558004+00', '2026-12-25 17:06:58.600966+00', 1, 0, 0, 1, 0, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.contexts VALUES (15, '2026-12-25 17:06:58.628563+00', '2026-12-25 17:06:58.696826+00', 2, 0, 1, 1, 0, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.contexts VALUES (5, '2026-12-25 17:07:01.420591+00', '2026-12-25 17:07:02.980747+00', 2, 2, 0, 0, 0, '\x7069122864051e26e603a16fa12eeb4e', 'http');


--
-- Data for Name: events; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.events VALUES (1, '2026-12-25 17:06:58.450355+00', NULL, NULL, 1, 268, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\x584a2663c897d9ce93e75414a4eec941', NULL, NULL, NULL, '\x3caf8eddc1e2d236d80a19b7b49b8e839573b946fc4486c3107d730060638318', '\x05a08651bf103fbfe861e23a98e4b4fd4f57f899292e18aa567a47497c3fd8ed');
INSERT INTO eventstore.events VALUES (2, '2026-12-25 17:06:58.46984+00', NULL, NULL, 2, 350, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, '["bc782431137c3a4665a96355b95b79cb"]', NULL, NULL, '\x6aaac5028791344815bfc9a721473f52a296c8431885f1c2416bfc56da8c36c9', '\x2e684008a05b90b5d1f06a3714b41b166d8fa1f45265126f7a49528aa54c1738');
INSERT INTO eventstore.events VALUES (3, '2026-12-25 17:06:58.474379+00', NULL, NULL, 3, 103, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '', 'task.status', 'TASK_STATE_COMPLETED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x2dd3f6e8667e27daec190050656a0cd50cc67ce60f87509f6948982cc01e3ba8', '\x0f926d51545752db120868968da841f2ecedc7e437c4014e48e1302b7ce18d64');
INSERT INTO eventstore.events VALUES (4, '2026-12-25 17:06:58.477874+00', NULL, NULL, 1, 201, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.created', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, '{"references":["first"]}', NULL, '\xa1ae45d97be50ed9b58e744a10486e06815cb413ee701f80c7676db8887c5681', '\x0b49f5a89f0cada8c35ccd2199e12deb5686731d9a110499cc67d9a073453cab');
INSERT INTO eventstore.events VALUES (5, '2026-12-25 17:06:58.479828+00', NULL, NULL, 2, 139, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x73791ec63d1e41fd97c30dab2769100e8686359d5aaebf18a491f29caeb389ae', '\x7ae8737d5c5903b91f8e9629c13c0f65ec39bc8fa37a5e9049cfd4a09b37c6f3');
INSERT INTO eventstore.events VALUES (6, '2026-12-25 17:06:58.481291+00', NULL, NULL, 3, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xb991f060c3164d9845c8cc28f46d9a1491796ef6ada2d4e2f6d3dd490520c7ad', '\x697cf661c4be6f0cc33bed293af629f546a513044609a9f92cbb65aadd44d2b7');
INSERT INTO eventstore.events VALUES (7, '2026-12-25 17:06:58.482642+00', NULL, NULL, 4, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7b09a4450d781cafe9c286f37daec8f9ef34189f0deebcbfbbb9584afa01a46c', '\x536f53a53532a7b886c8eb0587d5ce4c3e60e50aaf8c29271642bb49adb3ebdd');
INSERT INTO eventstore.events VALUES (8, '2026-12-25 17:06:58.484008+00', NULL, NULL, 5, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x80c5636ac0e652e63713b98cf7aff3691971a40db9fe86a9f451ff9257ff1c45', '\xd38407b5262dfd5f57d2f6ab8e529bca2ac82d791b43e3b7d6aa0cd9e8d625c0');
INSERT INTO eventstore.events VALUES (9, '2026-12-25 17:06:58.485163+00', NULL, NULL, 6, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xcbc56e51806655c905f56dc6e069112fd5da316cb9c434133b0f2ca13eda259d', '\x5e14dc18b411f2e23bd44e7d219d2a0329576bba4f3e233491a4b7aa53e0d74d');
INSERT INTO eventstore.events VALUES (10, '2026-12-25 17:06:58.486223+00', NULL, NULL, 7, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xed171cd253d74a8e1e878d53fa35b5fe0bd8fbc8c3a8b8dc4fb0bfaa49836c8a', '\x78762e2747eea02620166502549469c8373d3d7875050e4078cf6f5557957279');
INSERT INTO eventstore.events VALUES (11, '2026-12-25 17:06:58.487153+00', NULL, NULL, 8, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x1d3f8cd8eec7cf3a92f43a7c3643eef66f6c02c9004f88d64fb966d000c8b022', '\xabfdab5ea0cd5073e836b56be3ba95eb655812d9ba8427f28d9bd77c229d6e0f');
INSERT INTO eventstore.events VALUES (12, '2026-12-25 17:06:58.488049+00', NULL, NULL, 9, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x021715067d72980a14243bff3cf27b43095a5fecf4e734eb6ece1ab93166c04f', '\x94977c474995273852c2bd40dfb7014348cdb3899c267a0e3173f07917658a42');
INSERT INTO eventstore.events VALUES (13, '2026-12-25 17:06:58.489013+00', NULL, NULL, 10, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7b562d93daa14698f222a2bc5e2d806c5a79901809c87ba9973f28734d60c13c', '\x34c3c97137722e0a98cf3fcbe1b561a2175e75e6f782a59a156d74c7a2c82b55');
INSERT INTO eventstore.events VALUES (14, '2026-12-25 17:06:58.489843+00', NULL, NULL, 11, 135, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x4a0cf00a7bb43e1e1323d4667f216eaff74cd52ec5b84f20400d7fa62ebec49c', '\x028a19361097a90cf3718a8e6294203d8bd06c749abb2b19d06b34943c02e560');
INSERT INTO eventstore.events VALUES (15, '2026-12-25 17:06:58.490832+00', NULL, NULL, 12, 115, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.message', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x8a269b58c0f3acf4d514e76b32c01640bd21ef1433d2e7f4834c83053adeab50', '\x74471540c780f01696b77ce6aa511f7e5a40d16ec712721c24852d81223a34e8');
INSERT INTO eventstore.events VALUES (16, '2026-12-25 17:06:58.493716+00', '2026-12-25 17:06:58.49247+00', NULL, 13, 165, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'task.status', 'TASK_STATE_CANCELED', 'client', '\x584a2663c897d9ce93e75414a4eec941', 'eventstore', NULL, NULL, '{"supersededBy":"third"}', '{"replica":"replica-1"}', '\xf9512929d2b2c81c475b90fd7ffc45d6b62308630d47ce0b1b2684d2c90147bc', '\xcdab0461611808baf6e28c30634933e518a6568dd8b920d7231a8e1573b95f11');
INSERT INTO eventstore.events VALUES (17, '2026-12-25 17:06:58.516063+00', NULL, NULL, NULL, 139, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'write.refused', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"basedOn": 12, "attempted": "task.artifact"}', '\x0c4122e8473c20568ec0be12f82f5f46013df5d747e869dbfffc4f9ff0681d5e', '\x9fe6c01404db1fc9ae75a9cef9146958794342c074a59e4b876d8dc596dc0d92');
INSERT INTO eventstore.events VALUES (18, '2026-12-25 17:06:58.526577+00', NULL, NULL, 1, 202, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'third', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, '{"references":["first"]}', NULL, '\xe76c3b8138a9e183fca74f7ed6304360a3a441fb8c873f8ea79a963663aae982', '\xff8761a6cc39aaae645c062c5c3fb2660219d81a38bb89556dadd787726ed6d1');
INSERT INTO eventstore.events VALUES (19, '2026-12-25 17:06:58.530072+00', NULL, NULL, 2, 50, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'third', '', 'task.snapshot', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xd5197ea8953f1dbddc1ec03a533b840c36517b968e3387ae799ab2d90d9b1b7c', '\xb263f459630e1dc6b11792862399978d47ff6ac8c4b65865dde0c2a86c023139');
INSERT INTO eventstore.events VALUES (20, '2026-12-25 17:06:58.532488+00', NULL, NULL, NULL, 111, 1, '\x528536a011583fdbb4149af2568f9387', 'c', NULL, '', 'context.message', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\xf70ed9a05c7f66aff64899865ff7738d1cc503b01cc3e9293b78c14ca62a626d', '\xa6786834006d7e1ce18f3ec491a5a8a3519809fc1c920d7d3813c094eb2ba627');
INSERT INTO eventstore.events VALUES (21, '2026-12-25 17:06:58.538916+00', NULL, NULL, NULL, 18, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '', 'note', NULL, 'operator', '\x118efb18047bb1852b8d1581e692d888', 'eventstore', NULL, NULL, NULL, NULL, '\x4ed091988eb3217edebade4abf4591c2651f1721eaa1d745270b06545436b3c5', '\xc6bd6eb9a4a2a21aeebe86a213951ec5a82677b9b5efc18f1fb17a5d2bf59d14');
INSERT INTO eventstore.events VALUES (1, '2026-12-25 17:06:58.543883+00', NULL, NULL, 1, 173, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '', 'task.created', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x10b64ee885e07e0634fe2c97fc8e8a37598f7654385d7554d0feed085ee5195d', '\x773ecae227ea6f671972444fd766f55ca682b64466434e013335c00694ba8e75');
INSERT INTO eventstore.events VALUES (2, '2026-12-25 17:06:58.547361+00', NULL, NULL, NULL, 2, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '', 'write.unchanged', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"basedOn": 1}', '\xc351d08b47ace301d001219d69bf17524be74f1443132bfffacf48d4f6ad8dae', '\xf2251aa1784b717d159208dcf0e616438203f7805630fde2374e5b834ddb4301');
INSERT INTO eventstore.events VALUES (3, '2026-12-25 17:06:58.549618+00', NULL, NULL, 2, 141, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '', 'task.artifact', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x31e87cc18e9bc4ff159d029d164dbea9da12623359a48f411859ad7190ef33c5', '\x5838dee9dbc9d88f6a66322a350b0bb567b97ebcb299b1dd6482fa29684a8cc2');
INSERT INTO eventstore.events VALUES (4, '2026-12-25 17:06:58.552753+00', NULL, NULL, 1, 177, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'hidden', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x838dcba6e8922a528f6b43e3939eb5da38a0754192cc55ca5bf4bea5ec86ffc8', '\xae647a7148820621606edca828ccd52156ef909ed1b25ce68bce96230aa06e12');
INSERT INTO eventstore.events VALUES (5, '2026-12-25 17:06:58.555359+00', NULL, NULL, NULL, 2, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'hidden', '', 'task.hidden', NULL, 'operator', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x7deab514c754a5a978ca67c33a6464d2f7ad1e0f38ca7ce02c8e73d4acfff302', '\xdebb1fd190397fc2ba29edd8f31e0cd6d89d2916eefe3ba3d7023cc890aaf407');
INSERT INTO eventstore.events VALUES (1, '2026-12-25 17:06:58.558004+00', NULL, NULL, 1, 177, 1, '\x528536a011583fdbb4149af2568f9387', 'erased', 'gone', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\xef62f98e2e39ebeaca369fe9f4988e38', NULL, NULL, NULL, '\xd176b055243c772b746bdec2978fbfdc140dcfdd503f0b13c4683ff660b5392f', '\xa600863e234a283880b7f0b48d2ddc7815b36de610aa4f09a5978a963ad36e72');
INSERT INTO eventstore.events VALUES (2, '2026-12-25 17:06:58.56675+00', NULL, NULL, 2, 354, 1, '\x528536a011583fdbb4149af2568f9387', 'erased', 'gone', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', '\xef62f98e2e39ebeaca369fe9f4988e38', '["becee607104af7bce900b97f7365a5a7"]', NULL, NULL, '\xa887e2b7f989cd938ceeba62549143261319194722ef8985e23f783cb07bfd0e', '\x3828afc725d418fb88b968fb0ffe2463b62f100cf8a15257535fc91177ba524a');
INSERT INTO eventstore.events VALUES (3, '2026-12-25 17:06:58.569096+00', NULL, NULL, 3, 104, 1, '\x528536a011583fdbb4149af2568f9387', 'erased', 'gone', '', 'task.status', 'TASK_STATE_FAILED', 'agent', NULL, 'eventstore', '\xef62f98e2e39ebeaca369fe9f4988e38', NULL, NULL, NULL, '\xf16de00a952e65a4db53b46a5d67f9e02f5e2230bb05bcde3fd88098a941cdfa', '\x2ffe2e8e43881abfcf20bc0c53ab90028963dc9cfefa2b6f97d36760380a3574');
INSERT INTO eventstore.events VALUES (4, '2026-12-25 17:06:58.59107+00', NULL, NULL, NULL, 28, 1, '\x528536a011583fdbb4149af2568f9387', 'erased', 'gone', '', 'redaction', NULL, 'operator', NULL, 'eventstore', NULL, NULL, '{"redacts":{"scope":"subject","through":3}}', NULL, '\x4385e57c44e1f7eb788c3d4204409e70ff05626b139e065190752a36557fdc8c', '\xa0a5b370478eb8fd32777a543a1d0afebe56bca11b866fcf9cb6e36ac4628545');
INSERT INTO eventstore.events VALUES (5, '2026-12-25 17:06:58.600966+00', NULL, NULL, NULL, 28, 1, '\x528536a011583fdbb4149af2568f9387', 'erased', NULL, '', 'redaction', NULL, 'operator', NULL, 'eventstore', NULL, NULL, '{"redacts":{"scope":"subject","through":0,"subject":"ef62f98e2e39ebeaca369fe9f4988e38","erases":"ef62f98e2e39ebeaca369fe9f4988e38"}}', NULL, '\x9db3c41eda3dff1272e069646e549154e430c22f5611528d6fa0dc1fca660306', '\x15f5f1f4af0002f1c7a4abba226a8fcdd4339cf8b16f21451504a2d5bea2c540');
INSERT INTO eventstore.events VALUES (1, '2026-12-25 17:06:58.628563+00', NULL, NULL, NULL, 203, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"44607a9c1bfd426fb2d6e18f7f0478f5"}', '\xf91d54d4803355a428dfb9a47b818ab07c5170ccfce9afa9afa2d8eaf6928eff', '\xd48be24dbf3cca5a72852e8605b21f22ac057c35c0e0815484c0ce824377b30a');
INSERT INTO eventstore.events VALUES (2, '2026-12-25 17:06:58.634217+00', NULL, NULL, NULL, 86, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', '', 'request.answered', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x0602b4552d1d3025124130c453a822f2bc28ed2e65d0019de112d0442640db67', '\x3a0a6cd405cd4edd667dda428af084b4d1f8db366492a12b1a18026b5998b8e9');
INSERT INTO eventstore.events VALUES (3, '2026-12-25 17:06:58.638824+00', NULL, NULL, NULL, 222, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"12450ae1b7904c9bb00c0dc281b8d17e"}', '\xf9dad01216e9721de8369fedee1cac01440e482ac2a2c372f37aaacf841f4db6', '\xadbcf867b438ca1b8d0f3fea838ac8d0e84f35f8b698019c16ee09fc597edc5d');
INSERT INTO eventstore.events VALUES (4, '2026-12-25 17:06:58.641005+00', NULL, NULL, 1, 306, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xd7f95da10a7ad6a1cf1d354f29a2bc5d24789611022e22ce10ad3e98f95712d1', '\xfe70cc69fe7de1187b54f8f9ded10ec2dfed7220c7e06fa7a0d1c35c932cbfbb');
INSERT INTO eventstore.events VALUES (5, '2026-12-25 17:06:58.643349+00', '2026-12-25 17:06:58.642454+00', NULL, 2, 154, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'task.status', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xf2fe0c14104e582a54e68a8e88189ec18708f88fb23a60991c90a7e9bd9047d7', '\xc9d08d718357e226fb8c020a713706ce4c1602be6f9511debc8dd074736bba3b');
INSERT INTO eventstore.events VALUES (6, '2026-12-25 17:06:58.650327+00', NULL, NULL, NULL, 177, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"ab2831becf704296afc2e1587eeb1876"}', '\x6dc9a006ebadbb6818559f5609b8788a062108b7350d7adfb61012b0a299a7df', '\x90dca51e0827d7e4b070e0cdffe2a8fb701f992026d10bb9a48c45301ab2ed1d');
INSERT INTO eventstore.events VALUES (7, '2026-12-25 17:06:58.663804+00', NULL, NULL, NULL, 2, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'request.dequeued', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xa8860e730db123b5f4d72db4c33750de18927ae44b539f9187fedfbb2d84a5d7', '\x733c83c2275cb4354c2267543f1160622ff0387be4ef8db8212b10e49342df5a');
INSERT INTO eventstore.events VALUES (8, '2026-12-25 17:06:58.667175+00', '2026-12-25 17:06:58.642454+00', NULL, 3, 175, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'task.message', 'TASK_STATE_INPUT_REQUIRED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x588a109e377461f04da946f140c77f71384b973deea43ff306908451d91f7239', '\x3ac17af477225d26e6c0eca4632305a8281117a6f45320e84069e4f70dfd8dea');
INSERT INTO eventstore.events VALUES (9, '2026-12-25 17:06:58.668764+00', '2026-12-25 17:06:58.666125+00', NULL, 4, 147, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'task.status', 'TASK_STATE_WORKING', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x527bbe49c278361f0d30a22813f639b30a5e6d5b7ce2af0504c3d002a261b6f6', '\x93e47481b621a68c976a170713d2bc343cecc0317bd3d5621b8179fd8f5b7607');
INSERT INTO eventstore.events VALUES (10, '2026-12-25 17:06:58.678656+00', '2026-12-25 17:06:58.677916+00', NULL, 5, 148, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'task.status', 'TASK_STATE_CANCELED', 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\xe5e5e83bb19395db4ef0b7d611ccbeee0c76b71eb12b27d9c2dd923c1ad5f190', '\xe9fc5b3be5323c93446d106fb081019aefd602703f13e4d55ee30a87ceaeae4a');
INSERT INTO eventstore.events VALUES (11, '2026-12-25 17:06:58.686987+00', NULL, NULL, NULL, 2, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '', 'execution.stopped', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x975ae5c2f6cca16270d2ec4f5b291430a86a13e0971086a9a12ac527e3db9997', '\x2461b91ea1e0d9d36c5372bf4cd2d0fab59ae2125ce32a5689ed9833d281286d');
INSERT INTO eventstore.events VALUES (12, '2026-12-25 17:06:58.6921+00', NULL, NULL, NULL, 188, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '', 'request.received', NULL, 'client', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","request":"2989afbbc3174c80972ed81d13266165"}', '\xdb9d4766b42bf1f94974fc22f295576b28a37a42a564f0a06dd5f7d0abe1af77', '\x9f81fabb1139c81c9a5c2eb73f368db08ff021ba8da5298200d0710d1986e8aa');
INSERT INTO eventstore.events VALUES (13, '2026-12-25 17:06:58.694081+00', NULL, NULL, 1, 304, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '', 'task.created', 'TASK_STATE_SUBMITTED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","sentAsError":true}', '\x36851a010e9dad4efa7799adf750f93700ff0092a353e1e61a05ef3f344597de', '\x547d3044c98785d6d9ae902c53973546539cc8247e7dff86070106441e0b4c39');
INSERT INTO eventstore.events VALUES (14, '2026-12-25 17:06:58.695408+00', '2026-12-25 17:06:58.694942+00', NULL, 2, 178, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '', 'task.status', 'TASK_STATE_FAILED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1","sentAsError":true}', '\x9256295d0913f386913fde79707763aa35efac34c37a90c03d89f6fd7d6aedd6', '\xb19a93e1ed792e6dab9b30fa646cbcfd6e6f030b787b6be36c6634d70c829166');
INSERT INTO eventstore.events VALUES (15, '2026-12-25 17:06:58.696826+00', NULL, NULL, NULL, 170, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '', 'execution.failed', NULL, 'agent', NULL, 'eventstore', NULL, NULL, NULL, '{"replica":"replica-1"}', '\x10ba4e527edb4070303671035242d4eb8570073d9a6787ebadb0c365572fa935', '\xb13475924a52abda40bb492b06b24219922087b7ddf83ec3c957b1ab3b65525e');
INSERT INTO eventstore.events VALUES (1, '2026-12-25 17:07:01.420591+00', NULL, NULL, 1, 185, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch-redacted', '', 'task.created', 'TASK_STATE_COMPLETED', 'agent', NULL, 'eventstore', NULL, NULL, NULL, NULL, '\x228e53c94993a9db4ce7da79176af92f76ccca599b7d17d11c1febd2030b203a', '\xfa17702c4e9a7ae39892ae33da1c2c878749cddfb3bc7e0ba16171950fb0f7b8');
INSERT INTO eventstore.events VALUES (2, '2026-12-25 17:07:02.954001+00', NULL, NULL, 1, 176, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '', 'task.created', 'TASK_STATE_SUBMITTED', 'token', '\xd4998072146e345430d43dd913c5b9ff', 'eventstore', NULL, NULL, NULL, NULL, '\xd46f5ea7f483147eefd9a2445942d66755f8e2f0ca6c67485962a04ed18ad3e1', '\x61899ea16f192ff6168adf1bf751d5348c01e5e65c3df92e26d0f504a34d9ddb');
INSERT INTO eventstore.events VALUES (3, '2026-12-25 17:07:02.955227+00', NULL, NULL, 2, 143, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '', 'task.artifact', 'TASK_STATE_SUBMITTED', 'token', '\xd4998072146e345430d43dd913c5b9ff', 'eventstore', NULL, NULL, NULL, NULL, '\x0785a23a68febac9f14e9ba7b3e2e645cfe3a077fa698cabc2d60685f5715ab6', '\x58c30ffd8c3d7ec2c3ffef0dd1a660b0767a5d056ecf83c7d8104b3caa67040f');
INSERT INTO eventstore.events VALUES (4, '2026-12-25 17:07:02.955587+00', NULL, NULL, 3, 106, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '', 'task.status', 'TASK_STATE_COMPLETED', 'token', '\xd4998072146e345430d43dd913c5b9ff', 'eventstore', NULL, NULL, NULL, NULL, '\xd29649afc430a34c3754ebb680b0b8fdfb0a7446c10f371674e8e7280f0510df', '\x77f7295eaed33af4c31a09b70f166d5dc8576e766770723db2b04e7a66217cb3');
INSERT INTO eventstore.events VALUES (5, '2026-12-25 17:07:02.980747+00', NULL, NULL, NULL, 22, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch-redacted', '', 'redaction', NULL, 'token', '\xd4998072146e345430d43dd913c5b9ff', 'eventstore', NULL, NULL, '{"redacts":{"scope":"task","through":1}}', NULL, '\x6294908c8de195a6babc1f0d5136bd487f12545cb0c8192eb920b6874101910b', '\x3c2db20f59a6d5a8bebe004b17735bee865c4da73c3dd23d8b355715a17e2d3c');


--
-- Data for Name: files; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.files VALUES ('\xbc782431137c3a4665a96355b95b79cb', '2026-12-25 17:06:58.461834+00', '\x528536a011583fdbb4149af2568f9387', '\x6308f918134c936f3e7489b345c750056b34af6c1bf18557489b74dc6aeeab41', NULL, '\x612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520612066696c6520');


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.ledger VALUES (0, 1, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (1, 2, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (2, 3, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (3, 4, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (4, 5, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (5, 6, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (6, 7, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (7, 8, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (8, 9, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (9, 10, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (10, 11, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (11, 12, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (12, 13, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (13, 14, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (14, 15, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (15, 16, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (16, 17, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (17, 18, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (18, 19, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (19, 20, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (20, 21, '\x528536a011583fdbb4149af2568f9387', 'c');
INSERT INTO eventstore.ledger VALUES (21, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.ledger VALUES (22, 2, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.ledger VALUES (23, 3, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.ledger VALUES (24, 4, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.ledger VALUES (25, 5, '\x7069122864051e26e603a16fa12eeb4e', 'mine');
INSERT INTO eventstore.ledger VALUES (26, 1, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.ledger VALUES (27, 2, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.ledger VALUES (28, 3, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.ledger VALUES (29, 4, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.ledger VALUES (30, 5, '\x528536a011583fdbb4149af2568f9387', 'erased');
INSERT INTO eventstore.ledger VALUES (31, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (32, 2, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (33, 3, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (34, 4, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (35, 5, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (36, 6, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (37, 7, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (38, 8, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (39, 9, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (40, 10, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (41, 11, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (42, 12, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (43, 13, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (44, 14, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (45, 15, '\x7069122864051e26e603a16fa12eeb4e', 'served');
INSERT INTO eventstore.ledger VALUES (46, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http');
INSERT INTO eventstore.ledger VALUES (47, 2, '\x7069122864051e26e603a16fa12eeb4e', 'http');
INSERT INTO eventstore.ledger VALUES (48, 3, '\x7069122864051e26e603a16fa12eeb4e', 'http');
INSERT INTO eventstore.ledger VALUES (49, 4, '\x7069122864051e26e603a16fa12eeb4e', 'http');
INSERT INTO eventstore.ledger VALUES (50, 5, '\x7069122864051e26e603a16fa12eeb4e', 'http');


--
-- Data for Name: log; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.log VALUES (true, '\x4d1b214300e541968165f74415d91f5b', '\x2a707f6081eb4e45aa2821a7e1810e05', 1, 1);


--
-- Data for Name: names; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.names VALUES ('\x528536a011583fdbb4149af2568f9387', '\x8977874897a649658cab905e1db5a398', '\x', 'acme');
INSERT INTO eventstore.names VALUES ('\x584a2663c897d9ce93e75414a4eec941', '\x4b4f5534ab4e4a01b3c1cc75e0db5732', '\x528536a011583fdbb4149af2568f9387', 'user-1');
INSERT INTO eventstore.names VALUES ('\x118efb18047bb1852b8d1581e692d888', '\x8528bb6966e440bc8803b415033bd9b9', '\x00', 'on-call');
INSERT INTO eventstore.names VALUES ('\x7069122864051e26e603a16fa12eeb4e', '\x0a2c7d2fa48f41e5ae2369827a263a01', '\x', '');
INSERT INTO eventstore.names VALUES ('\xef62f98e2e39ebeaca369fe9f4988e38', NULL, '\x528536a011583fdbb4149af2568f9387', '[erased ef62f98e2e39ebeaca369fe9f4988e38]');
INSERT INTO eventstore.names VALUES ('\xd4998072146e345430d43dd913c5b9ff', '\xc1c6eb21a86743ce81ad914f9cb2095c', '\x00', 'operator');


--
-- Data for Name: payloads; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.payloads VALUES (1, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '\x38e5a91e32e04e85adc38a70f4f72e75', '\x0663785a0f4745fa72c9929b73e8a091', NULL, NULL, '{"frame":{"task":{"id":"first","contextId":"c","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-heat pumps","role":"ROLE_USER","parts":[{"text":"heat pumps"}]}],"metadata":{"nul":"a\u0000b","emoji":"🙂","big":1180591620717411303424,"empty":{}}}}}');
INSERT INTO eventstore.payloads VALUES (2, 2, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '\x0992a3d2fb214f74920cd6d073d44c30', '\x0663785a0faa13df9f23c2a75c0b38ea', NULL, '{"\\xbc782431137c3a4665a96355b95b79cb"}', '{"frame":{"artifactUpdate":{"taskId":"first","artifact":{"artifactId":"a","parts":[{"raw":"","filename":"f.bin"}]},"append":false,"contextId":"c"}},"files":[{"path":["frame","artifactUpdate","artifact","parts",0,"raw"],"size":70000,"id":"bc782431137c3a4665a96355b95b79cb","sha256":"6308f918134c936f3e7489b345c750056b34af6c1bf18557489b74dc6aeeab41"}]}');
INSERT INTO eventstore.payloads VALUES (3, 3, '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '\xdca2bf7d4cdc4b48a12b4160988c72d3', '\x0663785a0fcb94b8a6a1ee94f142d77a', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"first","status":{"state":"TASK_STATE_COMPLETED"},"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x405486c2bbc74f4dac2e3a9003b3cfdc', '\x0663785a0fd95bb4ca74163b7afc660c', NULL, NULL, '{"frame":{"task":{"id":"second","contextId":"c","status":{"state":"TASK_STATE_WORKING"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}],"referenceTaskIds":["first"]}]}}}');
INSERT INTO eventstore.payloads VALUES (5, 2, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x7f45b5d17f684ecf9a84b93c3d51bb9e', '\x0663785a0fe148dae6b24b5948405571', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"partial "}]},"append":false,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (6, 3, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x57ac7dac5f0f43a09467d06fc6d9885b', '\x0663785a0fe72059df97411b72a6b712', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (7, 4, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\xe494a3d1e0bf469ca8a855804a427a34', '\x0663785a0feca397af6cc1698cb3acd8', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (8, 5, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x5cd51e82246d4c1393977d93c5de4641', '\x0663785a0ff19178db8811991f0eec28', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (9, 6, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\xe6a5fd27ec654290940525533e35ba89', '\x0663785a0ff673f92b6b4f4d68ce8aff', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (10, 7, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\xbd2826f98b4d4045b7c72740ab169eff', '\x0663785a0ffac85a7da324d18ca8cc28', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (11, 8, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x495ce500e4134b7a8d3c81f8496798c8', '\x0663785a0ffe815fedfed2bc0abda4bd', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (12, 9, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\xf1455a0e8d8b46638426c02a8048313f', '\x0663785a10021061fb5d971a2befd532', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (13, 10, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x01f1639f0b344f67b09f41dd518c9fb7', '\x0663785a1005be8289c2a7e861669314', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (14, 11, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x58fe0bb0721a4f6ebd0db61fac767657', '\x0663785a10092ba3f635174392a56bb7', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"word "}]},"append":true,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (15, 12, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x1eff9ab91d044102bde8f145b368b2a6', '\x0663785a100caba74572c534497cbeb5', NULL, NULL, '{"frame":{"message":{"messageId":"m-and more","taskId":"second","role":"ROLE_USER","parts":[{"text":"and more"}]}}}');
INSERT INTO eventstore.payloads VALUES (16, 13, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x1f3eb172cdc0427191279ee377ef5710', '\x0663785a1014b59d387a2b98c6416786', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"second","contextId":"c","status":{"state":"TASK_STATE_CANCELED","timestamp":"2026-12-25T17:06:58.492470Z"}}},"reason":"reworded"}');
INSERT INTO eventstore.payloads VALUES (17, NULL, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x3d895362b0e9440d8bb3a4f3a49d5ece', '\x0663785a101f7fffb481857f36d9e5df', NULL, NULL, '{"frame":{"artifactUpdate":{"taskId":"second","artifact":{"artifactId":"a","parts":[{"text":"too late"}]},"append":false,"contextId":"c"}}}');
INSERT INTO eventstore.payloads VALUES (18, 1, '\x528536a011583fdbb4149af2568f9387', 'c', 'third', '\xbdfdaaa274444ab2a91d22bccb954c8a', '\x0663785a109615eafadf221ddc8cacd2', NULL, NULL, '{"frame":{"task":{"id":"third","contextId":"c","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}],"referenceTaskIds":["first"]}]}}}');
INSERT INTO eventstore.payloads VALUES (19, 2, '\x528536a011583fdbb4149af2568f9387', 'c', 'third', '\xf25a915c3fa3478ab0886371e82cab56', '\x0663785a10a49f59a9800acbfee6e208', NULL, NULL, '{"patch":[{"path":["metadata"],"set":{"step":2}}]}');
INSERT INTO eventstore.payloads VALUES (20, NULL, '\x528536a011583fdbb4149af2568f9387', 'c', '', '\xbbc78260535d499db0a8262653654cfd', '\x0663785a10ad14ea0710fee099f46769', NULL, NULL, '{"frame":{"message":{"messageId":"m-no task","contextId":"c","role":"ROLE_USER","parts":[{"text":"no task"}]}}}');
INSERT INTO eventstore.payloads VALUES (21, NULL, '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '\x455ed030d77146fc92c2bc5baadad798', '\x0663785a10c59540bf8c6a761082116a', NULL, NULL, '{"text":"Checked"}');
INSERT INTO eventstore.payloads VALUES (1, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '\xd47e976ecf694509af0ee6e9824881ad', '\x0663785a10d9bab083ef588ac0509135', NULL, NULL, '{"frame":{"task":{"id":"open","contextId":"mine","status":{"state":"TASK_STATE_WORKING"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '\x9dad9d58c5484e49b728a0bf1c455ac2', '\x1c3e847463ad2dbc111ca30546bc1261', '\xaf458c02b9e59ea59eb5042857f99c47', NULL, '{}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '\x6039dfeaefed4496bc35df4e90613e74', '\x498257d63e33086b1ed62d85e989440d', '\xa1e38674076e3f0ff2ea4ad6afead9b4', NULL, '{"frame":{"artifactUpdate":{"taskId":"open","artifact":{"artifactId":"keyed","parts":[{"text":"keyed"}]},"append":false,"contextId":"mine"}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'hidden', '\x95a0b4d046c64843beaa518fc845a755', '\x0663785a10fc8a3255b92a5e421570f9', NULL, NULL, '{"frame":{"task":{"id":"hidden","contextId":"mine","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'hidden', '\x2b699f8553af4d86b131a25bd1e4f2cc', '\x0663785a1107dc7fdfb4905bee578dd4', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (4, NULL, '\x528536a011583fdbb4149af2568f9387', 'erased', 'gone', '\x34f5a7961c3e435b846ae03f65633070', '\x0663785a117494859b2d5fc1ef2fa63c', NULL, NULL, '{"reason":"Erasure request"}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\x528536a011583fdbb4149af2568f9387', 'erased', '', '\x862753998be5446db42a55404bfdfc86', '\x0663785a1174b7c2c3f4bd0fb402392f', NULL, NULL, '{"reason":"Erasure request"}');
INSERT INTO eventstore.payloads VALUES (1, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', '\x665d5149cfa24264b744e10781221370', '\x0663785a12142516c281ab6a32250173', NULL, NULL, '{"request":{"message":{"messageId":"f249d9cf-a26a-489e-b8ff-d9bec1975772","contextId":"served","taskId":"f6f6d32c-ae70-44aa-94aa-f9048f4a7030","role":"ROLE_USER","parts":[{"text":"[\"reply hello\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (2, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', '\x5c1ac171ffa44bdcab946204c63ee754', '\x0663785a123a5594a7f497a61c47c980', NULL, NULL, '{"frame":{"message":{"messageId":"r","role":"ROLE_AGENT","parts":[{"text":"hello"}]}}}');
INSERT INTO eventstore.payloads VALUES (3, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\xd598e44fa021455395085299834572b1', '\x0663785a124a6963269195cb4f28040d', NULL, NULL, '{"request":{"message":{"messageId":"d71d8d4a-287f-47c9-8962-63e32032ef02","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\", \"wait go\"]"}],"metadata":{"id":"talk"}}}}');
INSERT INTO eventstore.payloads VALUES (5, 2, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x4895d5f2c1554304b03bf305bd64fd4d', '\x0663785a125f2d2cb0a90600b1826c2b', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_INPUT_REQUIRED","timestamp":"2026-12-25T17:06:58.642454Z"}}}}');
INSERT INTO eventstore.payloads VALUES (4, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x94a158023e404919b83ee4fc95878bfb', '\x0663785a1255b8852760329892adda41', NULL, NULL, '{"frame":{"task":{"id":"talk","contextId":"served","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"d71d8d4a-287f-47c9-8962-63e32032ef02","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"task\", \"input-required\", \"wait go\"]"}],"metadata":{"id":"talk"}}]}}}');
INSERT INTO eventstore.payloads VALUES (8, 3, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\xd7b67a24e21a44c9b21ab46999d54459', '\x0663785a12bc26c68d569d8a8a7be26a', NULL, NULL, '{"frame":{"message":{"messageId":"2b27b06b-e024-425b-b89e-36de00623b96","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"working\", \"hang\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (9, 4, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\xf584e382bd2d4539aa724d8fb80e35e9', '\x0663785a12c3664bb984d59f4a910e31', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_WORKING","timestamp":"2026-12-25T17:06:58.666125Z"}}}}');
INSERT INTO eventstore.payloads VALUES (10, 5, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x6125d1e1f4b74704bebed6b2bb68b4de', '\x0663785a12e907d4b7a31a6e13e7ba85', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"talk","contextId":"served","status":{"state":"TASK_STATE_CANCELED","timestamp":"2026-12-25T17:06:58.677916Z"}}}}');
INSERT INTO eventstore.payloads VALUES (11, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x57dc8f8ce93440d4939d897567335dca', '\x0663785a1309fb0afca26741ef80cc1e', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (12, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '\xc718ae8cdcb843f781c4bd80457a032e', '\x0663785a131b69cabb9bbea6b0875f31', NULL, NULL, '{"request":{"message":{"messageId":"ce9568ab-01bc-4d13-9cdf-93be2b4591a7","contextId":"served","taskId":"aa8f7607-0aac-4315-b7c9-de48911820a6","role":"ROLE_USER","parts":[{"text":"[]"}]}}}');
INSERT INTO eventstore.payloads VALUES (13, 1, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '\x42f5a1411f044fc78d09488385e6d372', '\x0663785a1326162346e683a684eca882', NULL, NULL, '{"frame":{"task":{"id":"aa8f7607-0aac-4315-b7c9-de48911820a6","contextId":"served","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"ce9568ab-01bc-4d13-9cdf-93be2b4591a7","contextId":"served","taskId":"aa8f7607-0aac-4315-b7c9-de48911820a6","role":"ROLE_USER","parts":[{"text":"[]"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (14, 2, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '\x4fb265d5b9d0446a9da105c1eee39bea', '\x0663785a132bc1a9ddb1f1dd271d2a42', NULL, NULL, '{"frame":{"statusUpdate":{"taskId":"aa8f7607-0aac-4315-b7c9-de48911820a6","contextId":"served","status":{"state":"TASK_STATE_FAILED","timestamp":"2026-12-25T17:06:58.694942Z"}}}}');
INSERT INTO eventstore.payloads VALUES (15, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'aa8f7607-0aac-4315-b7c9-de48911820a6', '\x813ddfe0eb7d40fe83117524f978070e', '\x0663785a133100d6ef8a50cc09a3ad70', NULL, NULL, '{"error":{"type":"RuntimeError","message":"it broke","traceback":"Traceback (most recent call last):\n  File \"<stdin>\", line 37, in execute\nRuntimeError: it broke\n"}}');
INSERT INTO eventstore.payloads VALUES (6, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x93f7026c53e74130a3aba7461e8bb1c8', '\x0663785a1278dc26275778a7158cf36e', NULL, NULL, '{"request":{"message":{"messageId":"2b27b06b-e024-425b-b89e-36de00623b96","contextId":"served","taskId":"talk","role":"ROLE_USER","parts":[{"text":"[\"working\", \"hang\"]"}]}}}');
INSERT INTO eventstore.payloads VALUES (7, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '\x184ebb291f914fdda606f0730979c2e9', '\x0663785a12aece569af8484d449cfb60', NULL, NULL, '{}');
INSERT INTO eventstore.payloads VALUES (2, 1, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '\xdef36d1cc39b4f3a85048d7985c6af68', '\x00f5d5c8a06fbf027b623c4d7adf4586', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"task":{"id":"batch","contextId":"http","status":{"state":"TASK_STATE_SUBMITTED"},"history":[{"messageId":"m-do it","role":"ROLE_USER","parts":[{"text":"do it"}]}]}}}');
INSERT INTO eventstore.payloads VALUES (3, 2, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '\x0a8a32dd8d034e06a1a98912c2d94b1c', '\x6a71403ea5f9b97c375976c143af9cb8', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"artifactUpdate":{"taskId":"batch","artifact":{"artifactId":"a","parts":[{"text":"in a batch"}]},"append":false,"contextId":"http"}}}');
INSERT INTO eventstore.payloads VALUES (4, 3, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '\x5c17810048a34d469c6c59fe6de4c04f', '\x44420bd196f020ac3f3572a8765d84d4', '\xe73f930f021c0fb7efed1dcd0a263bf8', NULL, '{"frame":{"statusUpdate":{"taskId":"batch","status":{"state":"TASK_STATE_COMPLETED"},"contextId":"http"}}}');
INSERT INTO eventstore.payloads VALUES (5, NULL, '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch-redacted', '\xd4654bfc8e544887b3c0963a46e7fe29', '\x0663785a547f002f98fc91cf1d457093', NULL, NULL, '{"reason":"over HTTP"}');


--
-- Data for Name: receipts; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.receipts VALUES ('\x98147c2434a245b6e3782083c0ddab8f', '\xe2389476f0cc6caad5412e7c8835b780', '{"dryRun":false,"contexts":1,"tasks":1,"payloads":1,"bytes":185,"files":0,"names":0,"examples":[]}');


--
-- Data for Name: search; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.532488+00', '\x528536a011583fdbb4149af2568f9387', 'c', '', '''no'' ''task''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.450355+00', '\x528536a011583fdbb4149af2568f9387', 'c', 'first', '''bin'' ''f'' ''heat'' ''pumps''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.477874+00', '\x528536a011583fdbb4149af2568f9387', 'c', 'second', '''and'' ''checked'' ''do'' ''it'' ''more'' ''partial'' ''reworded'' ''word''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.526577+00', '\x528536a011583fdbb4149af2568f9387', 'c', 'third', '''do'' ''it''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.552753+00', '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'hidden', '''do'' ''it''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.543883+00', '\x7069122864051e26e603a16fa12eeb4e', 'mine', 'open', '''do'' ''it'' ''keyed''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.628563+00', '\x7069122864051e26e603a16fa12eeb4e', 'served', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', '''hello'' ''reply''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:06:58.638824+00', '\x7069122864051e26e603a16fa12eeb4e', 'served', 'talk', '''go'' ''hang'' ''input'' ''required'' ''task'' ''wait'' ''working''');
INSERT INTO eventstore.search VALUES ('2026-12-25 17:07:02.954001+00', '\x7069122864051e26e603a16fa12eeb4e', 'http', 'batch', '''a'' ''batch'' ''do'' ''in'' ''it''');


--
-- Data for Name: search_progress; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.search_progress VALUES (true, 51);


--
-- Data for Name: tasks; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.tasks VALUES (1, '2026-12-25 17:06:58.450355+00', '2026-12-25 17:06:58.474379+00', NULL, '2026-12-25 17:06:58.474379+00', NULL, 3, 0, 0, false, false, '\x528536a011583fdbb4149af2568f9387', 'first', 'c', '', 'TASK_STATE_COMPLETED', '\x584a2663c897d9ce93e75414a4eec941', 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (18, '2026-12-25 17:06:58.526577+00', '2026-12-25 17:06:58.530072+00', NULL, NULL, NULL, 2, 0, 0, false, false, '\x528536a011583fdbb4149af2568f9387', 'third', 'c', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (4, '2026-12-25 17:06:58.477874+00', '2026-12-25 17:06:58.493716+00', '2026-12-25 17:06:58.49247+00', '2026-12-25 17:06:58.493716+00', NULL, 13, 0, 1, false, false, '\x528536a011583fdbb4149af2568f9387', 'second', 'c', '', 'TASK_STATE_CANCELED', NULL, 'client', '\x584a2663c897d9ce93e75414a4eec941', NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-25 17:06:58.543883+00', '2026-12-25 17:06:58.549618+00', NULL, NULL, NULL, 2, 0, 0, false, false, '\x7069122864051e26e603a16fa12eeb4e', 'open', 'mine', '', 'TASK_STATE_WORKING', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (4, '2026-12-25 17:06:58.552753+00', '2026-12-25 17:06:58.552753+00', NULL, NULL, NULL, 1, 0, 0, true, false, '\x7069122864051e26e603a16fa12eeb4e', 'hidden', 'mine', '', 'TASK_STATE_SUBMITTED', NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-25 17:06:58.558004+00', '2026-12-25 17:06:58.569096+00', NULL, '2026-12-25 17:06:58.569096+00', NULL, 3, 0, 0, false, true, '\x528536a011583fdbb4149af2568f9387', 'gone', 'erased', '', 'TASK_STATE_FAILED', '\xef62f98e2e39ebeaca369fe9f4988e38', 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-25 17:06:58.628563+00', '2026-12-25 17:06:58.628563+00', NULL, NULL, NULL, 0, 0, 0, false, false, '\x7069122864051e26e603a16fa12eeb4e', 'f6f6d32c-ae70-44aa-94aa-f9048f4a7030', 'served', '', NULL, NULL, NULL, NULL, NULL);
INSERT INTO eventstore.tasks VALUES (3, '2026-12-25 17:06:58.638824+00', '2026-12-25 17:06:58.678656+00', '2026-12-25 17:06:58.677916+00', '2026-12-25 17:06:58.678656+00', NULL, 5, 0, 0, false, false, '\x7069122864051e26e603a16fa12eeb4e', 'talk', 'served', '', 'TASK_STATE_CANCELED', NULL, 'client', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (12, '2026-12-25 17:06:58.6921+00', '2026-12-25 17:06:58.695408+00', '2026-12-25 17:06:58.694942+00', '2026-12-25 17:06:58.695408+00', NULL, 2, 0, 0, false, false, '\x7069122864051e26e603a16fa12eeb4e', 'aa8f7607-0aac-4315-b7c9-de48911820a6', 'served', '', 'TASK_STATE_FAILED', NULL, 'agent', NULL, NULL);
INSERT INTO eventstore.tasks VALUES (2, '2026-12-25 17:07:02.954001+00', '2026-12-25 17:07:02.955587+00', NULL, '2026-12-25 17:07:02.955587+00', NULL, 3, 0, 0, false, false, '\x7069122864051e26e603a16fa12eeb4e', 'batch', 'http', '', 'TASK_STATE_COMPLETED', NULL, 'token', '\xd4998072146e345430d43dd913c5b9ff', NULL);
INSERT INTO eventstore.tasks VALUES (1, '2026-12-25 17:07:01.420591+00', '2026-12-25 17:07:01.420591+00', NULL, '2026-12-25 17:07:01.420591+00', NULL, 1, 0, 0, false, true, '\x7069122864051e26e603a16fa12eeb4e', 'batch-redacted', 'http', '', 'TASK_STATE_COMPLETED', NULL, 'agent', NULL, NULL);


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: eventstore; Owner: -
--

INSERT INTO eventstore.tokens VALUES ('2026-12-25 17:06:59.431627+00', NULL, 'operator', 'operator', NULL, '\x14155ccee6b32e1e5d58e93d2a2e347ea0372dfa8f36c995a906a232d3f4c886');
INSERT INTO eventstore.tokens VALUES ('2026-12-25 17:07:00.109483+00', NULL, 'acme', 'auditor', '\x528536a011583fdbb4149af2568f9387', '\x63206eec6295218cf9439bcf54bb1bd9c00811e0c0b84b5b38ddf50be8087e47');
INSERT INTO eventstore.tokens VALUES ('2026-12-25 17:07:00.721942+00', '2026-12-25 17:07:01.387823+00', 'revoked', 'writer', NULL, '\xa8567d0fabd7cef4e29db810b22c0b7a1846b0a829ca6b128a71043758237287');


--
-- Data for Name: tree; Type: TABLE DATA; Schema: eventstore; Owner: -
--



--
-- Data for Name: unsealed; Type: TABLE DATA; Schema: eventstore; Owner: -
--



--
-- Name: unsealed_id_seq; Type: SEQUENCE SET; Schema: eventstore; Owner: -
--

SELECT pg_catalog.setval('eventstore.unsealed_id_seq', 49, true);


--
-- Name: alembic_version alembic_version_pkc; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);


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
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);


--
-- Name: files files_sha256_owner_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.files
    ADD CONSTRAINT files_sha256_owner_key UNIQUE (sha256, owner);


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
-- Name: payloads payloads_idempotency_key_key; Type: CONSTRAINT; Schema: eventstore; Owner: -
--

ALTER TABLE ONLY eventstore.payloads
    ADD CONSTRAINT payloads_idempotency_key_key UNIQUE (idempotency_key);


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
-- Name: contexts_by_creation; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX contexts_by_creation ON eventstore.contexts USING btree (created_at) WHERE (created_at > '-infinity'::timestamp with time zone);


--
-- Name: contexts_of_owner; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX contexts_of_owner ON eventstore.contexts USING btree (owner, created_at) WHERE (octet_length(owner) > 0);


--
-- Name: events_beside_task; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX events_beside_task ON eventstore.events USING btree (task_id, owner, type, sequence) WHERE ((version IS NULL) AND (task_id IS NOT NULL));


--
-- Name: events_one_per_version; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE UNIQUE INDEX events_one_per_version ON eventstore.events USING btree (task_id, owner, version) WHERE (version IS NOT NULL);


--
-- Name: events_redactions; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX events_redactions ON eventstore.events USING btree (owner, context_id) WHERE (type = 'redaction'::text);


--
-- Name: payloads_by_file; Type: INDEX; Schema: eventstore; Owner: -
--

CREATE INDEX payloads_by_file ON eventstore.payloads USING gin (files) WHERE (files IS NOT NULL);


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
-- Name: FUNCTION append(drafts jsonb, wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.append(drafts jsonb, wait boolean) FROM PUBLIC;


--
-- Name: FUNCTION append_changes(changes jsonb, rest jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.append_changes(changes jsonb, rest jsonb) FROM PUBLIC;


--
-- Name: FUNCTION drop_unused_files(of_owner bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.drop_unused_files(of_owner bytea) FROM PUBLIC;


--
-- Name: FUNCTION erase_name(erased bytea, of_owner bytea, since bigint); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) FROM PUBLIC;


--
-- Name: FUNCTION forget_file(gone bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.forget_file(gone bytea) FROM PUBLIC;


--
-- Name: FUNCTION index_words(start bigint, finish bigint, threads json); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.index_words(start bigint, finish bigint, threads json) FROM PUBLIC;


--
-- Name: FUNCTION keep_receipt(its_key bytea, its_fingerprint bytea, its_report text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.keep_receipt(its_key bytea, its_fingerprint bytea, its_report text) FROM PUBLIC;


--
-- Name: FUNCTION put_file(new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.put_file(new_id bytea, owner_name text, hash bytea, in_bucket text, content bytea) FROM PUBLIC;


--
-- Name: FUNCTION redact(of_owner bytea, of_context text, drafts jsonb); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) FROM PUBLIC;


--
-- Name: FUNCTION refold(owners bytea[], context_ids text[], wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.refold(owners bytea[], context_ids text[], wait boolean) FROM PUBLIC;


--
-- Name: FUNCTION save_cursor(consumer text, at_position bigint, its_cursor text); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.save_cursor(consumer text, at_position bigint, its_cursor text) FROM PUBLIC;


--
-- Name: FUNCTION seal(most integer, wait boolean); Type: ACL; Schema: eventstore; Owner: -
--

REVOKE ALL ON FUNCTION eventstore.seal(most integer, wait boolean) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


