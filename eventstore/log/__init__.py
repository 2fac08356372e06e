"""The log: append, read and subscribe. Nothing else writes events."""
