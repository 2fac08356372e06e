"""The HTTP API. It parses a request and calls the library; it has no SQL and no rules."""
