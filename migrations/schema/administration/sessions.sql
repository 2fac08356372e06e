-- A row proves nothing by itself: each server has the issuer's word checked again. So whoever may run
-- these cannot sign anyone in.

CREATE OR REPLACE FUNCTION eventstore.begin_session(its_hash bytea, its_grant bytea, lasting interval) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.sessions WHERE sha256 IN (
        SELECT sha256 FROM eventstore.sessions WHERE expires_at <= now() LIMIT 100 FOR UPDATE SKIP LOCKED
    );
    INSERT INTO eventstore.sessions VALUES (now() + lasting, NULL, its_hash, its_grant) ON CONFLICT DO NOTHING;
END;

-- True for the one server that is to renew this grant.
CREATE OR REPLACE FUNCTION eventstore.claim_session(its_hash bytea, its_grant bytea, lasting interval) RETURNS boolean
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE eventstore.sessions SET renewing_until = now() + lasting
    WHERE sha256 = its_hash AND sealed = its_grant AND coalesce(renewing_until <= now(), true)
    RETURNING true;
END;

CREATE OR REPLACE FUNCTION eventstore.renew_session(its_hash bytea, its_grant bytea) RETURNS void
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    UPDATE eventstore.sessions SET sealed = its_grant, renewing_until = NULL WHERE sha256 = its_hash;
END;

-- Gives its grant, so that the issuer can be told.
CREATE OR REPLACE FUNCTION eventstore.end_session(its_hash bytea) RETURNS bytea
LANGUAGE sql SECURITY DEFINER
BEGIN ATOMIC
    DELETE FROM eventstore.sessions WHERE sha256 = its_hash RETURNING sealed;
END;
