"""Reaching Postgres: connections, the schema, and a private local server."""
