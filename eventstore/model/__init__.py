"""A2A types, events and the rules between them. Pure: no I/O."""
