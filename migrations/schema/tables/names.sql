-- Owners, subjects and actors enter events as salted digests, so that a name can be erased here
-- without breaking a hash.
CREATE TABLE eventstore.names (
    digest bytea PRIMARY KEY,
    -- NULL once erased.
    salt   bytea,
    -- Empty for an owner. For a subject or a client it is their owner's digest: two owners' users
    -- may have one name, and must be erased apart. For any other actor it is one zero byte.
    scope  bytea NOT NULL,
    name   text COLLATE "C" NOT NULL,
    UNIQUE (name, scope)
);
