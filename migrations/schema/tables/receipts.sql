-- What a redaction with an idempotency key answered. Nothing here is derived from content or names.
CREATE TABLE eventstore.receipts (
    key         bytea PRIMARY KEY,
    fingerprint bytea NOT NULL,
    report      text  NOT NULL
);
