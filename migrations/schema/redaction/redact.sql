-- Remove content, and put that on record, in one transaction and one context. Each draft is a
-- redaction event, whose `redacts` link says what it covers. One that would remove nothing is left
-- out, unless it says that a name is erased and the context's last event does not. A task's link without
-- `through` is given the task's last event, which late writes move until the lock is held. Answers with the
-- number of payloads removed from Postgres. The archive's files are left to the caller, in `rewrites_due`.
CREATE OR REPLACE FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER
SET enable_seqscan = off
SET plan_cache_mode = force_generic_plan
AS $$
DECLARE
    tasks constant text[] := ARRAY(SELECT jsonb_array_elements(drafts) ->> 'task_id');
    scopes constant json[] := ARRAY(SELECT (jsonb_array_elements(drafts) ->> 'links')::json -> 'redacts');
    holds text[];
    d jsonb;
    task text;
    scope json;
    doomed bigint[];
    first_doomed bigint;
    answer text;
    removed bigint := 0;
    touched text[];
BEGIN
    PERFORM eventstore.require_schema(drafts);
    PERFORM pg_advisory_xact_lock_shared(eventstore.archive_lock());
    PERFORM eventstore.lock_holds(of_owner, of_context, tasks, scopes);
    PERFORM eventstore.lock_context(of_owner, of_context, true);
    PERFORM eventstore.take_lock(of_owner, eventstore.delegation_lock(of_context), false, true);
    holds := eventstore.holds_on(of_owner, of_context, tasks, scopes);
    FOR i IN 1 .. cardinality(tasks) LOOP
        d := drafts -> (i - 1);
        task := tasks[i];
        scope := scopes[i];
        IF task IS NOT NULL AND scope ->> 'through' IS NULL THEN
            scope := jsonb_set(scope::jsonb, '{through}', to_jsonb(coalesce((
                SELECT * FROM eventstore.last_payload(of_owner, of_context, task)
            ), 0)));
            d := d || jsonb_build_object('links', jsonb_build_object('redacts', scope)::text);
        END IF;
        IF task IS NOT NULL AND NOT eventstore.is_over(of_owner, task) THEN
            RAISE EXCEPTION 'task % has not ended', task USING ERRCODE = 'ES005';
        END IF;
        -- A task goes whole: what is left of a fold would be nonsense.
        IF task IS NOT NULL AND (scope -> 'subject' IS NOT NULL OR scope -> 'only' IS NOT NULL OR EXISTS (
            SELECT FROM eventstore.events WHERE task_id = task AND owner = of_owner
              AND version IS NOT NULL AND sequence + 0 > (scope ->> 'through')::bigint
        )) THEN
            RAISE EXCEPTION 'task % cannot be redacted in part', task USING ERRCODE = 'ES005';
        END IF;

        doomed := ARRAY(
            SELECT p.sequence FROM eventstore.payloads p
            WHERE p.task_id = coalesce(task, '') AND p.context_id = of_context AND p.owner = of_owner
              AND p.sequence BETWEEN (SELECT eventstore.covers_from(scope)) AND (scope ->> 'through')::bigint
              AND (SELECT eventstore.covers(scope, ROW(e.*)) FROM eventstore.events e
                   WHERE (e.context_id, e.owner, e.sequence) = (of_context, of_owner, p.sequence))
            ORDER BY p.sequence
        );
        SELECT least(doomed[1], min(first_sequence)) INTO first_doomed FROM eventstore.unredacted_moves
        WHERE task_id = task AND owner = of_owner AND first_sequence <= (scope ->> 'through')::bigint;
        CONTINUE WHEN first_doomed IS NULL AND (scope -> 'erases' IS NULL OR (
            SELECT links -> 'redacts' ->> 'erases' FROM eventstore.events
            WHERE context_id = of_context AND owner = of_owner ORDER BY sequence DESC LIMIT 1
        ) = scope ->> 'erases');
        PERFORM eventstore.refuse_if_held(holds[i]);

        answer := eventstore.append_drafts(jsonb_build_array(d || jsonb_build_object(
            'type', 'redaction', 'context_id', of_context,
            'owner', (SELECT name FROM eventstore.owners WHERE digest = of_owner)
        )), true, true)::json -> 0 ->> 0;
        IF answer <> 'stored' THEN
            RAISE EXCEPTION 'the redaction was not recorded: %', answer USING ERRCODE = 'ES005';
        END IF;
        DELETE FROM eventstore.payloads
        WHERE task_id = coalesce(task, '') AND context_id = of_context AND owner = of_owner
          AND sequence BETWEEN doomed[1] AND doomed[cardinality(doomed)] AND sequence + 0 = ANY (doomed);
        INSERT INTO eventstore.rewrites_due (segment, owner)
        SELECT segment, owner FROM eventstore.segment_contexts
        WHERE context_id = of_context AND owner = of_owner AND last_sequence >= first_doomed
          AND first_sequence <= (scope ->> 'through')::bigint;
        touched := touched || coalesce(task, '');
        removed := removed + cardinality(doomed);
    END LOOP;

    DELETE FROM eventstore.request_digests WHERE task_id = ANY (touched) AND owner = of_owner;
    DELETE FROM eventstore.webhooks WHERE task_id = ANY (touched) AND owner = of_owner;
    DELETE FROM eventstore.parked WHERE task_id = ANY (touched) AND owner = of_owner;
    DELETE FROM eventstore.absences WHERE task_id = ANY (touched) AND owner = of_owner;
    DELETE FROM eventstore.remote_children WHERE task_id = ANY (touched) AND owner = of_owner;
    DELETE FROM eventstore.affinities WHERE task_id = ANY (touched) AND owner = of_owner;
    -- Last, since every owner's search needs this lock.
    PERFORM pg_advisory_xact_lock(eventstore.search_lock());
    DELETE FROM eventstore.search WHERE task_id = ANY (touched) AND context_id = of_context AND owner = of_owner;
    RETURN removed;
END $$;

-- Whether a task can change no more: it has ended or is hidden, or it is a request that is over and
-- made no task.
CREATE OR REPLACE FUNCTION eventstore.is_over(of_owner bytea, task text) RETURNS boolean
LANGUAGE plpgsql STABLE
SET enable_seqscan = off
AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM eventstore.events
        WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'task.hidden'
    ) OR coalesce(
        (SELECT eventstore.is_terminal(state) FROM eventstore.head_of(of_owner, task)),
        eventstore.requested_at(of_owner, task) IS NULL
    );
END $$;
