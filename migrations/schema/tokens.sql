-- Bearer tokens for the HTTP API. A token is 256 random bits, so a plain hash of it is enough.
CREATE TABLE eventstore.tokens (
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz,
    -- It is the actor in the record, so it stays taken after the token is revoked.
    name       text COLLATE "C" PRIMARY KEY,
    role       text  NOT NULL CHECK (role IN ('writer', 'auditor', 'operator')),
    -- NULL for all owners.
    owner      bytea,
    sha256     bytea NOT NULL UNIQUE,
    expires_at timestamptz,
    -- So many requests in so many seconds. NULL for no limit.
    rate_requests integer CHECK (rate_requests > 0),
    rate_seconds  double precision CHECK (rate_seconds > 0),
    CONSTRAINT tokens_rate_is_whole CHECK ((rate_requests IS NULL) = (rate_seconds IS NULL))
);

-- A token goes with its owner's name. Servers of every release go by `is_valid`.
CREATE VIEW eventstore.named_tokens AS
SELECT t.name, t.role, o.name AS owner, t.created_at, t.revoked_at, t.sha256,
       t.revoked_at IS NULL AND (t.owner IS NULL OR o.salt IS NOT NULL)
           AND (t.expires_at IS NULL OR t.expires_at > now()) AS is_valid,
       t.expires_at, t.rate_requests, t.rate_seconds
FROM eventstore.tokens t LEFT JOIN eventstore.names o ON o.digest = t.owner;
