-- Postgres lets everyone run a new function. These write with their owner's rights, and are granted
-- role by role.
REVOKE EXECUTE ON FUNCTION
    eventstore.append, eventstore.append_changes,
    eventstore.put_file, eventstore.seal, eventstore.save_cursor,
    eventstore.redact, eventstore.erase_name, eventstore.drop_unused_files, eventstore.forget_file,
    eventstore.keep_receipt, eventstore.index_words, eventstore.refold,
    eventstore.beat, eventstore.forget_replica, eventstore.remove_expired, eventstore.end_absence,
    eventstore.park, eventstore.claim_canceled, eventstore.set_webhook, eventstore.delete_webhooks,
    eventstore.claim_webhook, eventstore.release_webhook, eventstore.retry_webhooks,
    eventstore.record_policy, eventstore.record_signing, eventstore.keep_checkpoint
FROM PUBLIC;
