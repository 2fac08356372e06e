-- A token goes with its owner's name.
CREATE OR REPLACE VIEW eventstore.named_tokens AS
SELECT t.name, t.role, o.name AS owner, t.created_at, t.revoked_at, t.sha256,
       t.revoked_at IS NULL AND (t.owner IS NULL OR o.salt IS NOT NULL)
           AND (t.expires_at IS NULL OR t.expires_at > now()) AS is_valid,
       t.expires_at, t.rate_requests, t.rate_seconds
FROM eventstore.tokens t LEFT JOIN eventstore.names o ON o.digest = t.owner;
