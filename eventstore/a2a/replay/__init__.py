"""Playing a recording to a client, and sending it to a live agent again."""
