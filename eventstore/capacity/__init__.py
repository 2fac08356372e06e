"""Sharing one process between owners: its connections, memory, threads and streams."""
