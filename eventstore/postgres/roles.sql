GRANT USAGE ON SCHEMA eventstore TO {writer}, {auditor}, {redactor};
GRANT SELECT ON ALL TABLES IN SCHEMA eventstore TO {writer}, {auditor}, {redactor};
REVOKE SELECT ON eventstore.webhook_secrets, eventstore.affinities FROM {auditor}, {redactor};

GRANT EXECUTE ON FUNCTION
    eventstore.append, eventstore.put_file, eventstore.seal, eventstore.save_cursor, eventstore.index_words,
    eventstore.beat, eventstore.forget_replica, eventstore.remove_expired, eventstore.end_absence,
    eventstore.park, eventstore.claim_canceled, eventstore.set_webhook, eventstore.delete_webhooks,
    eventstore.claim_webhook, eventstore.release_webhook, eventstore.retry_webhooks,
    eventstore.drop_unused_files, eventstore.forget_file, eventstore.clear_suspect,
    eventstore.claim_children, eventstore.set_affinity,
    eventstore.begin_session, eventstore.claim_session, eventstore.renew_session, eventstore.end_session
TO {writer};

GRANT EXECUTE ON FUNCTION
    eventstore.redact, eventstore.erase_name, eventstore.drop_unused_files, eventstore.forget_file,
    eventstore.keep_receipt, eventstore.seal, eventstore.record_policy, eventstore.index_words,
    eventstore.begin_segment, eventstore.abandon_segments, eventstore.forget_segments, eventstore.file_segment,
    eventstore.end_rewrite, eventstore.doubt_segments, eventstore.move_events, eventstore.end_moves, eventstore.move_file
TO {redactor};

GRANT EXECUTE ON FUNCTION eventstore.record_signing, eventstore.keep_checkpoint
TO {writer}, {auditor}, {redactor};
