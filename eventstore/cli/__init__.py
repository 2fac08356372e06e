"""The `eventstore` command. One file per group of commands."""
