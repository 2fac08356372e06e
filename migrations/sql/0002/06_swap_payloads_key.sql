-- One table to a step: writers lock these two in either order. Neither step reads a row.
ALTER TABLE eventstore.payloads
    DROP CONSTRAINT payloads_idempotency_key_key,
    ADD CONSTRAINT payloads_idempotency_key UNIQUE USING INDEX payloads_idempotency_key;
