-- A token goes with its owner's name, and with its subject's.
CREATE OR REPLACE VIEW eventstore.named_tokens AS
SELECT t.name, t.role, o.name AS owner, t.created_at, t.revoked_at, t.sha256,
       t.revoked_at IS NULL AND (t.owner IS NULL OR o.salt IS NOT NULL)
           AND (t.subject IS NULL OR s.salt IS NOT NULL)
           AND (t.expires_at IS NULL OR t.expires_at > now()) AS is_valid,
       t.expires_at, t.rate_requests, t.rate_seconds, s.name AS subject
FROM eventstore.tokens t LEFT JOIN eventstore.names o ON o.digest = t.owner
LEFT JOIN eventstore.names s ON s.digest = t.subject;
