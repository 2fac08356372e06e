"""Recorded A2A traffic in, events out. `read` plans a whole file, and `apply` stores that."""
