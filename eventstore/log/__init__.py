"""The event log: appending, reading and subscribing, and the files that events use."""
