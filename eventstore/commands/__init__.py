"""What operators do to the record: cancel, reap, hide, add a note, redact."""
