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
    -- NULL for all of the owner's subjects.
    subject    bytea,
    CONSTRAINT tokens_subject_has_owner CHECK (subject IS NULL OR owner IS NOT NULL),
    CONSTRAINT tokens_rate_is_whole CHECK ((rate_requests IS NULL) = (rate_seconds IS NULL))
);
