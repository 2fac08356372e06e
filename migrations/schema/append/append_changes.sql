-- The fast path for most appends: changes to tasks, without files, each in a context of its own.
-- They are stored by a few statements for all of them, where `append_drafts` takes a dozen for each.
-- It only ever stores. Any other outcome, and the `rest` of the batch, is left to `append_drafts`,
-- and a property test holds the two paths to the same record.
--
-- Answers as `append` does, for the changes and then for the rest.
CREATE FUNCTION eventstore.append_changes(changes jsonb, rest jsonb) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
SET jit = off
SET lock_timeout = '200ms'
AS $$
DECLARE
    owner_name text;
    of_owner bytea;
    -- NULL for a change that is left to the general path.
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
            -- Only a caller's own key may have been used for another change.
            WHEN d.fingerprint IS NULL AND d.idle_for IS NULL AND d.needs_open_request IS NULL AND CASE
                -- A new task in a new context.
                WHEN d.type = 'task.created' THEN head.sequence IS NULL AND d.expected_version = 0
                 AND eventstore.is_unused_task_id(d.task_id, owners[d.ordinality])
                -- If the context's last event is the version that this one follows, nothing has
                -- hidden the task since, and this is no retry.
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
                delegated_from = coalesce(t.delegated_from, e.links -> 'delegatedFrom' ->> 'taskId'),
                agent = coalesce(nullif(t.agent, ''), e.agent)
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

    IF endings > 0 THEN
        PERFORM eventstore.track_ending(e) FROM unnest(stored) e WHERE eventstore.is_terminal(e.state);
    END IF;

    IF rest = '[]' AND cardinality(stored) = jsonb_array_length(changes) THEN
        RETURN answers;
    END IF;
    RETURN eventstore.append_remainder(changes || rest, coalesce(numbers, '{}'), answers::json);
END $$;
