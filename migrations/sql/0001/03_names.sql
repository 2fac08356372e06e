-- Owners, subjects and actors enter events as salted digests, so that a name can be erased here
-- without breaking a hash.
CREATE TABLE eventstore.names (
    digest bytea PRIMARY KEY,
    salt   bytea,
    name   text COLLATE "C" NOT NULL UNIQUE
);

-- The digest of a name, made on first use.
CREATE FUNCTION eventstore.enter_name(given text) RETURNS bytea
LANGUAGE plpgsql STRICT AS $$
DECLARE
    known bytea;
    fresh bytea;
BEGIN
    LOOP
        SELECT digest INTO known FROM eventstore.names WHERE name = given;
        IF FOUND THEN
            RETURN known;
        END IF;
        fresh := uuid_send(gen_random_uuid());
        INSERT INTO eventstore.names (digest, salt, name)
        VALUES (substring(eventstore.digest('name', fresh, eventstore.bytes(given)) FOR 16), fresh, given)
        ON CONFLICT (name) DO NOTHING;
    END LOOP;
END $$;
