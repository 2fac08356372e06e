GRANT USAGE ON SCHEMA eventstore TO {writer}, {auditor}, {redactor};
GRANT SELECT ON ALL TABLES IN SCHEMA eventstore TO {writer}, {auditor}, {redactor};

GRANT EXECUTE ON FUNCTION
    eventstore.append, eventstore.put_file, eventstore.seal, eventstore.save_cursor,
    eventstore.append_changes, eventstore.index_words
TO {writer};

GRANT EXECUTE ON FUNCTION
    eventstore.redact, eventstore.erase_name, eventstore.drop_unused_files, eventstore.forget_file,
    eventstore.keep_receipt, eventstore.seal
TO {redactor};
