CREATE OR REPLACE VIEW eventstore.owners AS SELECT digest, name FROM eventstore.names WHERE scope = '';

CREATE OR REPLACE FUNCTION eventstore.owner_named(given text) RETURNS bytea
LANGUAGE plpgsql STABLE AS $$
DECLARE
    known bytea;
BEGIN
    SELECT digest INTO known FROM eventstore.names WHERE name = given AND scope = '';
    RETURN known;
END $$;

-- if distributed: for finding the shards of many owners at once. An unknown name has no row
CREATE OR REPLACE FUNCTION eventstore.owners_named(given text[]) RETURNS TABLE (name text, digest bytea)
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT name, digest FROM eventstore.names WHERE name = ANY (given) AND scope = '';
END;
-- end if

-- What stands in for a name that was erased.
CREATE OR REPLACE FUNCTION eventstore.erased_name(digest bytea) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN '[erased ' || encode(digest, 'hex') || ']';

-- The digest of a name, made on first use.
CREATE OR REPLACE FUNCTION eventstore.enter_name(given text, within bytea) RETURNS bytea
LANGUAGE plpgsql STRICT AS $$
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

-- A caller who is their own owner has one name, and is erased as one.
CREATE OR REPLACE FUNCTION eventstore.enter_actor(kind text, actor text, owner text, of_owner bytea) RETURNS bytea
LANGUAGE sql
RETURN CASE
    WHEN kind <> 'client' THEN eventstore.enter_name(actor, '\x00')
    WHEN actor = owner THEN of_owner
    ELSE eventstore.enter_name(actor, of_owner)
END;

CREATE OR REPLACE FUNCTION eventstore.enter_subject(subject text, owner text, of_owner bytea) RETURNS bytea
LANGUAGE sql
RETURN CASE WHEN subject = owner THEN of_owner ELSE eventstore.enter_name(subject, of_owner) END;

-- Appends share this advisory lock, and erasing a name takes it alone. So nothing can be written
-- under a name between the check that all of it is redacted, and its erasure.
CREATE OR REPLACE FUNCTION eventstore.owner_lock(name text) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN hashtextextended(name COLLATE "C", 2);
