-- Erase a name whose erasure is on record, unless something was written under it that the ledger did
-- not have before position `since`. With an owner go the names of its subjects and clients.
CREATE OR REPLACE FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
AS $$
DECLARE
    owner_name text;
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM eventstore.refuse_if_held(coalesce(eventstore.hold_on_name(of_owner, erased), (
        -- A context's hold keeps the names that it uses.
        SELECT h.id FROM eventstore.holds_of(of_owner) h WHERE EXISTS (
            SELECT FROM eventstore.events e WHERE e.context_id = h.context_id AND e.owner = of_owner AND erased IN (e.subject, e.actor)
            OFFSET 0
        )
        LIMIT 1
    )));
    SELECT name INTO owner_name FROM eventstore.owners WHERE digest = of_owner;
    PERFORM eventstore.take_lock(of_owner, eventstore.owner_lock(owner_name), false, true);
    PERFORM FROM (
        SELECT context_id, owner, sequence FROM eventstore.placed WHERE position BETWEEN since AND 9223372036854775807
        UNION ALL
        SELECT context_id, owner, generate_series(first_sequence, last_sequence) FROM eventstore.unsealed
    ) recent JOIN eventstore.events e USING (context_id, owner, sequence)
    WHERE owner = of_owner AND erased IN (owner, e.subject, e.actor) AND eventstore.may_have_content(e.type, e.payload_size, e.more)
    LIMIT 1;
    IF FOUND THEN
        RETURN false;
    END IF;
    -- The owner "" is nobody's name, and stays.
    UPDATE eventstore.names SET salt = NULL, name = eventstore.erased_name(digest)
    WHERE digest = erased AND salt IS NOT NULL AND name <> '';
    UPDATE eventstore.names SET salt = NULL, name = eventstore.erased_name(digest)
    WHERE erased = of_owner AND scope = of_owner AND salt IS NOT NULL;
    -- if distributed: for `judge_beginning`
    INSERT INTO eventstore.erased_tasks SELECT DISTINCT task_id, context_id FROM eventstore.events
    WHERE erased = of_owner AND owner_name <> '' AND owner = of_owner AND task_id IS NOT NULL ON CONFLICT DO NOTHING;
    -- end if
    RETURN true;
END $$;
