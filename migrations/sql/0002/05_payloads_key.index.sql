-- The build also waits for every statement that is older than it. So none is still inside the old
-- `put_file`, which needs the old key of `files`, when that key is dropped below.
CREATE UNIQUE INDEX CONCURRENTLY payloads_idempotency_key ON eventstore.payloads (idempotency_key, owner);
