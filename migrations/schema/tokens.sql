-- Bearer tokens for the HTTP API. A token is 256 random bits, so a plain hash of it is enough.
CREATE TABLE eventstore.tokens (
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz,
    -- It is the actor in the record, so it stays taken after the token is revoked.
    name       text COLLATE "C" PRIMARY KEY,
    role       text  NOT NULL CHECK (role IN ('writer', 'auditor', 'operator')),
    -- NULL for all owners.
    owner      bytea,
    sha256     bytea NOT NULL UNIQUE
);

-- A token goes with its owner's name.
CREATE VIEW eventstore.named_tokens AS
SELECT t.name, t.role, o.name AS owner, t.created_at, t.revoked_at, t.sha256,
       t.revoked_at IS NULL AND (t.owner IS NULL OR o.salt IS NOT NULL) AS is_valid
FROM eventstore.tokens t LEFT JOIN eventstore.names o ON o.digest = t.owner;
