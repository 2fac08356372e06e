-- Erase a name whose erasure is on record, unless something was written under it that the ledger did
-- not have before position `since`. With an owner go the names of its subjects and clients.
CREATE OR REPLACE FUNCTION eventstore.erase_name(erased bytea, of_owner bytea, since bigint) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER
AS $$
BEGIN
    PERFORM pg_advisory_xact_lock_shared(eventstore.hold_lock(of_owner));
    PERFORM eventstore.refuse_if_held(coalesce(eventstore.hold_on_name(of_owner, erased), (
        -- A context's hold keeps the names that it uses.
        SELECT h.id FROM eventstore.holds h WHERE h.recorded_in = eventstore.holds_context(of_owner) AND EXISTS (
            SELECT FROM eventstore.events e WHERE e.context_id = h.context_id AND e.owner = of_owner AND erased IN (e.subject, e.actor)
            OFFSET 0
        )
        LIMIT 1
    )));
    PERFORM pg_advisory_xact_lock(eventstore.owner_lock(name)) FROM eventstore.owners WHERE digest = of_owner;
    PERFORM FROM (
        SELECT context_id, owner, sequence FROM eventstore.placed(since, (SELECT max(position) + 1 FROM eventstore.ledger))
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
    RETURN true;
END $$;
