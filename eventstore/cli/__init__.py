"""The `eventstore` command. Each file is named for the commands that it holds."""
