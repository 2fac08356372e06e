-- Remove content, and put that on record, in one transaction and one context. Each draft is a
-- redaction event, whose `redacts` link says what it covers. One that would remove nothing is left
-- out, unless it says that a name is erased and the context's last event does not. Answers with the number of
-- payloads removed.
CREATE FUNCTION eventstore.redact(of_owner bytea, of_context text, drafts jsonb) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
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

-- Whether a task can change no more: it has ended or is hidden, or it is a request that is over and
-- made no task.
CREATE FUNCTION eventstore.is_over(of_owner bytea, task text) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (
    SELECT FROM eventstore.events
    WHERE task_id = task AND owner = of_owner AND version IS NULL AND type = 'task.hidden'
) OR coalesce(
    (SELECT eventstore.is_terminal(state) FROM eventstore.events
     WHERE task_id = task AND owner = of_owner AND version IS NOT NULL
     ORDER BY version DESC LIMIT 1),
    eventstore.requested_at(of_owner, task) IS NULL
);

-- Erase a name whose erasure is on record, unless something was written under it that the ledger did
-- not have before position `since`. With an owner go the names of its subjects and clients.
CREATE FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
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

-- Remove the files, of one owner or of all, that no payload uses. Those in a bucket keep a row, with
-- no hash, until `forget_file` is told that the object is gone.
CREATE FUNCTION eventstore.drop_unused_files(of_owner bytea) RETURNS TABLE (id bytea, bucket text)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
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

CREATE FUNCTION eventstore.forget_file(gone bytea) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    DELETE FROM eventstore.files WHERE id = gone AND created_at = '-infinity';
END;

-- What a redaction with an idempotency key answered. Nothing here is derived from content or names.
CREATE TABLE eventstore.receipts (
    key         bytea PRIMARY KEY,
    fingerprint bytea NOT NULL,
    report      text  NOT NULL
);

CREATE FUNCTION eventstore.keep_receipt(its_key bytea, its_fingerprint bytea, its_report text)
RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
    INSERT INTO eventstore.receipts VALUES (its_key, its_fingerprint, its_report) ON CONFLICT DO NOTHING;
END;
