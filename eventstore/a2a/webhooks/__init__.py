"""Webhooks that are kept in the store, and told from the log."""
