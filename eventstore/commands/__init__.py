"""What operators do to the record: cancel, hide, redact."""
