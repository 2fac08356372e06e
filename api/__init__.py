"""The HTTP API. It parses, authorizes and calls the library; it has no SQL and no rules."""
