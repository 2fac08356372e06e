-- Who is signed in to the console through an OpenID Connect issuer. This is working state. The cookie
-- has 256 random bits: their hash finds the row, and they are the key to what the issuer granted.
CREATE TABLE eventstore.sessions (
    expires_at     timestamptz NOT NULL,
    -- Until then, one server is asking the issuer again. A refresh token may be good only once.
    renewing_until timestamptz,
    sha256         bytea PRIMARY KEY,
    sealed         bytea NOT NULL
);

CREATE INDEX sessions_by_expiry ON eventstore.sessions (expires_at);
